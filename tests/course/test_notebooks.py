"""Every notebook runs without data, and every exercise can be failed and solved."""

import os
import re
from pathlib import Path
from pkgutil import resolve_name

import nbformat
import pytest
from forked_kernels import execute

from mile_nb.experiments.catalogue import EXPERIMENTS
from mile_nb.experiments.study import open_study

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
TOOLKIT = [path for path in NOTEBOOKS if "toolkit" in path.parts]


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def need_download(name):
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(name, "model.safetensors")
    except OSError:
        pytest.skip(f"needs {name}, which cannot be downloaded here")


def test_the_toolkit_runs(monkeypatch):
    # In one kernel, with its names wiped between notebooks: a fresh one for each would mostly import torch.
    monkeypatch.delenv("MILE_DATA", raising=False)
    whole, listed = nbformat.v4.new_notebook(), (ROOT / "nbs/reference/toolkit.ipynb").read_text("utf-8")
    for path in TOOLKIT:
        assert f"/{path.relative_to(ROOT / 'nbs').as_posix()})" in listed
        cells = [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
        whole.cells += [nbformat.v4.new_code_cell(source) for source in ("%reset -f", *cells)]
    execute(whole, ROOT / "nbs/toolkit")


@pytest.mark.parametrize("path", [path for path in NOTEBOOKS if path not in TOOLKIT], ids=name_of)
def test_it_runs(path, monkeypatch):
    if path.stem == "14_pretrained_encoder":
        need_download("sentence-transformers/all-MiniLM-L6-v2")
    monkeypatch.delenv("MILE_DATA", raising=False)
    notebook, checks = nbformat.read(path, as_version=4), []
    for place, cell in enumerate(list(notebook.cells)):
        if solution := re.search(r"<summary>Solution</summary>\s*```python\n(.*)```", cell.source, re.DOTALL):
            blank = notebook.cells[place - 1]
            notebook.cells += [nbformat.v4.new_code_cell(source) for source in (solution[1], blank.source)]
            checks.append((blank, notebook.cells[-1]))
    execute(notebook, path.parent)
    assert len(checks) >= 2 or path.parent.name != "lessons"
    for blank, solved in checks:
        assert printed(blank).startswith("✗") and printed(solved).startswith("✓"), solved.source


@pytest.fixture(scope="session")
def quick_runs(tmp_path_factory):
    """One folder for all test processes, so that experiments share their runs."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "quick_runs"


SWITCH = 'PRESET = "committed"'


@pytest.mark.parametrize("path", [path for path in NOTEBOOKS if "PRESET = " in path.read_text("utf-8")], ids=name_of)
def test_an_experiment_trains_in_miniature(path, quick_runs, monkeypatch):
    monkeypatch.delenv("MILE_DATA", raising=False)
    monkeypatch.setenv("MILE_RUNS", str(quick_runs))
    notebook = nbformat.read(path, as_version=4)
    switch = next(cell for cell in notebook.cells if cell.cell_type == "code")
    assert switch.source.startswith(SWITCH)
    switch.source = 'PRESET = "quick"'
    execute(notebook, path.parent, timeout=600)
    shown = str([cell.get("outputs") for cell in notebook.cells])
    assert "runs finished" in shown and "not run" not in shown


def test_the_stored_verdicts_are_those_of_the_result_files():
    stored = str(
        [
            output
            for cell in nbformat.read(ROOT / "nbs/reference/claims.ipynb", 4).cells
            for output in cell.get("outputs", [])
        ]
    )
    assert all(open_study(name).verdict() in stored for name, each in EXPERIMENTS.items() if each.claims), (
        "run it again"
    )


def test_the_table_of_equations_names_real_code():
    names = re.findall(r"`(\w+\.[\w.]+)`", (ROOT / "nbs/reference/equations.ipynb").read_text("utf-8"))
    assert len(names) == 25 and all(resolve_name(f"mile_nb.{name}") for name in names)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_it_reads_well_without_being_run(path):
    cells = nbformat.read(path, as_version=4).cells
    assert path.stat().st_size < 300_000
    assert not any(output.output_type == "error" for cell in cells for output in cell.get("outputs", []))
    assert (
        "toolkit" in path.parts
        or all(cell.cell_type == "markdown" for cell in cells)
        or any(cell.get("outputs") for cell in cells)
    )
    assert path.parent.name != "lessons" or re.fullmatch(r"\*\*For a reading group\.\*\* .+\?", cells[-1].source)
    for cell in cells:
        for link in re.findall(r"\]\(([^):#]+\.\w+)[)#]", cell.source) if cell.cell_type == "markdown" else []:
            assert (path.parent / link).exists(), link
