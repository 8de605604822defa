"""HMWP, DRAW and ALG514, the standard form of their labels, and the algebra stories."""

from random import Random

import pytest

from mile_nb import Problem, load_dataset
from mile_nb.data.splits import wording
from mile_nb.datasets.standard_form import in_standard_form
from mile_nb.datasets.storybook.questions import all_questions
from mile_nb.datasets.storybook.telling import tell
from mile_nb.formulas.values import CONSTANTS

TEXT = "Two numbers add up to 16, and one is 4 less than 3 times the other."


def standard(label, text=TEXT):
    problem = Problem.from_text(text, label)
    assert not problem.defect
    return in_standard_form(problem, CONSTANTS).formula.to_infix()


def test_the_spellings_of_one_system_get_one_form():
    labels = ["m-3*n=-4; m+n=16", "x+y=16; 3*x-4=y", "16=b+a; a*3-1*b-4=0", "x+y-16=0; x=-1*4+3*y"]
    assert {standard(label) for label in labels} == {"x + y = 16 ; x + 4 = y * 3"}


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("Buy at 6, sell at 20, gain 70.", "14*x=70", "x * (20 - 6) = 70"),
        ("After a rise of 10% it is 55.", "1.1*x=55", "x * (1 + 0.1) = 55"),
        ("Walk 1.2 km at 40 m a minute.", "40*x=1200", "x * 40 = 1000 * 1.2"),
        ("Three times it is -12.", "3*x=-1*12", "x * 3 = (-12)"),
    ],
)
def test_a_step_done_in_the_head_is_written_out(text, label, expected):
    assert standard(label, text) == expected


def test_the_algebra_stories_keep_their_answers_in_standard_form():
    for problem in tell(all_questions("en", "algebra"), 300, Random(0)):
        (solution,) = in_standard_form(problem, CONSTANTS).formula.solutions
        assert sorted(solution) == sorted(problem.answers), problem.text


@pytest.mark.parametrize(("name", "usable", "tested"), [("hmwp", 4100, 550), ("draw", 560, 200), ("alg514", 330, 102)])
def test_most_training_problems_are_usable_and_every_test_problem_counts(public_data, name, usable, tested):
    data = load_dataset(name)
    assert len(data.usable()) >= usable
    assert len(data.test) == tested
    assert not {problem.id for problem in data.test} & {problem.id for problem in (*data.train, *data.valid)}


def test_the_wide_mix_adds_no_twin_of_a_problem_that_it_is_scored_on(public_data, monkeypatch):
    monkeypatch.setattr("mile_nb.datasets.algebra.tell", lambda questions, count, rng: tell(questions, 50, rng))
    data = load_dataset("draw-wide")
    added = [problem for problem in data.train if not problem.id.startswith("draw")]
    assert len(added) > 1500
    assert not {wording(problem) for problem in added} & {wording(problem) for problem in (*data.valid, *data.test)}

    def values(problem):
        return frozenset(number.value for number in problem.numbers), frozenset(problem.answers)

    assert not set(map(values, added)) & set(map(values, (*data.valid, *data.test)))


def test_a_story_can_keep_the_order_of_its_unknowns():
    problem = Problem.from_text(TEXT, "x+y=16; 3*x-4=y")
    assert in_standard_form(problem, CONSTANTS).formula.solutions[0] == (11, 5)
    assert in_standard_form(problem, CONSTANTS, keep_names=True).formula.solutions[0] == (5, 11)
