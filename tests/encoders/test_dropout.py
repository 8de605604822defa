"""The encoder's faster dropout is a true dropout."""

import pytest
import torch

from mile_nb.encoders.dropout import FastDropout


def dropped(dropout, inputs, seed=0):
    torch.manual_seed(seed)
    return dropout(inputs)


@pytest.mark.parametrize("rate", [0, 0.03, 0.15, 0.5, 0.9, 1])
def test_each_quarter_of_a_draw_drops_at_the_rate(rate):
    outputs = dropped(FastDropout(rate), torch.ones(50_000, 4))
    assert (outputs == 0).float().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.01)


def test_the_quarters_of_a_draw_are_independent():
    outputs = dropped(FastDropout(0.5), torch.ones(50_000, 4))
    torch.testing.assert_close(torch.corrcoef(outputs.T), torch.eye(4), atol=0.02, rtol=0)


def test_kept_values_and_their_gradients_are_scaled_in_a_tensor_of_any_shape():
    inputs = torch.ones(101, 99, requires_grad=True)
    outputs = dropped(FastDropout(0.75), inputs.T)
    outputs.sum().backward()
    assert outputs.unique().tolist() == [0, 4]
    assert torch.equal(inputs.grad.T, outputs)


def test_the_seed_decides_what_is_dropped():
    first, again, other = (dropped(FastDropout(0.5), torch.ones(10_000), seed) for seed in (0, 0, 1))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_nothing_is_dropped_in_evaluation():
    assert dropped(FastDropout(0.5).eval(), torch.ones(10_000)).all()


def test_it_keeps_the_type_and_the_device_of_its_inputs():
    assert dropped(FastDropout(0.5), torch.ones(10_000, dtype=torch.bfloat16)).dtype == torch.bfloat16
    assert dropped(FastDropout(0.5), torch.ones(10_000, device="meta")).is_meta
