"""Every notebook runs without data, and every exercise can be failed and solved."""

import os
import re
import runpy
import shutil

import pytest
from course_notebooks import EVERY_NOTEBOOK, NBS, NOTEBOOKS, TOOLKIT, exercises_of, name_of, read
from forked_kernels import execute
from nbformat.v4 import new_code_cell, new_notebook

from mile_nb import Solver
from mile_nb.experiments.cells import runs_of
from mile_nb.experiments.study import open_study

PAGES = [path for path in NOTEBOOKS if path not in TOOLKIT]
EXPERIMENTS = [path for path in PAGES if "PRESET = " in path.read_text("utf-8")]
TRAINED = [path for path in EXPERIMENTS if path.stem in ("02_pairs", "04_students", "06_harder", "12_memory")]


@pytest.fixture(autouse=True)
def no_data(monkeypatch):
    monkeypatch.delenv("MILE_DATA", raising=False)


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """A copy of the course for pages to run in, since they keep what they train."""
    return shutil.copytree(NBS, tmp_path_factory.mktemp("course") / "nbs", ignore=shutil.ignore_patterns("runs"))


def folder_of(path, course):
    return course / path.parent.relative_to(NBS)


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def need_download(name):
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(name, "model.safetensors")
    except OSError:
        pytest.skip(f"needs {name}, which cannot be downloaded here")


@pytest.mark.parametrize("path", EVERY_NOTEBOOK, ids=name_of)
def test_no_notebook_changes_the_working_folder(path):
    assert not re.search(r"chdir|%cd|%pushd", "".join(cell.source for cell in read(path).cells))


def test_the_toolkit_runs(course):
    # In one kernel, with its names wiped between notebooks: a fresh one for each would mostly import torch.
    whole = new_notebook()
    for path in TOOLKIT:
        whole.cells.append(new_code_cell("import gc\ngc.freeze()\n%reset -f"))  # or each reset scans the whole heap
        whole.cells += [new_code_cell(cell.source) for cell in read(path).cells if cell.cell_type == "code"]
    execute(whole, course / "toolkit")
    assert all(cell.execution_count for cell in whole.cells)


@pytest.mark.parametrize("path", [path for path in PAGES if path not in TRAINED], ids=name_of)
def test_a_page_runs_and_each_exercise_fails_blank_and_passes_solved(path, course):
    if path.stem == "14_pretrained_encoder":
        need_download("sentence-transformers/all-MiniLM-L6-v2")
    notebook = read(path)
    for cell in notebook.cells:  # as the lesson on real problems tells a reader without the data
        cell.source = cell.source.replace('DATA = "math23k"\nEPOCHS = 4', 'DATA = "starter-zh"\nEPOCHS = 1')
    checks = []
    for check, solution in exercises_of(notebook):
        check_again = new_code_cell(check.source)
        notebook.cells += [new_code_cell(solution), check_again]
        checks.append((check, check_again))
    execute(notebook, folder_of(path, course))
    for blank, solved in checks:
        assert printed(blank).startswith("✗"), blank.source
        assert printed(solved).startswith("✓"), printed(solved)
    if path.stem == "19_your_own_problems":  # its model outlives the kernel, and has learned what the text says
        tuned = Solver.load(course / "lessons/runs/tuned-1")
        assert tuned.solve("A goose weighs 7 kilos. How many pounds is that?").answer == 15.4


@pytest.fixture(scope="session")
def quick_runs(tmp_path_factory):
    """One folder for all test processes, so that experiments share their runs."""
    base = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        base = base.parent
    return base / "quick_runs"


@pytest.mark.parametrize("path", TRAINED, ids=name_of)
def test_an_experiment_trains_a_readers_runs_in_miniature_and_charts_them(path, course, quick_runs, monkeypatch):
    monkeypatch.setenv("MILE_RUNS", str(quick_runs))
    notebook = read(path)
    for cell in notebook.cells:
        cell.source = cell.source.replace("TRAIN = False", "TRAIN = True")
        if "PRESET = " in cell.source:
            cell.source += "\ncells = dict(list(cells.items())[:2])"
    charted = next(cell for cell in notebook.cells if "TRAIN = True" in cell.source)
    notebook.cells.append(new_code_cell("print(max(yours.score(label).accuracy for label in cells))"))
    execute(notebook, folder_of(path, course), timeout=600)
    assert "image/png" in str(charted.outputs)
    assert float(printed(notebook.cells[-1])) > 0.1


@pytest.mark.parametrize("path", EXPERIMENTS, ids=name_of)
def test_the_cells_that_an_experiment_shows_are_those_of_our_runs(path, tmp_path):
    sources = [cell.source for cell in read(path).cells if cell.cell_type == "code"]
    (shown,) = [source for source in sources if "PRESET = " in source]
    (tmp_path / "shown.py").write_text(shown, "utf-8")
    cells = runpy.run_path(tmp_path / "shown.py")["cells"]
    ours = open_study(re.search(r'open_study\("([\w-]+)"', "".join(sources))[1])
    assert cells
    for label, cell in cells.items():
        assert set(runs_of(cell, "laptop")) <= set(ours.runs(label)), label
        assert cell.probe == ours.experiment.cells[label].probe
