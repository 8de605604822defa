"""The core path takes about ten hours, and the start page, the guide and the lessons agree on it."""

import re

import pytest
from course_notebooks import LESSONS, NBS, name_of, read


def prose_of(path):
    return [cell.source for cell in read(path).cells if cell.cell_type == "markdown"]


def stated(path):
    """A lesson's minutes and its kind, from the line under its title."""
    first_line = prose_of(path)[1].splitlines()[0]
    found = re.fullmatch(r"\*About (\d+) minutes\. (Core path|Optional)\.\*", first_line)
    assert found, f"{path.name} does not open with its minutes"
    return int(found[1]), found[2]


@pytest.fixture(scope="module")
def core():
    """The minutes of each core lesson, in order."""
    openings = {path: stated(path) for path in LESSONS}
    return {path: minutes for path, (minutes, kind) in openings.items() if kind == "Core path"}


@pytest.mark.parametrize("path", LESSONS, ids=name_of)
def test_a_lesson_states_its_minutes(path):
    minutes, _ = stated(path)
    assert 10 <= minutes <= 60


def test_the_core_path_takes_about_ten_hours(core):
    assert 9.5 <= sum(core.values()) / 60 <= 10.5


def test_the_start_page_lists_the_core_lessons_with_their_minutes(core):
    page = "\n".join(prose_of(NBS / "index.ipynb"))
    rows = re.findall(r"^\| \[[^\]]+\]\(lessons/([\w.]+)\) \| (\d+) \|", page, re.MULTILINE)
    assert rows == [(path.name, str(minutes)) for path, minutes in core.items()]


def test_the_sittings_of_the_teaching_guide_are_the_core_path(core):
    page = "\n".join(prose_of(NBS / "reference/teaching.ipynb"))
    sittings = re.findall(r"^\| \d \| ([\w, ]+) \|", page, re.MULTILINE)
    numbers = [path.name.split("_")[0].removeprefix("0") for path in core]
    assert ", ".join(sittings) == ", ".join(numbers)


def test_the_links_at_the_foot_lead_along_the_core_path(core):
    names = [path.name for path in core]
    for path, following in zip(core, names[1:], strict=False):
        last_line = prose_of(path)[-1].splitlines()[-1]
        links = dict(re.findall(r"(Next|Core path): \[[^\]]+\]\(([^)]+)\)", last_line))
        assert links.get("Core path", links["Next"]) == following, path.name


@pytest.mark.parametrize("path", LESSONS, ids=name_of)
def test_only_an_appendix_follows_the_further_reading(path):
    prose = "\n".join(prose_of(path))
    headings = re.findall(r"^## (.*)", prose, re.MULTILINE)
    if headings[-1].startswith("Appendix: "):
        headings.pop()
    assert headings[-1] == "Further reading"
    assert not [heading for heading in headings if re.search("appendix|making it fast", heading, re.IGNORECASE)]
    assert "safe to skip" not in prose.lower()


@pytest.mark.parametrize("path", LESSONS, ids=name_of)
def test_no_cell_has_over_sixty_lines(path):
    assert not [cell.source[:80] for cell in read(path).cells if len(cell.source.splitlines()) > 60]


@pytest.mark.parametrize("path", LESSONS, ids=name_of)
def test_the_leader_has_a_note_on_each_closing_question(path):
    assert f"(../lessons/{path.name}). " in "\n".join(prose_of(NBS / "reference/leaders_notes.ipynb"))
