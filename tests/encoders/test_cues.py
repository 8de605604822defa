"""The cues that are added to a token's embedding."""

import pytest
import torch

from mile_nb import Problem
from mile_nb.course.examples import BAKER, batch_of, course_vocabulary
from mile_nb.encoders.cues import CuedEmbedding, question_span
from mile_nb.encoders.recurrent import TokenEmbedding


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("ada has plums . how many are left ?", "how many are left"),
        ("what is left if ada eats two ?", "what is left"),
        ("ada has plums . find the total .", "find the total ."),
        ("how many", "how many"),
    ],
)
def test_the_question_is_the_last_asking_clause_or_else_the_last_sentence(text, question):
    words = text.split()
    assert [words[place] for place in question_span(words)] == question.split()


def test_the_size_cue_changes_only_the_numbers_whose_order_changed():
    embedding = CuedEmbedding(TokenEmbedding(course_vocabulary(), 8), size=8, cues=["size"])
    reordered = Problem.from_text(BAKER.text.replace("45", "9"))  # 6 is still the smallest
    batch = batch_of(BAKER, reordered)
    before, after = embedding(batch)
    changed = ~torch.isclose(before, after).all(1)
    assert changed.nonzero().flatten().tolist() == batch.positions[0, 1:].tolist()
