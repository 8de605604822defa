import json
import math
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

from mile_nb import Formula, MileError, register_operator
from mile_nb.formulas.formula import Constant, Num, Ref, Term
from mile_nb.formulas.mutation import MAX_VARIANTS, canonical_form, sample_mutation, training_targets
from mile_nb.formulas.regrouping import rebracket, regroup, reorder

CASES = [
    json.loads(line) for line in (Path(__file__).parents[1] / "inputs/formulas.jsonl").read_text("utf-8").splitlines()
]
HANDSHAKES = "(4+6+8)*(4+6+8-1)/2"


@st.composite
def formulas(draw):
    """A formula with shared results, and its value as SymPy finds it."""
    numbers = draw(st.lists(st.fractions(-20, 20, max_denominator=8), min_size=1, max_size=4))
    values = {Num(index): sympy.Rational(value) for index, value in enumerate(numbers)}
    values[Constant(Fraction(2))], terms = sympy.Integer(2), []
    for index in range(draw(st.integers(1, 6))):
        symbol = draw(st.sampled_from("++**-/^="))
        left = draw(st.sampled_from([*values, *[Ref(index - 1)] * 4 * (index > 0)]))
        right = Constant(Fraction(2)) if symbol == "^" else draw(st.sampled_from(list(values)))
        a, b = values[left], values[right]
        assume(symbol != "/" or b != 0)
        values[Ref(index)] = {"+": a + b, "-": a - b, "*": a * b, "/": a / b, "^": a**2, "=": a}[symbol]
        terms.append(Term(symbol, (left,) if symbol == "=" else (left, right)))
    return Formula(tuple(terms), tuple(numbers)), values[Ref(len(terms) - 1)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["infix"])
def test_known_inputs(case):
    if "error" in case:
        with pytest.raises(MileError, match=case["error"]):
            Formula.from_infix(case["infix"]).value()
        return
    formula = Formula.from_infix(case["infix"])
    for same in (formula, Formula.from_infix(formula.to_infix()), Formula.from_prefix(formula.to_prefix())):
        assert same.value() == Fraction(str(case["value"]))


def test_the_handshake_formula_shares_its_sum():
    formula = Formula.from_infix(HANDSHAKES, [4, 6, 8])
    assert str(formula.terms) == "((+, N0, N1), (+, M0, N2), (-, M1, 1), (*, M1, M2), (/, M3, 2))"
    assert formula.value() == 153
    assert len(Formula.from_prefix(formula.to_prefix()).terms) == 5


def test_the_papers_mutation_example():
    formula = Formula.from_infix("(30-(4+6))*5", [4, 6, 30, 5])
    assert {str(variant.terms) for variant in formula.mutations()} == {
        "((+, N0, N1), (-, N2, M0), (*, M1, N3))",
        "((+, N1, N0), (-, N2, M0), (*, M1, N3))",
        "((+, N0, N1), (-, N2, M0), (*, N3, M1))",
        "((+, N1, N0), (-, N2, M0), (*, N3, M1))",
    }


@given(formulas())
def test_round_trips_keep_value_and_shape(case):
    formula, value = case
    assert formula.value() == value == sympy.sympify(formula.to_infix().replace("^", "**"), rational=True)
    assert Formula.from_infix(formula.to_infix()).value() == value
    again = Formula.from_prefix(" ".join(formula.to_prefix()))
    assert again.value() == value and again.to_prefix() == formula.to_prefix()


@given(formulas())
def test_mutations_keep_the_value(case):
    formula, value = case
    variants = list(formula.mutations())
    assert variants[0] == formula and len(set(variants)) == len(variants)
    assert all(variant.value() == value for variant in variants)
    assert {canonical_form(variant) for variant in variants} == {canonical_form(formula)}
    assert sample_mutation(formula, Random(0)) in variants


@given(formulas(), st.integers(0, 99))
def test_regrouping_keeps_the_value_and_adds_no_term(case, seed):
    formula, value = case
    for change in (reorder, rebracket, regroup):
        changed = change(formula, Random(seed))
        assert changed.value() == value and len(changed.terms) <= len(formula.terms)


