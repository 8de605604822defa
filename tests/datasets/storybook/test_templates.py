"""The notation that all generated problems are worded in."""

from random import Random

import pytest

from mile_nb.datasets.storybook.templates import fill, split_wordings


def texts(template, **slots):
    rng = Random(0)
    return [fill(template, slots, rng) for _ in range(400)]


@pytest.mark.parametrize(
    ("template", "possible"),
    [
        ("{n} figs", {"3 figs"}),
        ("[has|buys|] figs", {"has figs", "buys figs", " figs"}),
        ("figs\n  | {n} [red|[very|too] ripe] figs", {"figs", "3 red figs", "3 very ripe figs", "3 too ripe figs"}),
        ("<2..{n}>", {"2", "3"}),
        ("<0.5..0.6 by 0.05>", {"0.50", "0.55", "0.60"}),
        ("[50%:then|later]", {"", "then", "later"}),
    ],
)
def test_a_template_gives_all_its_wordings_and_no_others(template, possible):
    assert set(texts(template, n=3)) == possible


def test_optional_words_are_said_as_often_as_their_chance():
    assert texts("[25%:then]").count("then") == pytest.approx(100, abs=25)


def test_shared_choices_agree_and_draw_no_random_number():
    rng = Random(0)
    assert fill("[=eats|sells] {n}, [=eat|sell]", {"n": 3}, rng, shared=1) == "sells 3, sell"
    assert rng.getstate() == Random(0).getstate()


def test_the_value_of_a_slot_is_never_read_as_a_template():
    assert set(texts("[{text}|{text}]", text=r"[a|b] {c} \1")) == {r"[a|b] {c} \1"}


def test_wordings_are_split_only_outside_brackets():
    assert split_wordings("a [b|c] | d") == ["a [b|c]", "d"]


@pytest.mark.parametrize(("template", "cause"), [("[a|b", "brackets"), ("a] [b", "brackets"), ("{count}", "count")])
def test_a_faulty_template_is_refused_with_the_cause(template, cause):
    with pytest.raises(ValueError, match=cause):
        fill(template, {}, Random(0))
