"""Which of MILE's operand heads serves which operand."""

import pytest
import torch
from helpers import gradients, network

from mile_nb.course.examples import BAKER, batch_of, gold_of
from mile_nb.decoders.heads import RoutedLinear, head_table


@pytest.mark.parametrize("bias", [True, False])
def test_both_ways_of_routing_agree(bias):
    layer = RoutedLinear(heads=9, input_size=5, output_size=4, bias=bias)
    inputs = torch.randn(40, 5)
    head = torch.randint(7, (40,))  # the last two heads get no row
    picked = layer.all_then_pick(inputs, head)
    by_sorting = layer.sort_then_apply(inputs, head)
    torch.testing.assert_close(by_sorting, picked)
    torch.testing.assert_close(gradients(layer, by_sorting.square().sum()), gradients(layer, picked.square().sum()))


def test_commutative_operators_share_their_head():
    assert head_table("+-*=").tolist() == [[0, 0], [1, 2], [3, 3], [4, -1]]


def test_a_shared_head_gives_its_two_operands_different_distributions():
    model = network()
    log_probs = model.decoder(model.encoder(batch_of(BAKER)), gold_of(model.decoder, [BAKER]))[0]
    assert not torch.allclose(log_probs[1].exp(), log_probs[2].exp())
