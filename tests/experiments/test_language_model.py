"""A language model's replies are read fairly, and its prompt is chosen without the test problems."""

from dataclasses import replace
from fractions import Fraction

import pytest

from mile_nb import MileError
from mile_nb.experiments import language_model
from mile_nb.experiments.language_model import PROMPTS, answer_in, load_replier, measure


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("6 * 12 = 72. The answer is $1,250.50. Now 3 more", "1250.5"),
        ("The answer is 72 - 45 = 27.", "27"),
        ("So 9-4 leaves -5", "-5"),
        ("It is 9-4", "4"),
    ],
)
def test_the_answer_is_the_stated_number_or_else_the_last(reply, answer):
    assert answer_in(reply) == Fraction(answer)
    assert answer_in("I do not know.") is None


def test_the_prompt_that_is_best_on_validation_is_the_only_one_that_meets_the_test(few, monkeypatch):
    answers = {problem.text: problem.answer for problem in (*few.valid, *few.test)}
    asked = []

    def needs_examples(chats):
        asked.extend(chats)
        return [str(float(answers[chat[-1]["content"]])) if len(chat) > 1 else "no idea" for chat in chats]

    monkeypatch.setattr(language_model, "load_replier", lambda name: (needs_examples, None))
    found = measure("any", {"few": replace(few, test=few.test[:9])}, size=9)["sets"]["few"]
    assert found["prompt"] == "three worked examples"
    assert len(asked) == 3 * len(PROMPTS) + 9
    assert len(found["language model"]["right"]) == found["solver"]["total"] == 9


def test_a_real_model_replies_to_each_chat_of_a_batch():
    try:
        replier, _ = load_replier("HuggingFaceTB/SmolLM2-135M-Instruct")
    except MileError:
        pytest.skip("needs a model that cannot be downloaded here")
    chats = [
        PROMPTS["three worked examples"](text)
        for text in ("What is 2 + 2?", "Ada has 3 plums and buys 4. How many now?")
    ]
    assert [answer_in(reply) is not None for reply in replier(chats)] == [True, True]
