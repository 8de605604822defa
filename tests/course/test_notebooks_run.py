"""Every notebook runs without data, and every exercise can be failed and solved."""

import os

import pytest
from course_notebooks import NBS, NOTEBOOKS, TOOLKIT, exercises_of, name_of, outputs_of, read
from forked_kernels import execute
from nbformat.v4 import new_code_cell, new_notebook

PAGES = [path for path in NOTEBOOKS if path not in TOOLKIT]
EXPERIMENTS = [path for path in PAGES if "PRESET = " in path.read_text("utf-8")]


@pytest.fixture(autouse=True)
def no_data(monkeypatch):
    monkeypatch.delenv("MILE_DATA", raising=False)


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def need_download(name):
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(name, "model.safetensors")
    except OSError:
        pytest.skip(f"needs {name}, which cannot be downloaded here")


def test_the_toolkit_runs():
    # In one kernel, with its names wiped between notebooks: a fresh one for each would mostly import torch.
    whole = new_notebook()
    for path in TOOLKIT:
        whole.cells.append(new_code_cell("%reset -f"))
        whole.cells += [new_code_cell(cell.source) for cell in read(path).cells if cell.cell_type == "code"]
    execute(whole, NBS / "toolkit")
    assert all(cell.execution_count for cell in whole.cells)


@pytest.mark.parametrize("path", PAGES, ids=name_of)
def test_a_page_runs_and_each_exercise_fails_blank_and_passes_solved(path):
    if path.stem == "14_pretrained_encoder":
        need_download("sentence-transformers/all-MiniLM-L6-v2")
    notebook = read(path)
    checks = []
    for check, solution in exercises_of(notebook):
        check_again = new_code_cell(check.source)
        notebook.cells += [new_code_cell(solution), check_again]
        checks.append((check, check_again))
    execute(notebook, path.parent)
    for blank, solved in checks:
        assert printed(blank).startswith("✗"), blank.source
        assert printed(solved).startswith("✓"), printed(solved)


@pytest.fixture(scope="session")
def quick_runs(tmp_path_factory):
    """One folder for all test processes, so that experiments share their runs."""
    base = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        base = base.parent
    return base / "quick_runs"


@pytest.mark.parametrize("path", EXPERIMENTS, ids=name_of)
def test_an_experiment_trains_in_miniature(path, quick_runs, monkeypatch):
    monkeypatch.setenv("MILE_RUNS", str(quick_runs))
    notebook = read(path)
    switch = next(cell for cell in notebook.cells if cell.cell_type == "code")
    assert switch.source.startswith('PRESET = "committed"')
    switch.source = 'PRESET = "quick"'
    execute(notebook, path.parent, timeout=600)
    shown = str(outputs_of(notebook))
    assert "runs finished" in shown
    assert "not run" not in shown
