"""An assignment's solution earns full marks, and the students' copy earns none and gives nothing away."""

import runpy
import shutil
import sys

import nbformat
import pytest
from course_notebooks import ASSIGNMENTS, NBS, name_of, outputs_of, read
from forked_kernels import execute
from nbgrader import preprocessors
from nbgrader.utils import determine_grade, is_grade, is_solution

from mile_nb.course.assignments import main, own_work, student_copy
from mile_nb.formulas.formula import Formula


def marks(notebook):
    """The points that a notebook earns from its tests, and the points that they offer."""
    for cell in notebook.cells:
        cell.metadata["tags"] = ["raises-exception"]  # as in marking, a failed cell does not stop the others
    execute(notebook, NBS / "assignments")
    tests = [cell for cell in notebook.cells if is_grade(cell) and not is_solution(cell)]
    earned, offered = zip(*map(determine_grade, tests), strict=True)
    return sum(earned), sum(offered)


def blank(path):
    return nbformat.reads(student_copy(path), as_version=4)


@pytest.mark.parametrize("path", ASSIGNMENTS, ids=name_of)
def test_the_solution_earns_full_marks(path):
    notebook = read(path)
    earned, offered = marks(notebook)
    assert earned == offered >= 70
    assert "error" not in [output.output_type for output in outputs_of(notebook)]
    assert sum(cell.metadata.nbgrader.points for cell in notebook.cells if is_grade(cell)) == 100


@pytest.mark.parametrize("path", ASSIGNMENTS, ids=name_of)
def test_the_blank_earns_nothing(path):
    earned, offered = marks(blank(path))
    assert earned == 0 < offered


@pytest.mark.parametrize("path", ASSIGNMENTS, ids=name_of)
def test_a_students_copy_has_no_solution_hidden_test_or_output(path):
    copy = blank(path)
    assert not outputs_of(copy)
    for original, cell in zip(read(path).cells, copy.cells, strict=True):
        assert "### BEGIN" not in cell.source
        if is_solution(original) and original.cell_type == "markdown":
            assert cell.source == "YOUR ANSWER HERE"
        elif is_solution(original):
            assert "raise NotImplementedError()" in cell.source
        elif "### BEGIN HIDDEN TESTS" in original.source:
            assert original.source.startswith(cell.source)


def test_the_command_writes_every_copy_and_keeps_one_that_was_worked_on(tmp_path, capsys):
    assert main([str(tmp_path)]) == 0
    copies = sorted(tmp_path.iterdir())
    assert [copy.name for copy in copies] == [path.name for path in ASSIGNMENTS]
    assert len(copies) >= 4
    assert main([str(tmp_path)]) == 0

    copies[0].write_text("my work")
    assert main([str(tmp_path)]) == 2
    assert "--force" in capsys.readouterr().err
    assert copies[0].read_text() == "my work"
    assert main([str(tmp_path), "--force"]) == 0
    assert read(copies[0]).cells


@pytest.mark.parametrize("path", ASSIGNMENTS, ids=name_of)
def test_a_students_copy_is_the_one_that_nbgrader_makes(path):
    theirs = read(path)
    for step in (preprocessors.ClearSolutions, preprocessors.ClearHiddenTests, preprocessors.ClearMarkScheme):
        theirs, _ = step().preprocess(theirs, {})
    assert [cell.source for cell in blank(path).cells] == [cell.source for cell in theirs.cells]


@pytest.fixture
def edited(tmp_path):
    """An original in a lecturer's copy of the course, with a changed title."""
    shutil.copytree(NBS / "assignments", tmp_path / "mile_course/assignments")
    path = tmp_path / "mile_course/assignments/03_search.ipynb"
    path.write_text(path.read_text("utf-8").replace("# Assignment 3", "# Our homework"), "utf-8")
    return path


@pytest.mark.parametrize("working_folder", [".", "mile_course", "mile_course/assignments"])
def test_the_command_hands_out_a_lecturers_edits(edited, working_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path / working_folder)
    monkeypatch.setitem(sys.modules, "nbgrader", None)  # someone who studies alone does not have it
    shutil.copy(edited, edited.with_name("extra.ipynb"))
    assert main([]) == 0
    for name in (edited.name, "extra.ipynb"):
        assert read(f"handouts/{name}").cells[0].source.startswith("# Our homework")


@pytest.mark.parametrize("source", [[], ["--source", str(NBS / "assignments")]])
def test_the_command_never_replaces_an_original(edited, source, monkeypatch, capsys):
    monkeypatch.chdir(edited.parent)
    before = edited.read_bytes()
    assert main([".", "--force", *source]) == 2
    assert "originals" in capsys.readouterr().err
    assert edited.read_bytes() == before


def test_a_solution_that_is_not_closed_is_not_handed_out(edited, tmp_path, capsys):
    edited.write_text(edited.read_text("utf-8").replace("### END SOLUTION", "", 1), "utf-8")
    assert main([str(tmp_path / "out"), "--source", str(edited.parent)]) == 2
    assert "without its partner" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_handing_the_job_to_the_package_fails():
    with pytest.raises(AssertionError, match="from_infix"), own_work():
        Formula.from_infix("6*12-45")


STEP = "options += [hypothesis] if hypothesis.finished else extend(model, hypothesis)"
LOOP = "while not all(hypothesis.finished for hypothesis in beam):"
RANK = "options.sort(key=lambda each: -each.log_prob)"
BEAM_BUGS = {
    "drops the finished": (STEP, "options += [] if hypothesis.finished else extend(model, hypothesis)"),
    "extends the finished": (STEP, "options += extend(model, hypothesis)"),
    "one extension each": (STEP, f"{STEP}[:1]"),
    "forgets the sum": ("hypothesis.log_prob + log_prob", "log_prob"),
    "keeps the worst": (RANK, RANK.replace("-", "")),
    "divides by the length": (RANK, RANK.replace("log_prob", "log_prob / len(each.actions)")),
    "the finished never lose": (RANK, "options.sort(key=lambda each: (not each.finished, -each.log_prob))"),
    "never cuts": ("return options[:width]", "return options"),
    "changes its argument": ("return options[:width]", "beam[:] = options[:width]\n    return beam"),
    "stops at the first end": (LOOP, LOOP.replace("all", "any")),
    "stops when the best ends": (LOOP, "while not beam[0].finished:"),
}


@pytest.mark.parametrize("bug", BEAM_BUGS)
def test_the_visible_tests_catch_a_classic_bug_of_beam_search(bug, tmp_path):
    path = NBS / "assignments/03_search.ipynb"
    program = ""
    for original, handed_out in zip(read(path).cells, blank(path).cells, strict=True):
        if original.source.startswith("### Task 6"):
            break
        if original.cell_type == "code":
            program += (original if is_solution(original) else handed_out).source + "\n"
    right, wrong = BEAM_BUGS[bug]
    assert program.count(right) == 1
    (tmp_path / "attempt.py").write_text(program.replace(right, wrong), "utf-8")
    with pytest.raises(AssertionError, match=r"\w"):
        runpy.run_path(tmp_path / "attempt.py")
