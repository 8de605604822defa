"""A formula's value, the checks on its terms, and the table of operators."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from random_formulas import formulas_with_values

from mile_nb import Formula, MileError, register_operator
from mile_nb.formulas.terms import Num, Ref, Term
from mile_nb.formulas.values import PI, format_answer, format_value


@given(formulas_with_values())
def test_the_value_is_exact(case):
    formula, value = case
    assert formula.value() == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("9" * 400, "too large", id="a huge number"),
        ("9^9^9", "too large"),
        ("1.005^1000000", "too large"),
        ("0.5^9^9", "too small"),
        ("(-1.005)^240.5", "not defined"),
        ("(-8)^0.5", "not defined"),
        ("0^-1", "division by zero"),
    ],
)
def test_a_formula_without_a_value_says_why(text, cause):
    formula = Formula.from_infix(text)
    with pytest.raises(MileError, match=cause):
        formula.value()


@pytest.mark.parametrize(
    "term",
    [
        pytest.param(Term("+", (Num(0), Ref(0))), id="its own result"),
        pytest.param(Term("+", (Num(0), Num(1))), id="a missing number"),
        pytest.param(Term("+", (Num(0),)), id="too few operands"),
        pytest.param(Term("cube", (Num(0),)), id="an unknown operator"),
    ],
)
def test_a_malformed_formula_cannot_be_made(term):
    with pytest.raises(MileError):
        Formula((term,), (Fraction(1),))


def test_a_formula_that_could_not_be_written_out_cannot_be_made():
    terms = [Term("+", (Num(0), Num(0)))]
    for index in range(40):
        terms.append(Term("+", (Ref(index), Ref(index))))
    with pytest.raises(MileError, match="too long"):
        Formula(tuple(terms), (Fraction(1),))


@pytest.mark.parametrize(
    ("value", "text"),
    [(Fraction(27), "27"), (Fraction(-3, 8), "-0.375"), (Fraction(1, 20), "0.05"), (Fraction(1, 3), "1/3"), (PI, "π")],
)
def test_a_value_is_written_without_rounding(value, text):
    assert format_value(value) == text


def test_a_readers_operators_work_in_every_notation():
    register_operator("sqrt", 1, math.sqrt)
    register_operator("gcd", 2, lambda a, b: math.gcd(int(a), int(b)), commutative=True)
    formula = Formula.from_infix("gcd(12, 18) + sqrt(3*3+4*4)")
    assert formula.value() == 11
    assert len(list(formula.mutations())) == 8
    assert Formula.from_infix(formula.to_infix()) == formula
    assert Formula.from_prefix(formula.to_prefix()) == formula


@pytest.mark.parametrize(("symbol", "arity"), [("%", 2), ("x", 1), ("Pi", 1), ("random", 0)])
def test_an_operator_that_could_not_be_parsed_is_refused(symbol, arity):
    with pytest.raises(MileError, match=symbol):
        register_operator(symbol, arity, abs)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(1+0.05/365)^(365*30)", (1 + 0.05 / 365) ** (365 * 30)),
        ("0.99^1000", 0.99**1000),
        ("1.005^100*1.005^100", 1.005**200),
        ("(-1.005)^241", -(1.005**241)),
        ("(1+1/10^20)^(10^20)", math.e),
    ],
)
def test_a_modest_value_with_a_long_exact_form_is_computed(text, value):
    assert float(Formula.from_infix(text).value()) == pytest.approx(value, rel=1e-11)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(10**22), "10000000000000000000000"),
        (Fraction("-99999999999.75"), "-99999999999.75"),
        (Fraction(1, 2**20), "0.00000095367431640625"),
        (Fraction(2, 3), "0.6666666667"),
        (Fraction(10**12, 3), "333333333333.3333"),
        (Fraction(1000 ** (1 / 3)), "10"),
        (Fraction(0), "0"),
    ],
)
def test_an_answer_is_written_for_people(value, text):
    assert format_answer(value) == text
