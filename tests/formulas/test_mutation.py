"""The variants of a formula: the paper's swaps, and regrouping."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_formulas import formulas_with_values

from mile_nb import Formula, MileError, register_operator
from mile_nb.formulas.mutation import MAX_VARIANTS, canonical_form, sample_mutation, training_targets
from mile_nb.formulas.targets import rebracket, regroup, reorder

CLUB = Formula.from_infix("(4+6+8)*(4+6+8-1)/2")
LONG_SUM = Formula.from_infix("+".join(map(str, range(60))))


def test_the_papers_example_has_the_papers_four_variants():
    formula = Formula.from_infix("(30-(4+6))*5", [4, 6, 30, 5])
    assert {str(variant.terms) for variant in formula.mutations()} == {
        "((+, N0, N1), (-, N2, M0), (*, M1, N3))",
        "((+, N1, N0), (-, N2, M0), (*, M1, N3))",
        "((+, N0, N1), (-, N2, M0), (*, N3, M1))",
        "((+, N1, N0), (-, N2, M0), (*, N3, M1))",
    }


@given(formulas_with_values())
def test_variants_are_distinct_and_keep_the_value_and_the_canonical_form(case):
    formula, value = case
    variants = list(formula.mutations())
    assert variants[0] == formula
    assert len(set(variants)) == len(variants)
    assert all(variant.value() == value for variant in variants)
    assert {canonical_form(variant) for variant in variants} == {canonical_form(formula)}
    assert sample_mutation(formula, Random(0)) in variants


def test_sampling_reaches_every_variant():
    rng = Random(0)
    drawn = {sample_mutation(CLUB, rng) for _ in range(200)}
    assert drawn == set(CLUB.mutations())


def test_variants_are_made_only_when_asked_for():
    assert next(LONG_SUM.mutations()) == LONG_SUM


def test_training_on_all_variants_takes_them_all_up_to_a_limit():
    assert len(training_targets(CLUB, "all", Random(0))) == 8
    assert len(training_targets(LONG_SUM, "all", Random(0))) == MAX_VARIANTS


def test_listing_variants_has_a_limit(monkeypatch):
    monkeypatch.setattr("mile_nb.formulas.mutation.MAX_MUTATIONS", 4)
    register_operator("mid", 3, lambda *values: sorted(values)[1], commutative=True)
    assert len(list(Formula.from_infix("1+2+3").mutations())) == 4
    for text in ("1+2+3+4", "mid(1,2,3)"):
        with pytest.raises(MileError, match="limit is 4"):
            list(Formula.from_infix(text).mutations())


@given(formulas_with_values(), st.integers(0, 99))
def test_regrouping_keeps_the_value_and_adds_no_term(case, seed):
    formula, value = case
    for change in (reorder, rebracket, regroup):
        changed = change(formula, Random(seed))
        assert changed.value() == value
        assert len(changed.terms) <= len(formula.terms)


def test_regrouping_reaches_every_bracketing_of_a_sum():
    rng = Random(0)
    formula = Formula.from_infix("3+4+5+6")
    forms = {canonical_form(regroup(formula, rng)) for _ in range(300)}
    assert len(forms) == 15


def test_reordering_lets_either_independent_term_come_first():
    rng = Random(0)
    formula = Formula.from_infix("(9-3)/(4+5)")
    first_operators = {reorder(formula, rng).terms[0].operator for _ in range(20)}
    assert first_operators == {"-", "+"}
