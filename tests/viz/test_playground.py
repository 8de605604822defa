"""The playground's controls, and its stray sentence."""

from random import Random

import pytest

from mile_nb import find_numbers
from mile_nb.course.examples import BAKER
from mile_nb.viz.playground import add_stray, playground


def with_strays(text):
    return [add_stray(text, Random(seed)) for seed in range(40)]


@pytest.mark.parametrize("text", [BAKER.text, "有48个面包，卖出19个，还剩多少个？", ""])
def test_a_stray_sentence_adds_one_number(text):
    assert len(find_numbers(add_stray(text, Random(0)))) == len(find_numbers(text)) + 1


@pytest.mark.parametrize(
    "phrase",
    [
        "Mr. Smith",
        "mrs. Jones",
        "Prof. Ada",
        "J. K. Lee",
        "St. Mary's",
        "the U.S. Mint",
        "9 a.m. Monday",
        "Reds vs. Blues",
        "5 lb. of flour",
        "No. 7",
        "1，000",
    ],
)
def test_a_stray_sentence_splits_no_name_or_abbreviation(phrase):
    for text in with_strays(f"Think of {phrase} and 9 rolls. He sells 4. How many are left?"):
        assert phrase in text


@pytest.mark.parametrize(
    "sentences",
    [("Mr. Smith has 9 rolls. ", "He sells 4. ", "How many are left?"), ("有48个面包，", "19个卖了。", "还剩多少个？")],
)
def test_a_stray_sentence_can_come_before_any_sentence(sentences):
    texts = with_strays("".join(sentences))
    assert any(text.endswith("".join(sentences)) for text in texts)
    assert any(sentences[0] + sentences[1] not in text for text in texts)
    assert any(sentences[1] + sentences[2] not in text for text in texts)
    assert all(text.endswith(sentences[2]) for text in texts)


def test_the_playground_follows_its_controls():
    box, row, screen = playground("Ada has 9 rolls and sells 4. How many are left?").children
    _, model, button = row.children

    def page():
        return screen.outputs[0]["data"]["text/html"]

    assert "9 - 4 = 5" in page()
    button.click()
    assert len(find_numbers(box.value)) == 3
    assert "N2" in page()
    model.value = "zh"
    assert "another language" in page()
    model.value = "nowhere"
    assert "no model at nowhere" in page()
