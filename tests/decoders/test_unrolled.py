"""MILE's two-pass teacher forcing gives what stepping gives."""

from dataclasses import replace

import pytest
import torch
from helpers import PROBLEMS, gradients, network, other_arities

from mile_nb import Problem
from mile_nb.course.examples import BAKER, batch_of, gold_of
from mile_nb.decoders.mile import MileDecoder
from mile_nb.decoders.unrolled import MileParts
from mile_nb.decoders.update import OperandUpdate
from mile_nb.interfaces import follow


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
        assert MileParts.of(model.decoder).can_unroll(gold_of(model.decoder, problems))
        unrolled = outputs_and_gradients(model, problems, MileDecoder.forward)
        torch.testing.assert_close(unrolled, outputs_and_gradients(model, problems, follow))


class NoRewrite(OperandUpdate):
    def forward(self, hidden, pool, slot, head):
        return pool


class Forgetful(MileDecoder):
    def advance(self, state, chosen):
        return super().advance(replace(state, hidden=state.hidden * 0), chosen)


@pytest.mark.parametrize("change", ["a part", "a subclass", "a hook"])
def test_a_readers_change_to_the_decoder_is_trained_too(change):
    model = network()
    before, _ = outputs_and_gradients(model, PROBLEMS, MileDecoder.forward)
    if change == "a part":
        model.decoder.operand_update.__class__ = NoRewrite
    elif change == "a subclass":
        model.decoder.__class__ = Forgetful
    else:
        model.decoder.operand_update.gate.register_forward_hook(lambda module, inputs, gate: gate - 100)
    after, _ = outputs_and_gradients(model, PROBLEMS, MileDecoder.forward)
    assert not torch.allclose(before, after)
    torch.testing.assert_close(after, outputs_and_gradients(model, PROBLEMS, follow)[0])
