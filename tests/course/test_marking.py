"""nbgrader marks a whole class by the guide's commands, whatever single students have done to their notebooks."""

import csv
import subprocess
import sys
from copy import deepcopy

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mile_nb.course import assignments
from mile_nb.course.assignments import student_copy
from mile_nb.course.marking import main

ANSWER = "def double(x):\n    return 2 * x"


def marked(cell, name, **marks):
    flags = {"grade": False, "locked": False, "solution": False, "task": False}
    cell.metadata.nbgrader = {"grade_id": name, "schema_version": 3} | flags | marks
    return cell


def write_original(folder):
    """A tiny assignment, since ours take long to run."""
    task = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    test = "assert double(2) == 4\n### BEGIN HIDDEN TESTS\nassert double(3) == 6\n### END HIDDEN TESTS"
    cells = [
        marked(new_code_cell(task), "double", solution=True),
        marked(new_code_cell(test), "test", grade=True, locked=True, points=5),
        marked(new_markdown_cell("Because."), "why", grade=True, solution=True, points=1),
    ]
    folder.mkdir()
    notebook = new_notebook(cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "python3"}})
    nbformat.write(notebook, folder / "tiny.ipynb")
    return folder / "tiny.ipynb"


def pastes_the_test_above_the_answer(cells):
    pasted = deepcopy(cells[1])
    pasted.id = "pasted"
    cells.insert(0, pasted)


def pastes_a_foreign_cell_and_damages_the_marks(cells):
    cells.append(marked(new_code_cell("pass"), "foreign", grade=True, points=50))
    cells[0].metadata.nbgrader.schema_version = 99
    cells[1].metadata = {}


def answers_in_a_new_cell_and_deletes_the_rest(cells):
    cells[:] = [new_code_cell(ANSWER)]


def fails_the_hidden_test_and_deletes_it(cells):
    cells[0].source = "def double(x):\n    return x * x"
    del cells[1]


POINTS = {
    answers_in_a_new_cell_and_deletes_the_rest: 5,
    fails_the_hidden_test_and_deletes_it: 0,
    pastes_a_foreign_cell_and_damages_the_marks: 5,
    pastes_the_test_above_the_answer: 5,
}


def test_no_damaged_submission_stops_the_marking_of_the_others(tmp_path):
    original = write_original(tmp_path / "originals")
    folder = tmp_path / "class"
    assert main([str(folder), "--source", str(original.parent)]) == 0

    def submit(student, text):
        path = folder / "submitted" / student / "tiny/tiny.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(text, "utf-8")

    def nbgrader(*words):
        return subprocess.run([sys.executable, "-m", "nbgrader", *words], cwd=folder, capture_output=True, text=True)

    submit("a_file_cut_short", student_copy(original)[:100])
    for damage in POINTS:
        notebook = nbformat.reads(student_copy(original), as_version=4)
        notebook.cells[0].source = ANSWER
        damage(notebook.cells)
        submit(damage.__name__, nbformat.writes(notebook))

    assert nbgrader("generate_assignment", "tiny").returncode == 0
    log = nbgrader("autograde", "tiny").stderr
    assert log.count("for student '") == 1, log
    assert "for student 'a_file_cut_short'" in log
    nbgrader("export")
    with (folder / "grades.csv").open() as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == {"a_file_cut_short": 0} | {damage.__name__: points for damage, points in POINTS.items()}


def test_preparing_a_class_again_keeps_what_was_edited(tmp_path, capsys):
    assert main([str(tmp_path)]) == 0
    edited = tmp_path / "source/03_search/03_search.ipynb"
    edited.write_text("my tasks")
    assert main([str(tmp_path)]) == 0
    assert edited.read_text() == "my tasks"
    assert f"kept your own {edited}" in capsys.readouterr().out


def test_handouts_made_in_a_classs_folder_have_the_edits_that_will_be_marked(tmp_path, monkeypatch):
    assert main([str(tmp_path)]) == 0
    edited = tmp_path / "source/03_search/03_search.ipynb"
    edited.write_text(edited.read_text("utf-8").replace("# Assignment 3", "# Our homework"), "utf-8")
    monkeypatch.chdir(tmp_path)
    assert assignments.main([]) == 0
    assert "# Our homework" in (tmp_path / "handouts/03_search.ipynb").read_text("utf-8")
