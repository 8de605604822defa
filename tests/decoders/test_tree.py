"""The tree decoder's plan of levels, and its limits."""

import runpy

import nbformat
import pytest
import torch
from helpers import INPUTS, gradients, network, other_arities

from mile_nb import MileError
from mile_nb.course.examples import BAKER, CLUB, batch_of, gold_of
from mile_nb.decoders.prefix import prefix_names
from mile_nb.decoders.tree import plan_levels
from mile_nb.interfaces import encoded_text


def test_the_decoder_agrees_with_the_lessons_recursion_in_values_and_gradients(tmp_path):
    cells = nbformat.read(INPUTS.parents[1] / "nbs/lessons/12a_goals.ipynb", 4).cells
    wanted = ("#| export", "class Plain", "OPERATORS =")
    (tmp_path / "lesson.py").write_text(
        "\n".join(cell.source for cell in cells if cell.source.startswith(wanted)), "utf-8"
    )
    plain = runpy.run_path(str(tmp_path / "lesson.py"))["PlainTreeDecoder"](size=12).double()
    model = network(decoder="tree", operators=("+", "-", "*", "/"), embedding_size=16)
    plain.node.load_state_dict(model.decoder.head.state_dict())
    plain.branches.load_state_dict(model.decoder.branches.state_dict())

    gold = gold_of(model.decoder, [BAKER, CLUB])
    batched = model.decoder(model.encoder(batch_of(BAKER, CLUB)), gold).gather(2, gold[..., None]).sum()
    notes = []
    for problem in (BAKER, CLUB):
        notes += plain(encoded_text(model.encoder(batch_of(problem))), prefix_names(problem.formula))
    by_recursion = sum(note["log_prob"] for note in notes)
    torch.testing.assert_close(batched, by_recursion)
    torch.testing.assert_close(gradients(model.encoder, batched), gradients(model.encoder, by_recursion))


def test_each_level_lists_left_children_before_right_children():
    arities = torch.tensor([[2, 2, 0, 0, 0], [1, 2, 0, 0, 0], [0, 0, 0, 0, 0]])  # - * a b c, neg + a b, and a
    levels = plan_levels(arities)
    assert [level.problem.tolist() for level in levels] == [[0, 1, 2], [0, 1, 0], [0, 1, 0, 1]]
    assert [level.step.tolist() for level in levels] == [[0, 0, 0], [1, 1, 4], [2, 2, 3, 3]]


def test_the_tree_decoder_refuses_three_operands():
    operators, _ = other_arities("mile")
    with pytest.raises(MileError, match="one or two operands"):
        network(decoder="tree", operators=operators)
