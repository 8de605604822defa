"""Reading MILE is a decoder like the others, and its operands depend on the text's words."""

from dataclasses import replace

import pytest
import torch
from helpers import PROBLEMS, gradients, network, other_arities

from mile_nb.course.examples import BAKER, batch_of, course_vocabulary, gold_of
from mile_nb.data.batches import collate, prepare
from mile_nb.interfaces import follow


def test_teacher_forcing_agrees_with_stepping_in_values_and_gradients():
    operators, extra = other_arities("mile")
    model = network(operators=operators, reading=True)
    gold = gold_of(model.decoder, PROBLEMS + extra)
    found = []
    for teacher_forcing in (type(model.decoder).forward, follow):
        log_probs = teacher_forcing(model.decoder, model.encoder(batch_of(*PROBLEMS, *extra)), gold)
        found.append((log_probs, gradients(model, log_probs.gather(2, gold[..., None]).sum())))
    torch.testing.assert_close(*found)
    assert found[0][1]["decoder.reader.queries.weight"].any()


@torch.no_grad()
def test_padding_changes_nothing():
    model = network(reading=True)
    alone = [model(batch_of(problem), gold_of(model.decoder, [problem])) for problem in PROBLEMS]
    torch.testing.assert_close(model(batch_of(*PROBLEMS), gold_of(model.decoder, PROBLEMS)), torch.cat(alone))


@pytest.mark.parametrize("reading", [False, True])
@torch.no_grad()
def test_only_with_reading_do_the_operands_depend_on_a_words_state(reading):
    model = network(reading=reading)
    encoding = model.encoder(batch_of(BAKER))
    states = encoding.states.clone()
    states[:, 1] += 1  # "baker"
    gold = gold_of(model.decoder, [BAKER])
    before = model.decoder(encoding, gold)[0, 1]
    after = model.decoder(replace(encoding, states=states), gold)[0, 1]
    assert torch.equal(before, after) != reading


def test_a_training_step_never_reads_a_value_from_the_device():
    model = network(reading=True, verify=True).float().train().to("meta")
    batch = collate([prepare(problem, course_vocabulary()) for problem in PROBLEMS], "meta")
    model(batch, gold_of(model.decoder, PROBLEMS)).sum().backward()
    assert all(weight.grad.is_meta for weight in model.parameters())
