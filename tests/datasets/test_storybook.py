"""Every question of the storybooks can be told, and the wide mixes keep their test problems out."""

import re
from random import Random

import pytest

from mile_nb import load_dataset
from mile_nb.data.splits import wording
from mile_nb.datasets.storybook.amounts import draw_numbers
from mile_nb.datasets.storybook.chinese_stories import chinese_questions, tell_chinese_stories
from mile_nb.datasets.storybook.questions import fresh_validation
from mile_nb.datasets.storybook.stories import questions, tell_stories
from mile_nb.datasets.storybook.words import conjugate


def test_every_question_gives_a_clean_text_with_a_positive_answer():
    for problem in tell_stories(2 * len(questions()), Random(0)):
        assert problem.answer > 0 and not problem.defect, problem.text
        assert not re.search(r"[\[\]{}|~^&_]|  | [,.?]", problem.text), problem.text


def test_every_chinese_question_gives_a_clean_text_and_some_have_numerals():
    problems = tell_chinese_stories(2 * len(chinese_questions()), Random(0))
    for problem in problems:
        assert problem.answer > 0 and not problem.defect, problem.text
        assert not re.search(r"[\[\]{}|~& ]|[，。；？]{2}", problem.text), problem.text
    assert sum(not re.search(r"\d", problem.text) for problem in problems) > len(problems) / 30


@pytest.mark.parametrize("tell", [tell_stories, tell_chinese_stories])
def test_the_same_seed_tells_the_same_stories(tell):
    assert tell(50, Random(3)) == tell(50, Random(3))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_fresh_validation_problem_has_the_answer_of_its_equation(language):
    problems = fresh_validation(language)
    assert len(problems) >= 250
    assert not [problem.id for problem in problems if problem.defect]


def test_numbers_differ_and_divide_evenly():
    for seed in range(20):
        a, b, s = map(int, draw_numbers("(a-b)/s", ["a", "b", "s"], Random(seed)).values())
        assert a > b and (a - b) % s == 0 and len({a, b, s}) == 3


def test_an_equation_that_no_numbers_suit_is_named():
    with pytest.raises(ValueError, match="s-l"):
        draw_numbers("s-l", ["s", "l"], Random(0))


def test_verbs_take_their_forms():
    story = "she ~have 9, ~carry 3 and ~go. 2 ~~be ^give away, and 1 ^^drop"
    assert conjugate(story, in_past=False) == "she has 9, carries 3 and goes. 2 are given away, and 1 dropped"
    assert conjugate(story, in_past=True) == "she had 9, carried 3 and went. 2 were given away, and 1 dropped"


def test_the_wide_mix_has_no_twin_of_a_problem_that_it_is_scored_on(public_data, monkeypatch):
    monkeypatch.setattr("mile_nb.datasets.english.tell_stories", lambda count, rng: tell_stories(100, rng))
    monkeypatch.setattr("mile_nb.datasets.english._scenes", lambda count, rng: [])
    data = load_dataset("english-wide")
    held_out = [*data.valid, *data.test, *load_dataset("asdiv").test, *load_dataset("gsm8k").test]
    assert len(data.train) > 15_000
    assert not {wording(problem) for problem in data.train} & {wording(problem) for problem in held_out}


def test_the_chinese_mix_has_no_twin_of_a_problem_that_it_is_scored_on(public_data, monkeypatch):
    monkeypatch.setattr("mile_nb.datasets.chinese.tell_chinese_stories", lambda count, rng: [])
    data = load_dataset("chinese-wide")
    held_out = [*data.valid, *data.test, *load_dataset("ape5k").test]
    assert len(data.train) > 22_000
    assert not {wording(problem) for problem in data.train} & {wording(problem) for problem in held_out}
