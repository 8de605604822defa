"""What the training loop and the search may expect of every decoder."""

import pytest
import torch
from helpers import DECODERS, ENCODERS, PROBLEMS, gradients, network, other_arities

from mile_nb.course.examples import batch_of, course_vocabulary, gold_of
from mile_nb.data.batches import collate, prepare
from mile_nb.interfaces import PAD, follow

pytestmark = pytest.mark.parametrize("decoder", DECODERS)


def log_likelihoods(model, problems):
    gold = gold_of(model.decoder, problems)
    log_probs = model.decoder(model.encoder(batch_of(*problems)), gold)
    return log_probs.gather(2, gold[..., None]).sum((1, 2))


@pytest.mark.parametrize("attend", [False, True])
def test_teacher_forcing_agrees_with_stepping_in_values_and_gradients(decoder, attend):
    operators, extra = other_arities(decoder)
    model = network(decoder=decoder, operators=operators, decoder_size=10, attend=attend)
    gold = gold_of(model.decoder, PROBLEMS + extra)
    found = []
    for teacher_forcing in (type(model.decoder).forward, follow):
        log_probs = teacher_forcing(model.decoder, model.encoder(batch_of(*PROBLEMS, *extra)), gold)
        found.append((log_probs, gradients(model, log_probs.gather(2, gold[..., None]).sum())))
    torch.testing.assert_close(*found)
    assert all(gradient.any() for gradient in found[0][1].values())


@pytest.mark.parametrize("encoder", ENCODERS)
def test_padding_and_batch_order_change_nothing(encoder, decoder):
    model = network(encoder, decoder, sum_directions=encoder == "gru")
    alone = torch.cat([log_likelihoods(model, [problem]) for problem in PROBLEMS])
    torch.testing.assert_close(log_likelihoods(model, PROBLEMS), alone)
    torch.testing.assert_close(log_likelihoods(model, PROBLEMS[::-1]).flip(0), alone)


def test_padding_and_absent_numbers_get_no_probability(decoder):
    model = network(decoder=decoder)
    gold = gold_of(model.decoder, PROBLEMS)
    probabilities = model.decoder(model.encoder(batch_of(*PROBLEMS)), gold).exp()
    torch.testing.assert_close(probabilities.sum(-1), torch.ones_like(gold, dtype=torch.double))
    assert torch.equal(probabilities[..., PAD], (gold == PAD).double())
    assert not probabilities[1, :, model.decoder.actions.first_number + 1 :].any()  # one number, and no reference yet


def test_actions_round_trip_with_every_mutation(decoder):
    writer = network(decoder=decoder).decoder
    for problem in PROBLEMS:
        for formula in problem.formula.mutations():
            padded = [*writer.to_actions(formula), PAD]
            assert writer.to_formula(padded, formula.numbers).to_prefix() == formula.to_prefix()


@pytest.mark.parametrize("decoders", [1, 2])
def test_a_training_step_never_reads_a_value_from_the_device(decoder, decoders):
    # A meta tensor has a shape and no values, so whatever would wait for a GPU fails here.
    model = network("graph", decoder, decoders=decoders, dropout=0.1, token_dropout=0.1)
    model = model.float().train().to("meta")
    batch = collate([prepare(problem, course_vocabulary()) for problem in PROBLEMS], "meta")
    model(batch, gold_of(model.decoder, PROBLEMS)).sum().backward()
    assert all(weight.grad.is_meta for weight in model.parameters())


def test_mixed_precision_gives_nearly_the_same_loss(decoder):
    model = network("graph", decoder, decoders=2, graph_cell="gru", significance=True).float()
    batch = batch_of(*PROBLEMS)
    gold = gold_of(model.decoder, PROBLEMS)
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None), torch.autocast("cpu", torch.bfloat16):
        mixed = model(batch, gold)
    torch.testing.assert_close(mixed, model(batch, gold), rtol=0.1, atol=0.1)
