"""Significant number identification."""

import math

import pytest
import torch
from helpers import PROBLEMS, network, tiny

from mile_nb import Problem, Solver
from mile_nb.course.examples import BAKER, batch_of, course_vocabulary
from mile_nb.student.significance import respects, used_numbers

TWICE = Problem.from_text("3 or 9 or 3", "3*2")


def test_a_value_that_stands_twice_is_used_in_both_places():
    assert used_numbers(TWICE.formula) == [True, False, True]


def test_a_value_is_respected_if_either_of_its_places_is_significant():
    assert respects(TWICE.formula, [False, False, True])
    assert not respects(TWICE.formula, [False, True, False])


def test_the_loss_is_the_binary_cross_entropy_of_the_real_numbers():
    model = network(significance=True)
    problems = [TWICE, PROBLEMS[1]]
    with torch.no_grad():
        model.significance.classify[2].weight.zero_()
        model.significance.classify[2].bias.fill_(math.log(4))  # every number gets 0.8
    loss = model.significance.loss(model.encoder(batch_of(*problems)), problems)
    assert loss.tolist() == pytest.approx([-math.log(0.8 * 0.2 * 0.8), -math.log(0.8)])


@pytest.mark.parametrize("verify", [False, True])
def test_a_formula_with_an_insignificant_number_goes_to_the_back(verify):
    settings = {"decoder": "tree", "significance": True, "verify": verify}
    model = network(**settings)
    with torch.no_grad():
        model.significance.classify[2].bias.fill_(-99)  # no number is significant
    candidates = Solver(tiny(**settings), course_vocabulary(), model).solve(BAKER, beam=30).candidates
    uses_a_number = [any(used_numbers(found.formula)) for found in candidates]
    assert uses_a_number == sorted(uses_a_number)
    assert set(uses_a_number) == {False, True}