def test_regrouping_reaches_what_swaps_cannot():
    rng = Random(0)
    assert len({canonical_form(regroup(Formula.from_infix("3+4+5+6"), rng)) for _ in range(300)}) == 15
    assert {reorder(Formula.from_infix("(9-3)/(4+5)"), rng).terms[0].operator for _ in range(20)} == {"-", "+"}


def test_mutations_are_lazy_and_bounded_in_training():
    long_sum = Formula.from_infix("+".join(map(str, range(60))))
    assert next(long_sum.mutations()) == long_sum
    assert len(training_targets(long_sum, "all", Random(0))) == MAX_VARIANTS
    assert len(training_targets(Formula.from_infix(HANDSHAKES), "all", Random(0))) == 8


@given(st.text("0123456789.%+-*/^()[], =xπ²½٣a", max_size=14) | st.text(max_size=8))
def test_any_text_gives_a_formula_or_our_error(text):
    for read in (Formula.from_infix, Formula.from_prefix):
        with suppress(MileError):
            formula = read(text)
            assert formula.value() == Formula.from_infix(formula.to_infix()).value()


@pytest.mark.parametrize(
    ("text", "value"), [("-2^2", -4), ("2^-1", 0.5), ("7((2)/(4))", 7.5), ("-(3+4)*2", -14), ("3²", 9), ("9^0.5", 3)]
)
def test_spellings(text, value):
    assert Formula.from_infix(text).value() == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(" * 999 + "1" + ")" * 999, "nested too deeply"),
        ("1+" * 4000 + "1", "too long"),
        ("9" * 400, "too large"),
        ("9" * 4500, "too large"),
        ("(-8)^0.5", "not defined"),
        ("0^-1", "division by zero"),
        ("3+4)", "unopened bracket"),
        ("x-9=4", "unknown must stand alone"),
    ],
    ids=range(8),
)
def test_refusals(text, cause):
    with pytest.raises(MileError, match=cause):
        Formula.from_infix(text).value()


@pytest.mark.parametrize("term", [Term("+", (Num(0), Ref(0))), Term("+", (Num(0), Num(1))), Term("+", (Num(0),))])
def test_a_malformed_formula_cannot_be_made(term):
    with pytest.raises(MileError):
        Formula((term,), (Fraction(1),))


def test_a_readers_operators_work_in_every_notation():
    register_operator("sqrt", 1, math.sqrt)
    register_operator("gcd", 2, lambda a, b: math.gcd(int(a), int(b)), commutative=True)
    formula = Formula.from_infix("gcd(12, 18) + sqrt(3*3+4*4)")
    assert formula.value() == 11 and len(list(formula.mutations())) == 8
    assert Formula.from_infix(formula.to_infix()) == Formula.from_prefix(formula.to_prefix()) == formula


def test_the_graph_is_valid_svg_even_without_a_value():
    texts = [node.text for node in ElementTree.fromstring(Formula.from_infix(HANDSHAKES)._repr_svg_()).iter()]
    assert "153" in texts and texts.count("M1") == 1
    assert "?" in Formula.from_infix("1/0")._repr_svg_()


def test_listing_mutations_has_a_limit(monkeypatch):
    monkeypatch.setattr("mile_nb.formulas.mutation.MAX_MUTATIONS", 4)
    register_operator("mid", 3, lambda *values: sorted(values)[1], commutative=True)
    assert len(list(Formula.from_infix("1+2+3").mutations())) == 4
    for text in ("1+2+3+4", "mid(1,2,3)"):
        with pytest.raises(MileError, match="limit is 4"):
            list(Formula.from_infix(text).mutations())


def test_a_number_or_constant_that_several_terms_use_has_one_box():
    picture = Formula.from_infix("(48 + 1) / (48 - 1)", [48])._repr_svg_()
    assert (picture.count(">N0<"), picture.count(">const<")) == (1, 1)
