"""Aligning an equation with its text, and the reasons to skip a problem."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mile_nb import Problem
from mile_nb.data.problems import TOLERANCE, reason_to_skip, same_answer


@pytest.mark.parametrize(
    ("text", "equation", "terms"),
    [
        ("72 rolls, (3/4) sold", "x=72*(1-(3/4))", "((-, 1, N1), (*, N0, M0))"),
        ("72 rolls, 3/4 sold", "72*3/4", "((*, N0, N1),)"),
        ("3 rolls, 4 friends", "(3/4)", "((/, N0, N1),)"),
        ("12 rolls, 3 days, 4 friends, 3/4 kg", "12/3/4", "((/, N0, N1), (/, M0, N2))"),
        ("20% of 30", "30*0.2", "((*, N1, N0),)"),
        ("just 7", "x=7", "((=, N0),)"),
    ],
)
def test_an_equations_values_point_at_the_numbers_of_its_text(text, equation, terms):
    assert str(Problem.from_text(text, equation).formula.terms) == terms


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("3 hours", "3*60"), "needs 60"),
        (("3 and 4", "3+4", "8"), "disagrees"),
        (("3 and 4", "3+4", "several"), "not a number"),
        (("3 and 4", "3+"), "missing operand"),
        (("3 and 4",), "no equation and no answer"),
        (("Ada has pens.", None, "7"), "no number"),
        (("some and more", "3+4"), "no number"),
        (("1 " * 65, "1"), "limit is 64"),
        (("1" + "a" * 2000, "1"), "limit is 2000"),
        (("1" * 101, "1"), "limit is 100"),
        (("just 3", "3" + "+3" * 33), "more than 32"),
    ],
)
def test_each_skipped_problem_has_its_reason(arguments, reason):
    assert reason in reason_to_skip(Problem.from_text(*arguments))


def test_a_problem_with_a_defect_keeps_what_could_be_read():
    problem = Problem.from_text("3 and 4", "3+4", "8")
    assert len(problem.numbers) == 2
    assert problem.formula.value() == 7
    assert problem.answer == 8


def test_a_problem_is_usable_once_the_model_has_its_constant():
    assert reason_to_skip(Problem.from_text("3 hours", "3*60"), constants=[60]) is None


@given(st.fractions(), st.fractions(-2, 2, max_denominator=50))
def test_answers_are_the_same_when_they_differ_by_less_than_the_tolerance(answer, tolerances):
    other = answer + tolerances * Fraction(TOLERANCE)
    assert same_answer(answer, other) == same_answer(other, answer) == (abs(tolerances) < 1)


def test_an_answer_may_be_a_float():
    assert same_answer(Fraction(1, 3), 0.33333)
    assert not same_answer(Fraction(1, 3), 0.333)
    assert not same_answer(Fraction(1, 3), float("nan"))
