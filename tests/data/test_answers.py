"""An answer is read whole, and keeps its key, or it is a defect."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from helpers import json_cases
from hypothesis import given
from hypothesis import strategies as st

from mile_nb import Problem, load_dataset
from mile_nb.data.answers import read_answer, tidy_answer

TEXT = "Share 10 pies among 3 tables, or 40 guests."


@pytest.mark.parametrize("case", json_cases("answer_cells.jsonl"), ids=lambda case: case["answer"])
def test_what_people_and_language_models_write(case):
    problem = Problem.from_text(case["question"], answer=case["answer"])
    assert problem.answer == case["right_answer"]
    assert bool(problem.defect) == (case["right_answer"] is None)


@pytest.mark.parametrize(
    ("answer", "key", "value"),
    [
        ("12 (cm2)", "12", "12"),
        ("9.80 m/s²", "9.80", "9.8"),
        ("**Answer:** $1,250.50", "1250.50", "1250.5"),
        (r"So 5+3=8, and we get \(\boxed{\frac{1}{8}}\).", "1/8", "1/8"),
        ("5 + 3 = 8 apples. The answer is 8.", "8", "8"),
        ("minus five", "-5", "-5"),
        (r"**\boxed{25}\%**", "25%", "1/4"),
        ("$1.5m", "1500000", "1500000"),
        ("5m", "5", "5"),
        ("25 percent", "25%", "1/4"),
        ("33 1/3%", "(100/3)%", "1/3"),
        ("3 x 10^4", "30000", "30000"),
        ("6 ÷ 2/3", "9", "9"),
        ("5 left over", "5", "5"),
        ("答案是十八。", "18", "18"),
        (7, "7", "7"),
        (7.0, "7", "7"),
        (1e-5, "0.00001", "0.00001"),
        (Fraction(10, 3), "10/3", "10/3"),
        (Decimal("3.30"), "3.30", "3.3"),
        (np.int64(7), "7", "7"),
        (np.float32(3.33), "3.33", "3.33"),
    ],
)
def test_an_answer_has_its_value_and_its_key(answer, key, value):
    problem = Problem.from_text(TEXT, answer=answer)
    assert (problem.key, problem.answer, problem.defect) == (key, Fraction(value), None)
    assert tidy_answer(key) == key


@pytest.mark.parametrize(
    "answer", ["at least 5", "over 5", "half of 10", "5 lakh", "5 squared", "至少5", "N/A", "1/0", True, float("inf")]
)
def test_an_answer_that_says_more_than_a_number_is_a_defect(answer):
    problem = Problem.from_text(TEXT, answer=answer)
    assert problem.answer is None
    assert "not a number" in problem.defect


@pytest.mark.parametrize("answer", ["", " ", float("nan")])
def test_a_missing_answer_is_no_defect(answer):
    problem = Problem.from_text(TEXT, "10/3", answer)
    assert (problem.key, problem.answer, problem.defect) == ("", Fraction(10, 3), None)


@pytest.mark.parametrize(
    ("equation", "key", "value"),
    [("10/3", "3.33", "10/3"), ("10/40*100", "25%", "25"), ("10/3/10", "33.3%", "1/3"), ("10/3", "3.34", None)],
)
def test_a_key_may_be_the_equations_value_rounded(equation, key, value):
    problem = Problem.from_text(TEXT, equation, key)
    assert problem.key == key
    assert (None if problem.defect else str(problem.answer)) == value


PIECES = r"5|0.25|1/3|%|-|minus |k|**|\boxed{|}|π|(|)|^|e|,| |.|cm2|half|万|The answer is "


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=8).map("".join))
def test_no_answer_raises_and_a_key_has_the_answers_value(answer):
    problem = Problem.from_text(TEXT, answer=answer)
    if problem.answer is not None:
        assert read_answer(problem.key) == problem.answer


def test_named_sets_have_no_keys(public_data):
    data = load_dataset("asdiv-a")
    assert not any(problem.key for problem in [*data.train, *data.valid, *data.test])
