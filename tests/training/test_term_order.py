"""A label's terms can be put into the text's order without changing what they compute."""

import pytest

from mile_nb import Problem
from mile_nb.data.splits import Dataset
from mile_nb.datasets.storybook.reuse import reuse_dataset
from mile_nb.interfaces import Actions
from mile_nb.training.examples import training_problems
from mile_nb.training.term_order import in_text_order


def written(problem):
    return " ".join(map(str, problem.formula.terms))


@pytest.mark.parametrize(
    "text",
    [
        "Ada has 3 bags of 5.5 kg. Ben has 9 and 8 kg. How much more?",
        "甲有3袋，每袋5.5千克。乙有9千克和8千克。多多少？",
    ],
)
def test_terms_follow_the_sentences(text):
    problem = Problem.from_text(text, "(9+8)-3*5.5")
    assert written(in_text_order(problem)) == "(*, N0, N1) (+, N2, N3) (-, M1, M0)"


@pytest.mark.parametrize(
    ("middle", "third_term"),
    [("Cleo has both. Dev has 7 and 6.", "(+, M0, M1)"), ("Dev has 7 and 6. Cleo has both.", "(+, N4, N5)")],
)
def test_a_bare_term_takes_the_sentence_without_numbers(middle, third_term):
    text = f"Ada has 3 bags of 5. Ben has 9 less 4. {middle} How many more has Cleo?"
    problem = Problem.from_text(text, "(3*5+(9-4))-(7+6)")
    assert str(in_text_order(problem).formula.terms[2]) == third_term


def test_the_formula_stays_the_same_written_out():
    problems = reuse_dataset(60, 1, 1).train
    ordered = [in_text_order(problem) for problem in problems]
    assert [each.formula.to_prefix() for each in ordered] == [each.formula.to_prefix() for each in problems]
    assert list(map(written, ordered)) != list(map(written, problems))
    assert [in_text_order(problem) for problem in ordered] == ordered


def test_only_a_config_that_asks_for_it_trains_in_the_texts_order():
    problem = Problem.from_text("Ada has 3 bags of 5. Ben has 9 and 8. How many more?", "(9+8)-3*5")
    data = Dataset("one", [problem], [], [])
    assert training_problems(data, Actions(), limit=None, term_order="label") == [problem]
    assert training_problems(data, Actions(), limit=None, term_order="text") == [in_text_order(problem)] != [problem]
