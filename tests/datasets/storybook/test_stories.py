"""Every question of the storybooks can be told, and gives a clean text with a label."""

import re
from dataclasses import replace
from random import Random

import pytest

from mile_nb.data.problems import constants_in
from mile_nb.datasets.storybook.questions import all_questions, folder_of, read_questions
from mile_nb.datasets.storybook.telling import tell
from mile_nb.datasets.storybook.words import conjugate
from mile_nb.student.significance import used_numbers

UNCLEAN = {"en": r"[\[\]{}|~^&_<>]|  | [,.?]| / ", "zh": r"[\[\]{}|~& <>]|[，。；？]{2}"}
STORY_FILES = [
    pytest.param(language, file, id=f"{language}-{file.name}")
    for language in UNCLEAN
    for file in sorted((folder_of(language) / "stories").glob("*.txt"))
]


@pytest.mark.parametrize(("language", "file"), STORY_FILES)
def test_every_question_gives_a_clean_text_and_an_answer_that_its_marks_allow(language, file):
    rng = Random(0)
    questions = read_questions(file, language)
    assert questions
    for question in questions:
        (problem,) = tell([replace(question, weight=1)], 1, rng)
        assert not problem.defect, problem.text
        assert not re.search(UNCLEAN[language], problem.text), problem.text
        assert min(problem.answers) > 0 or "±" in question.equation, problem.text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_same_seed_tells_the_same_stories(language):
    questions = all_questions(language)
    assert tell(questions, 50, Random(3)) == tell(questions, 50, Random(3))
    assert tell(questions, 50, Random(3)) != tell(questions, 50, Random(4))


def test_scenes_have_whole_answers_need_no_constants_and_often_have_spare_numbers():
    problems = tell(all_questions("en", "scenes"), 300, Random(0))
    for problem in problems:
        assert problem.answer.denominator == 1, problem.text
        assert not constants_in(problem.formula), problem.text
    with_spares = [problem for problem in problems if not all(used_numbers(problem.formula))]
    assert 0.3 < len(with_spares) / len(problems) < 0.8


def test_verbs_take_their_forms():
    story = "she ~have 9, ~carry 3 and ~go. 2 ~~be ^give away, and 1 ^^drop"
    assert conjugate(story, in_past=False) == "she has 9, carries 3 and goes. 2 are given away, and 1 dropped"
    assert conjugate(story, in_past=True) == "she had 9, carried 3 and went. 2 were given away, and 1 dropped"
