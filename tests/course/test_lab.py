"""`mile lab` copies the course out, and never writes over a reader's work."""

import asyncio

import pytest
from jupyterlab.labapp import LabApp

from mile_nb import MileError
from mile_nb.course.lab import open_course
from mile_nb.scoring.records import RESULTS

COURSE = RESULTS.parents[1]


@pytest.fixture(autouse=True)
def launches(monkeypatch):
    """The arguments of each start of JupyterLab, which does not really start."""
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    return calls


def test_a_second_call_keeps_edits_restores_what_is_missing_and_says_so(tmp_path, capsys, launches):
    open_course(tmp_path, copy_only=True)
    assert "Copied" in capsys.readouterr().out
    (tmp_path / "index.ipynb").write_text("my edits")
    (tmp_path / "notes.txt").write_text("my notes")
    (tmp_path / "reference/glossary.ipynb").unlink()

    open_course(tmp_path, copy_only=True)
    copied, kept, *_ = capsys.readouterr().out.splitlines()
    assert copied.endswith(": reference/glossary.ipynb.")
    assert kept.endswith(" index.ipynb.")
    assert (tmp_path / "index.ipynb").read_text() == "my edits"
    assert (tmp_path / "notes.txt").read_text() == "my notes"
    assert (tmp_path / "reference/glossary.ipynb").read_bytes() == (COURSE / "reference/glossary.ipynb").read_bytes()
    assert not launches


def test_jupyterlab_opens_on_the_start_page_of_the_copy(tmp_path, monkeypatch, launches):
    monkeypatch.chdir(tmp_path)
    folder = open_course()
    (arguments,) = launches
    assert folder == tmp_path.resolve() / "mile_course"
    assert f"--ServerApp.root_dir={folder}" in arguments
    assert any(argument.endswith("/index.ipynb") for argument in arguments)


def test_inside_a_notebook_the_course_is_only_copied(tmp_path, launches):
    async def cell():
        open_course(tmp_path)

    asyncio.run(cell())
    assert (tmp_path / "index.ipynb").is_file()
    assert not launches


@pytest.mark.parametrize(
    ("folder", "cause"),
    [
        ("", "empty"),
        ("file", "not a folder"),
        ("file/course", "cannot make"),
        ("x" * 5000, "cannot make"),
        ("blocked", "cannot write"),
        (COURSE / "lessons", "inside the course"),
    ],
    ids=["empty", "a file", "under a file", "too long", "a file in the way", "inside the course"],
)
def test_a_bad_folder_is_refused_with_its_cause(folder, cause, tmp_path, monkeypatch, launches):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_text("mine")
    (tmp_path / "blocked").mkdir()
    (tmp_path / "blocked/experiments").write_text("mine")
    with pytest.raises(MileError, match=cause):
        open_course(folder)
    assert not launches
