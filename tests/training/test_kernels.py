"""The dropout that stands in on a CPU is a true dropout, and is gone after the step."""

import pytest
import torch
from torch import nn

from mile_nb.training.kernels import cpu_kernels
from mile_nb.training.processes import make_accelerator


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.setenv("MILE_DEVICE", "cpu")


def dropped(dropout, inputs, seed=0):
    torch.manual_seed(seed)
    with cpu_kernels(make_accelerator(), dropout):
        return dropout(inputs)


@pytest.mark.parametrize("rate", [0, 0.03, 0.15, 0.5, 0.9, 1])
def test_each_quarter_of_a_draw_drops_at_the_rate(rate):
    outputs = dropped(nn.Dropout(rate), torch.ones(50_000, 4))
    assert (outputs == 0).float().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.01)


def test_kept_values_and_their_gradients_are_scaled_in_a_tensor_of_any_shape():
    inputs = torch.ones(101, 99, requires_grad=True)
    outputs = dropped(nn.Dropout(0.75), inputs.T)
    outputs.sum().backward()
    assert outputs.unique().tolist() == [0, 4]
    assert torch.equal(inputs.grad.T, outputs)


def test_the_seed_decides_what_is_dropped():
    first, again, other = (dropped(nn.Dropout(0.5), torch.ones(10_000), seed) for seed in (0, 0, 1))
    assert torch.equal(first, again) and not torch.equal(first, other)


def test_nothing_is_dropped_in_evaluation():
    assert dropped(nn.Dropout(0.5).eval(), torch.ones(10_000)).all()


def test_the_stand_in_is_gone_after_a_step_that_fails():
    dropout = nn.Dropout(0.5)
    with pytest.raises(RuntimeError), cpu_kernels(make_accelerator(), dropout):
        assert "forward" in vars(dropout)
        raise RuntimeError
    assert "forward" not in vars(dropout)
