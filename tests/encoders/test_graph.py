"""The two graphs of the graph encoder."""

import torch
from helpers import PROBLEMS

from mile_nb.course.examples import BAKER, batch_of
from mile_nb.encoders.graph import cell_graph, comparison_graph


def padded_baker():
    """A batch in whose first row the numbers 6, 12 and 45 are tokens 3, 6 and 11 of 20, with padding after them."""
    return batch_of(BAKER, PROBLEMS[2])


def test_each_number_is_linked_to_the_smaller_ones():
    assert comparison_graph(padded_baker())[0].nonzero().tolist() == [[6, 3], [11, 3], [11, 6]]


def test_a_number_is_linked_both_ways_to_its_neighbours_and_the_question():
    cells = cell_graph(padded_baker())[0]
    assert cells[3].nonzero().flatten().tolist() == [0, 1, 2, 4, 5, 17, 18, 19]
    assert torch.equal(cells, cells.T)


def test_padding_is_linked_to_nothing():
    assert not cell_graph(padded_baker())[0, 20:].any()
