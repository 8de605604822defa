"""The batched decoders against the plain, one-problem versions."""

from dataclasses import replace

import pytest
import torch
from helpers import DECODERS, PROBLEMS, gradients, network, other_arities

from mile_nb.course.examples import BAKER, CLUB, batch_of, gold_of
from mile_nb.decoders.plain import encoded_text, write_mile, write_sequence, write_tree
from mile_nb.decoders.plain_search import Step, first_step, plain_beam_search, plain_log_probability, unbatched_step
from mile_nb.decoders.search import greedy_search
from mile_nb.interfaces import PAD

WRITERS = {"mile": write_mile, "lstm": write_sequence, "tree": write_tree}


def first_step_for(model, problem):
    return first_step(model.decoder, model.encoder(batch_of(problem)))


@pytest.mark.parametrize("extended", [False, True], ids=["default operators", "other arities"])
@pytest.mark.parametrize("attend", [False, True])
@pytest.mark.parametrize("decoder", DECODERS)
def test_batched_agrees_with_plain_in_values_and_gradients(decoder, attend, extended):
    settings = {"attend": attend}
    problems = PROBLEMS
    if extended:
        operators, extra = other_arities(decoder)
        settings["operators"] = operators
        problems = PROBLEMS + extra
    model = network(decoder=decoder, **settings)

    gold = gold_of(model.decoder, problems)
    log_probs = model.decoder(model.encoder(batch_of(*problems)), gold)
    batched = log_probs.gather(2, gold[..., None]).sum((1, 2))
    one_by_one = []
    for problem in problems:
        actions = model.decoder.to_actions(problem.formula)
        one_by_one.append(plain_log_probability(first_step_for(model, problem), actions))
    plain = torch.stack(one_by_one)

    torch.testing.assert_close(batched, plain)
    expected = gradients(model, plain.sum())
    torch.testing.assert_close(gradients(model, batched.sum()), expected)
    assert all(gradient.any() for gradient in expected.values())


@pytest.mark.parametrize("decoder", DECODERS)
@torch.no_grad()
def test_choosing_the_most_probable_action_is_greedy_search(decoder):
    model = network(decoder=decoder)
    encoding = model.encoder(batch_of(*PROBLEMS))
    batched, _ = greedy_search(model.decoder, encoding)
    for row in range(len(PROBLEMS)):
        text = encoded_text(encoding, row)
        written = WRITERS[decoder](model.decoder, text, lambda log_probs: max(log_probs, key=log_probs.get))
        expected = batched[row].flatten().tolist()
        assert written == expected[: len(written)]
        assert set(expected[len(written) :]) <= {PAD}


@pytest.mark.parametrize("decoder", DECODERS)
def test_scoring_can_start_at_any_step_and_ignores_padding(decoder):
    model = network(decoder=decoder)
    first = first_step_for(model, BAKER)
    action, *rest = model.decoder.to_actions(BAKER.formula)
    whole = plain_log_probability(first, [action, *rest])
    remainder = plain_log_probability(first.then(action), [*rest, PAD, PAD])
    torch.testing.assert_close(first.log_probs[action] + remainder, whole)


def test_scoring_a_formula_computes_each_step_once():
    model = network(decoder="lstm")
    first = first_step_for(model, CLUB)
    actions = model.decoder.to_actions(CLUB.formula)
    calls = []
    model.decoder.lstm.register_forward_hook(lambda *arguments: calls.append(arguments))
    plain_log_probability(first, actions)
    assert len(calls) == len(actions)


def test_an_unfinished_formula_has_no_score():
    model = network()
    unfinished = model.decoder.to_actions(BAKER.formula)[:-1]
    with pytest.raises(IndexError, match="before the formula is complete"):
        plain_log_probability(first_step_for(model, BAKER), unfinished)


def test_a_readers_own_steps_can_be_scored_and_searched():
    last = Step({7: torch.tensor(-0.5), 8: torch.tensor(-1.0)}, lambda action: None)
    first = Step({5: torch.tensor(-0.25), 6: torch.tensor(-1.0)}, {5: last, 6: None}.get)
    assert plain_log_probability(first, [5, 8]) == -1.25
    assert plain_beam_search(first, width=2) == [(-0.75, [5, 7]), (-1.0, [6])]


@pytest.mark.parametrize("decoder", DECODERS)
@torch.no_grad()
def test_a_search_finds_the_same_formulas_without_replaying(decoder):
    model = network(decoder=decoder)
    model.decoder.actions = replace(model.decoder.actions, max_terms=3)
    encoding = model.encoder(batch_of(BAKER))
    replayed = plain_beam_search(first_step(model.decoder, encoding), width=5)
    stepped = plain_beam_search(unbatched_step(model.decoder, model.decoder.start(encoding)), width=5)
    assert [actions for _, actions in stepped] == [actions for _, actions in replayed]
    assert [total for total, _ in stepped] == pytest.approx([total for total, _ in replayed])
