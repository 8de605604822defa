"""The loss of a network."""

import math

import pytest
import torch
from helpers import DECODERS, network

from mile_nb import (
    Problem,
)
from mile_nb.course.examples import CLUB, batch_of, gold_of
from mile_nb.network import negative_log_likelihood


def test_the_loss_adds_up_the_accepted_actions_and_smooths():
    log_probs = torch.tensor([[[0.5, 0.3, 0.2, 0.0], [1.0, 0.0, 0.0, 0.0]]]).log()
    accepted = torch.tensor([[[False, True, True, False], [True, False, False, False]]])
    assert negative_log_likelihood(log_probs, accepted).item() == pytest.approx(-math.log(0.5))
    smoothed = -0.9 * math.log(0.5) - 0.1 * math.log(0.5 * 0.3 * 0.2) / 3
    assert negative_log_likelihood(log_probs, accepted, 0.1).item() == pytest.approx(smoothed)


@pytest.mark.parametrize("decoder", DECODERS)
def test_either_occurrence_of_a_value_is_right(decoder):
    model, problem = network(decoder=decoder), Problem.from_text("5 or 7 or 5", "5")
    batch, gold = batch_of(problem, CLUB), gold_of(model.decoder, [problem, CLUB])
    probabilities, first = model.decoder(model.encoder(batch), gold)[0].exp(), model.decoder.actions.first_number
    steps = [row[a] + (row[first + 2] if a == first else 0) for row, a in zip(probabilities, gold[0], strict=True)]
    torch.testing.assert_close(model(batch, gold)[0], -torch.stack(steps).log().sum())
