"""The small model of lessons 4 to 7b shows what their prose says of it."""

import pytest
import torch
import torch.nn.functional as F

from mile_nb.course.examples import BAKER, batch_of
from mile_nb.course.trained import trained_mile
from mile_nb.data.problems import Problem
from mile_nb.decoders.heads import head_table

CONSTANTS = 4


def start(text):
    encoder, decoder = trained_mile()
    hidden, pool, _ = decoder.pool_start(encoder(batch_of(Problem.from_text(text))))
    return hidden, pool


@pytest.mark.parametrize(
    "text",
    [
        "Ada is 9 years old. " + BAKER.text,
        "The bus home is number 7. Ben fills 4 bags with 20 beads each. Then 9 of them get lost. How many remain?",
    ],
)
def test_a_slots_direction_follows_its_numbers_part_in_the_story(text):
    baker = F.normalize(start(BAKER.text)[1][0, CONSTANTS:])
    other = F.normalize(start(text)[1][0, CONSTANTS:])
    assert (baker @ other.T).argmax(1).tolist() == [1, 2, 3]
    assert baker[0] @ baker[2] < 0.6  # the trays and the rolls that were sold


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada has 72 rolls. Ada sells 45 of them. How many are left?", [0, 1]),
        ("Ada owns 45 rolls. The goal is 72 rolls. How many are missing?", [1, 0]),
    ],
)
def test_each_head_of_minus_finds_its_own_operand_without_a_rewrite(text, expected):
    _, decoder = trained_mile()
    hidden, pool = start(text)
    heads = head_table(["+", "-"])[1]
    scores = decoder.operand_heads(hidden.expand(2, -1), pool.expand(2, -1, -1), heads)
    assert (scores.argmax(1) - CONSTANTS).tolist() == expected


def test_the_noise_of_training_is_gone_afterwards():
    assert torch.equal(start(BAKER.text)[1], start(BAKER.text)[1])
