"""Every lesson opens with its place in the model, and ends in the same way."""

import re

import pytest
from course_notebooks import LESSONS, exercises_of, name_of, read

INTRODUCTIONS = [path for path in LESSONS if path.name.startswith("00")]
BUILDING = [path for path in LESSONS if path not in INTRODUCTIONS]
WHOLE_MODEL = "10d_one_page"


@pytest.mark.parametrize("path", BUILDING, ids=name_of)
def test_the_first_picture_is_the_architecture_with_a_part_lit(path):
    cells = read(path).cells
    pictured = [cell for cell in cells if "image/png" in str(cell.get("outputs"))]
    assert "draw_architecture(" in pictured[0].source
    assert "lit=" in pictured[0].source or path.stem == WHOLE_MODEL


@pytest.mark.parametrize("path", LESSONS, ids=name_of)
def test_a_lesson_ends_with_a_recap_exercises_a_question_and_further_reading(path):
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    ending = ["## Recap", "## Exercises", "**For a reading group.**", "## Further reading"]
    if path in INTRODUCTIONS:
        ending = ["## Recap", "## Further reading"]
    found = [mark for line in prose.splitlines() for mark in ending if line.startswith(mark)]
    assert found == ending
    for question in re.findall(r"^\*\*For a reading group\.\*\*.*", prose, re.MULTILINE):
        assert "?" in question


@pytest.mark.parametrize("path", LESSONS, ids=name_of)
def test_the_last_line_links_the_lessons_before_and_after(path):
    last_line = read(path).cells[-1].source.splitlines()[-1]
    links = dict(re.findall(r"(Previous|Next): \[[^\]]+\]\(([^)]+)\)", last_line))
    place = LESSONS.index(path)
    if place > 0:
        assert links.get("Previous") == LESSONS[place - 1].name
    if place < len(LESSONS) - 1:
        assert links.get("Next") == LESSONS[place + 1].name


@pytest.mark.parametrize("path", BUILDING, ids=name_of)
def test_exercises_are_checked_against_a_reference_and_one_takes_several_lines(path):
    exercises = exercises_of(read(path))
    assert len(exercises) >= 2
    for check, _ in exercises:
        assert "check_exercise(" in check.source
        assert not re.search(r"\bcheck\(", check.source)  # that one takes the answer as an argument
    assert max(len(solution.splitlines()) for _, solution in exercises) >= 3
