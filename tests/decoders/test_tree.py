"""The tree decoder's plan of levels, and its limits."""

import pytest
import torch
from helpers import network, other_arities

from mile_nb import MileError
from mile_nb.decoders.tree import plan_levels


def test_each_level_lists_left_children_before_right_children():
    arities = torch.tensor([[2, 2, 0, 0, 0], [1, 2, 0, 0, 0], [0, 0, 0, 0, 0]])  # - * a b c, neg + a b, and a
    levels = plan_levels(arities)
    assert [level.problem.tolist() for level in levels] == [[0, 1, 2], [0, 1, 0], [0, 1, 0, 1]]
    assert [level.step.tolist() for level in levels] == [[0, 0, 0], [1, 1, 4], [2, 2, 3, 3]]


def test_the_tree_decoder_refuses_three_operands():
    operators, _ = other_arities("mile")
    with pytest.raises(MileError, match="one or two operands"):
        network(decoder="tree", operators=operators)
