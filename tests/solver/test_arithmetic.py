"""A text that is only a sum is worked out, and printed with all its digits."""

from fractions import Fraction

import pytest
from helpers import json_cases

from mile_nb import Problem, solve
from mile_nb.arithmetic import bare_arithmetic


@pytest.mark.parametrize("case", json_cases("arithmetic.jsonl"), ids=lambda case: case["question"])
def test_the_answer_is_computed(case):
    solution = solve(case["question"])
    assert solution.computed
    assert solution.answer == pytest.approx(case["answer"], rel=1e-13)  # the listed value comes from a float power


def test_a_large_answer_is_printed_in_full():
    assert "99999999999.75" in str(solve("99999999999.5 + 0.25"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("6 divided by 2/3", "9"),
        ("5/6除以5/12等于多少？", "2"),
        ("６÷２／３＝（ ）", "9"),
        (r"$\frac{3}{4} \div \frac{3}{8}$", "2"),
        ("What is twenty-three minus four?", "19"),
        ("two thirds of 12", "8"),
        ("2 to the power of 5", "32"),
        ("三加五等于几", "8"),
        ("3 million / 4", "750000"),
    ],
)
def test_operands_and_operators_may_be_words(text, value):
    assert bare_arithmetic(text).value() == Fraction(value)


@pytest.mark.parametrize("text", ["Ada has 3-4 plums", "5 apples + 3 pears", "What is 7?", "3 of them left. 2 + 2?"])
def test_a_text_with_more_in_it_is_no_bare_arithmetic(text):
    assert bare_arithmetic(text) is None


def test_a_label_divides_by_a_fraction_of_its_text():
    problem = Problem.from_text("How many pieces of 2/3 m are in 6 m?", "6 ÷ 2/3", 9)
    assert (str(problem.formula.terms), problem.defect) == ("((/, N1, N0),)", None)
