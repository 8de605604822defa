"""Which of MILE's operand heads serves which operand."""

import pytest
import torch
from helpers import gradients, network

from mile_nb.course.examples import BAKER, batch_of, gold_of
from mile_nb.decoders.grouped import one_gradient_for_each_layer
from mile_nb.decoders.heads import RoutedLinear, head_table


@pytest.mark.parametrize("in_order", [True, False])
@pytest.mark.parametrize("bias", [True, False])
def test_both_ways_of_routing_agree(bias, in_order):
    layer = RoutedLinear(heads=9, input_size=8, output_size=4, bias=bias)
    inputs = torch.randn(40, 8)
    head = torch.randint(7, (40,))  # the last two heads get no row
    if in_order:
        head = head.sort().values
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


def test_calls_that_share_one_gradient_give_that_of_autograd():
    layer = RoutedLinear(heads=4, input_size=8, output_size=8)
    first = torch.randn(6, 9)[:, 1:].requires_grad_()  # not contiguous

    def loop(apply):
        hidden = first
        for head in ([0, 0, 1, 3, 3, 3], [3, 0, 1], [2]):
            apply(hidden[:1], torch.tensor([1]))  # a call that the loss never reaches
            hidden = apply(hidden[: len(head)].tanh(), torch.tensor(head))
        return hidden.sum()

    expected = torch.autograd.grad(loop(layer.all_then_pick), [first, *layer.parameters()])
    with one_gradient_for_each_layer():
        loss = loop(layer.sort_then_apply)
    torch.autograd.grad(loss, first, retain_graph=True)  # leaves notes that nobody collects
    for _ in range(2):
        found = torch.autograd.grad(loss, [first, *layer.parameters()], retain_graph=True)
        torch.testing.assert_close(found, expected)
