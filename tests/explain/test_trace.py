"""A trace records what the real search did."""

import copy
import math

import pytest
import torch
from helpers import DECODERS, network, tiny

from mile_nb import MileError, Solver, solve
from mile_nb.course.examples import BAKER, CLUB, batch_of, course_vocabulary


@pytest.mark.parametrize("decoders", [1, 2])
@pytest.mark.parametrize("decoder", DECODERS)
def test_the_steps_are_those_of_the_real_search(decoder, decoders):
    settings = {"decoder": decoder, "decoders": decoders}
    solution = Solver(tiny(**settings), course_vocabulary(), network(**settings).float()).solve(CLUB)
    explanation = solution.explain()
    winner = solution.candidates[0]
    steps = explanation.steps[winner.decoder]

    total = sum(math.log(step.probabilities[step.chosen]) for step in steps)
    assert total == pytest.approx(winner.log_probability, abs=1e-3)
    for step in steps:
        assert step.written in [names for names, _, kept in step.beam if kept]
    assert any(not kept for step in steps for _, _, kept in step.beam)
    assert sum(steps[0].attention) == pytest.approx(1)
    assert len(explanation.steps) == decoders
    assert ("The vote" in explanation._repr_html_()) == (decoders == 2)


def test_the_pool_grows_and_operands_have_gates():
    solution = solve(BAKER.text)
    (steps,) = solution.explain().steps
    slots_added = [len(step.pool) - len(steps[0].pool) for step in steps]
    assert slots_added == [0, 0, 0, 1, 1, 1, 2]
    assert steps[0].pool[-3:] == ["N0", "N1", "N2"]
    assert steps[-1].terms == solution.formula.terms
    assert [bool(step.gate) for step in steps] == [False, True, True, False, True, True, False]


def test_a_text_without_an_answer_has_no_decoding():
    with pytest.raises(MileError, match="no decoding"):
        solve("no digits").explain()


def test_a_copy_of_a_solution_has_no_decoding():
    with pytest.raises(MileError, match="no decoding"):
        copy.deepcopy(solve(BAKER.text)).explain()


@torch.no_grad()
def test_reading_mile_shows_what_it_read_before_each_term():
    model = network(reading=True).float()
    solution = Solver(tiny(reading=True), course_vocabulary(), model).solve(CLUB)
    (steps,) = solution.explain().steps
    encoding = model.encoder(batch_of(CLUB))
    hidden, _, _ = model.decoder.pool_start(encoding)
    queries = model.decoder.reader.queries(hidden).view(4, 12)
    expected = (queries @ encoding.states[0].T / 12**0.5).softmax(-1).mean(0)
    assert steps[0].attention == steps[1].attention == pytest.approx(expected.tolist(), abs=1e-6)
    assert steps[-1].attention != steps[0].attention
