"""The recurrent encoder against torch's own layers."""

import pytest
import torch
from helpers import network

from mile_nb.course.examples import BAKER, batch_of


def weights_as_torch_names_them(encoder):
    weights = {}
    for depth, layer in enumerate(encoder.layers):
        for suffix, direction in (("", layer.rightward), ("_reverse", layer.leftward)):
            for name, weight in direction.state_dict().items():
                weights[name.replace("l0", f"l{depth}{suffix}")] = weight
    return weights


@pytest.mark.parametrize("cell", ["lstm", "gru"])
def test_the_encoder_equals_torchs_bidirectional_layers(cell):
    encoder = network(cell).encoder
    batch = batch_of(BAKER)
    layers = {"lstm": torch.nn.LSTM, "gru": torch.nn.GRU}[cell]
    reference = layers(input_size=8, hidden_size=6, num_layers=2, batch_first=True, bidirectional=True)
    reference.double().load_state_dict(weights_as_torch_names_them(encoder))
    states, last = reference(encoder.embedding(batch))
    if cell == "lstm":
        last, _ = last  # the hidden state, without the cell state
    torch.testing.assert_close(encoder(batch).states, states)
    torch.testing.assert_close(encoder(batch).summary[0], last[2:].flatten())
