"""Cutting a text into tokens, and the vocabulary that gives them ids."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mile_nb import Problem, load_dataset
from mile_nb.data.batches import prepare
from mile_nb.data.byte_pairs import join_words
from mile_nb.data.characters import language
from mile_nb.data.tokens import UNKNOWN, Vocabulary


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary.learn([problem.pieces for problem in load_dataset("starter-zh").train[:600]], 200)


@given(st.text("0123456789０５.．,/()%- a面包<>²", max_size=20) | st.text(max_size=12))
def test_any_text_tokenises_with_one_token_for_each_number(vocabulary, text):
    problem = Problem.from_text(text)
    example = prepare(problem, vocabulary)
    spans = [(token.start, token.end) for token in example.tokens]
    assert [spans[place] for place in example.positions] == [(number.start, number.end) for number in problem.numbers]
    bounds = [bound for span in spans for bound in span]
    assert bounds == sorted(bounds)
    assert len(example.ids) == len(spans)


def test_raw_chinese_is_cut_into_learned_words(vocabulary):
    example = prepare(Problem.from_text("商店运来6盒铅笔，还剩多少？"), vocabulary)
    tokens = [token.text for token in example.tokens]
    assert "".join(tokens) == "商店运来<integer>盒铅笔,还剩多少?"
    assert len(tokens) < 11


def test_the_word_that_was_learned_first_is_joined_first():
    assert join_words("abc", {"ab": 0, "bc": 1}) == ["ab", "c"]
    assert join_words("abc", {"ab": 1, "bc": 0}) == ["a", "bc"]


def test_a_word_that_training_saw_once_is_unknown():
    texts = [Problem.from_text(text).pieces for text in ("2 rolls", "3 rolls", "4 buns")]
    learned = Vocabulary.learn(texts, words=0)
    assert UNKNOWN not in learned.encode(texts[0])
    assert learned.encode(texts[2])[-1] == UNKNOWN


def test_ways_of_typing_do_not_change_the_tokens(vocabulary):
    narrow = Problem.from_text("还剩(3/4)本书．有12个?")
    wide = Problem.from_text("\ufeff还剩3/4本书。\u3000有１２个？\r\n")
    assert prepare(narrow, vocabulary).ids == prepare(wide, vocabulary).ids


@pytest.mark.parametrize(("text", "expected"), [("Ada 有 6 个面包", "zh"), ("Ada has 6 包子 left", "en"), ("12", "en")])
def test_a_text_is_chinese_if_most_of_it_is(text, expected):
    assert language(text) == expected
