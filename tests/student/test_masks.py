"""Perturbation masks."""

import pytest
import torch
from helpers import network

from mile_nb.course.examples import BAKER, batch_of
from mile_nb.student.masks import Perturbation, draw_mask, stretch


@pytest.mark.parametrize("shape", ["gaussian", "uniform"])
@pytest.mark.parametrize("rate", [0, 0.01, 0.05, 0.5, 1])
def test_a_masks_rate_is_as_asked_at_any_length(shape, rate):
    grid = draw_mask(256, rate, shape)
    assert (~grid).sum() == round(rate * grid.numel())
    for length in (12, 32, 777):
        dropped = ~stretch(grid, torch.ones(1, length, dtype=torch.bool))
        assert dropped.float().mean() == pytest.approx(rate, rel=0.25)


def test_a_gaussian_region_is_more_compact_than_a_uniform_one():
    def spread(shape):
        places = (~draw_mask(256, 0.05, shape)).nonzero()
        return places.float().std(0)

    assert (spread("gaussian") < 0.7 * spread("uniform")).all()


def test_a_dynamic_mask_changes_at_each_training_step():
    mask = Perturbation(12, 0.2, mode="dynamic")
    encoding = network().encoder(batch_of(BAKER))
    assert not torch.equal(mask(encoding).states, mask(encoding).states)


def test_a_dynamic_mask_is_neither_used_in_solving_nor_saved():
    mask = Perturbation(12, 0.2, mode="dynamic").eval()
    encoding = network().encoder(batch_of(BAKER))
    assert mask(encoding) is encoding
    assert not mask.state_dict()


def test_a_static_mask_is_the_same_in_training_and_in_solving():
    mask = Perturbation(12, 0.2)
    encoding = network().encoder(batch_of(BAKER))
    in_training = mask(encoding).states
    assert not torch.equal(in_training, encoding.states)
    assert torch.equal(mask.eval()(encoding).states, in_training)
