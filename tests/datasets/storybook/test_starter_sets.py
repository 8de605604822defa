"""The starter sets are sound and varied, and their test problems are new."""

from random import Random

import pytest

from mile_nb import load_dataset
from mile_nb.datasets.storybook.starter import _sentences, starter_stories, wordings
from mile_nb.formulas.terms import Ref
from mile_nb.student.significance import used_numbers


@pytest.fixture(scope="module", params=["starter", "starter-zh"])
def data(request):
    return load_dataset(request.param)


def reuses_a_term(formula):
    references = []
    for term in formula.terms:
        references += [operand for operand in term.operands if isinstance(operand, Ref)]
    return len(set(references)) < len(references)


def masked_text(problem):
    return tuple(token.text for token in problem.pieces)


def test_a_starter_set_is_marked_as_synthetic_and_wholly_usable(data):
    assert data.synthetic
    assert not data.skipped()


def test_a_starter_set_has_long_formulas_spare_numbers_and_reuse(data):
    formulas = [problem.formula for problem in data.train]
    assert {len(formula.terms) for formula in formulas} == {1, 2, 3, 4, 5}
    assert any(not all(used_numbers(formula)) for formula in formulas)
    assert any(reuses_a_term(formula) for formula in formulas)


def test_no_test_problem_is_an_earlier_one_with_other_numbers(data):
    seen = {masked_text(problem) for problem in [*data.train, *data.valid]}
    assert seen.isdisjoint(masked_text(problem) for problem in data.test)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_test_problem_has_a_wording_that_no_training_problem_has(language):
    rng = Random(0)
    seen = set()
    for story in starter_stories(language):
        for _ in range(99):
            seen.update(_sentences(story, split="train", rng=rng))
    for story in starter_stories(language):
        for ways in wordings(story):
            assert len(ways) == 4
            assert ways[-1] not in seen
        for _ in range(20):
            assert set(_sentences(story, split="test", rng=rng)) - seen
