"""Reading and writing infix and prefix notation."""

import json
from contextlib import suppress
from fractions import Fraction

import pytest
import sympy
from helpers import INPUTS
from hypothesis import given
from hypothesis import strategies as st
from random_formulas import formulas_with_values

from mile_nb import Formula, MileError

CASES = [json.loads(line) for line in (INPUTS / "formulas.jsonl").read_text("utf-8").splitlines()]
SOUND = [case for case in CASES if "error" not in case]
UNSOUND = [case for case in CASES if "error" in case]


@pytest.mark.parametrize("case", SOUND, ids=lambda case: case["infix"])
def test_a_known_equation_has_its_value_in_every_notation(case):
    value = Fraction(str(case["value"]))
    formula = Formula.from_infix(case["infix"])
    assert formula.value() == value
    assert Formula.from_infix(formula.to_infix()).value() == value
    assert Formula.from_prefix(formula.to_prefix()).value() == value


@pytest.mark.parametrize("case", UNSOUND, ids=lambda case: case["infix"])
def test_a_known_bad_equation_is_refused_with_its_cause(case):
    with pytest.raises(MileError, match=case["error"]):
        Formula.from_infix(case["infix"]).value()


def test_a_repeated_sum_is_computed_once():
    formula = Formula.from_infix("(4+6+8)*(4+6+8-1)/2", [4, 6, 8])
    assert str(formula.terms) == "((+, N0, N1), (+, M0, N2), (-, M1, 1), (*, M1, M2), (/, M3, 2))"
    assert formula.value() == 153
    assert len(Formula.from_prefix(formula.to_prefix()).terms) == 5


def test_a_value_that_stands_twice_points_at_its_first_place():
    assert str(Formula.from_infix("6*12", [6, 12, 6]).terms) == "((*, N0, N1),)"


@given(formulas_with_values())
def test_written_infix_has_the_same_value_for_us_and_for_sympy(case):
    formula, value = case
    infix = formula.to_infix()
    assert sympy.sympify(infix.replace("^", "**"), rational=True) == value
    assert Formula.from_infix(infix).value() == value


@given(formulas_with_values())
def test_written_prefix_reads_back_with_the_same_value_and_shape(case):
    formula, value = case
    again = Formula.from_prefix(" ".join(formula.to_prefix()))
    assert again.value() == value
    assert again.to_prefix() == formula.to_prefix()


@pytest.mark.parametrize(
    "text", ["20 - 8 - 3", "20 - (8 - 3)", "2 ^ 3 ^ 2", "(2 ^ 3) ^ 2", "(1 + 2) * 3 + 4 / (5 * 6)"]
)
def test_infix_is_written_with_just_the_brackets_that_keep_its_shape(text):
    assert Formula.from_infix(f"({text})").to_infix() == text


@given(st.text("0123456789.%+-*/^()[], =xπ²½٣a", max_size=14) | st.text(max_size=8))
def test_any_text_gives_a_formula_or_our_error(text):
    for read in (Formula.from_infix, Formula.from_prefix):
        with suppress(MileError):
            formula = read(text)
            assert formula.value() == Formula.from_infix(formula.to_infix()).value()


@pytest.mark.parametrize(
    ("text", "value"), [("-2^2", -4), ("2^-1", 0.5), ("7((2)/(4))", 7.5), ("-(3+4)*2", -14), ("3²", 9), ("9^0.5", 3)]
)
def test_signs_powers_and_mixed_numbers_are_read_as_in_mathematics(text, value):
    assert Formula.from_infix(text).value() == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("(" * 999 + "1" + ")" * 999, "nested too deeply", id="many brackets"),
        pytest.param("1+" * 4000 + "1", "too long", id="many terms"),
        pytest.param("9" * 4500, "too large", id="many digits"),
        ("3+4)", "unopened bracket"),
        ("3+4=7", "unknown must stand alone"),
    ],
)
def test_a_text_that_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(MileError, match=cause):
        Formula.from_infix(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3/4÷3/8×2", 4),
        ("6 ÷ -2/3", -9),
        ("6 ÷ 2/3 ÷ 3/4", 12),
        ("1½ ÷ ¾", 2),
        ("6 ÷ 1 1/2", 4),
        ("3/4 / 3/8", 2),
        ("3 / 4 ÷ 3 / 8", 2),
        ("24 ÷ 4 / 2", 3),
        ("8/2/2 × 3", 6),
        ("2^4/2 × 3", 24),
        (r"2\frac{1}{2} \times 4", 10),
        ("1,200 − 10³", 200),
    ],
)
def test_a_written_fraction_is_one_number_beside_a_sign_of_its_own(text, value):
    assert Formula.from_infix(text).value() == value
