"""There is one MILE: training and the search run the same modules, and agree."""

from dataclasses import replace

import pytest
import torch
from helpers import PROBLEMS, gradients, network, other_arities

from mile_nb import Problem
from mile_nb.course.examples import BAKER, CLUB, batch_of, gold_of
from mile_nb.decoders import heads, mile, pool, reading, update
from mile_nb.decoders.search import beam_search
from mile_nb.interfaces import follow

SIZES = {"tiny": {}, "large enough to sort": {"decoder_size": 80, "memory_size": 64}}
PARTS = [
    pool.PoolStart,
    heads.OperatorHead,
    heads.OperandHeads,
    heads.RoutedLinear,
    update.RoutedMLP,
    update.OperandUpdate,
    update.TermUpdate,
    reading.TextReader,
]
FUNCTIONS = [(heads, "match"), (heads, "attend"), (update, "write_slot"), (mile, "append_slot")]


@torch.no_grad()
def loss_and_search(model):
    batch = batch_of(BAKER, CLUB)
    _, totals = beam_search(model.decoder, model.encoder(batch), 3)
    return model(batch, gold_of(model.decoder, [BAKER, CLUB])), totals


def halved(function):
    def changed(*arguments, **named):
        result = function(*arguments, **named)
        return (result[0] / 2, *result[1:]) if isinstance(result, tuple) else result / 2

    return changed


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("owner", "name"), [(part, "forward") for part in PARTS] + FUNCTIONS)
def test_a_change_to_any_part_changes_both_the_loss_and_the_search(owner, name, size, monkeypatch):
    torch.manual_seed(0)
    model = network(reading=True, **SIZES[size]).float()
    model.decoder.actions = replace(model.decoder.actions, max_terms=5)
    with torch.no_grad():
        for weight in model.decoder.parameters():
            weight /= 2
    loss, totals = loss_and_search(model)
    monkeypatch.setattr(owner, name, halved(getattr(owner, name)))
    changed_loss, changed_totals = loss_and_search(model)
    assert not torch.allclose(loss, changed_loss)
    assert not torch.allclose(totals, changed_totals)


def outputs_and_gradients(model, problems, teacher_forcing):
    gold = gold_of(model.decoder, problems)
    encoding = model.encoder(batch_of(*problems))
    torch.manual_seed(0)
    log_probs = teacher_forcing(model.decoder, encoding, gold)
    return log_probs, gradients(model, log_probs.gather(2, gold[..., None]).sum())


@pytest.mark.parametrize("attend", [True, False])
def test_values_gradients_and_dropout_are_those_of_stepping(attend):
    operators, extra = other_arities("mile")
    model = network(operators=operators, attend=attend, dropout=0.3)
    model.decoder.train()
    repeats = [Problem.from_text(BAKER.text, equation) for equation in ("mid(6,6,6)", "mid(6,12,6)", "45-45")]
    for problems in (PROBLEMS + extra + repeats, PROBLEMS[1:2]):
        by_terms = outputs_and_gradients(model, problems, mile.MileDecoder.forward)
        torch.testing.assert_close(by_terms, outputs_and_gradients(model, problems, follow))


def test_a_large_decoder_sorts_its_rows_and_gives_the_same():
    torch.manual_seed(0)
    model = network(reading=True, **SIZES["large enough to sort"])
    with torch.no_grad():
        for weight in model.decoder.parameters():
            weight /= 4
    in_double = outputs_and_gradients(model, PROBLEMS, mile.MileDecoder.forward)  # which never sorts
    in_float = outputs_and_gradients(model.float(), PROBLEMS, mile.MileDecoder.forward)
    torch.testing.assert_close(in_float, in_double, check_dtype=False, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("steps", range(1, 7))
@torch.no_grad()
def test_unfinished_formulas_can_be_scored(steps):
    model = network()
    encoding = model.encoder(batch_of(*PROBLEMS))
    gold = gold_of(model.decoder, PROBLEMS)[:, :steps]
    torch.testing.assert_close(model.decoder(encoding, gold), follow(model.decoder, encoding, gold))


@torch.no_grad()
def test_a_term_is_closed_with_the_vectors_from_before_its_rewrites():
    operators, _ = other_arities("mile")
    model = network(operators=operators)
    problems = [Problem.from_text(BAKER.text, equation) for equation in ("6*6", "mid(6,12,6)")]
    encoding = model.encoder(batch_of(*problems))
    closed = []
    model.decoder.term_update.register_forward_hook(lambda module, inputs, outputs: closed.append(inputs[1]))
    model.decoder(encoding, gold_of(model.decoder, problems))
    _, first_pools, _ = model.decoder.pool_start(encoding)
    six, twelve = first_pools[0, 4:6]
    torch.testing.assert_close(closed[0][0], torch.stack([six, six, 0 * six]))
    torch.testing.assert_close(closed[0][1], torch.stack([six, twelve, six]))


class Forgetful(mile.MileDecoder):
    def advance(self, state, chosen):
        return super().advance(replace(state, hidden=state.hidden * 0), chosen)


class Hesitant(mile.MileDecoder):
    def score(self, state):
        return (super().score(state) / 2).log_softmax(-1)


@pytest.mark.parametrize("subclass", [Forgetful, Hesitant])
@torch.no_grad()
def test_a_subclass_is_trained_by_its_own_steps(subclass):
    model = network()
    encoding = model.encoder(batch_of(*PROBLEMS))
    gold = gold_of(model.decoder, PROBLEMS)
    before = model.decoder(encoding, gold)
    model.decoder.__class__ = subclass
    after = model.decoder(encoding, gold)
    assert not torch.allclose(before, after)
    torch.testing.assert_close(after, follow(model.decoder, encoding, gold))
