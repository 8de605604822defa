"""The search finds formulas that give an answer, within its budget."""

from fractions import Fraction
from random import Random

import pytest

from mile_nb import Formula, Problem
from mile_nb.datasets.storybook.starter import generate
from mile_nb.scoring.marking import is_right
from mile_nb.training.answers import search
from mile_nb.training.answers.labels import choose, first_labels, function_of, price
from mile_nb.training.answers.search import formulas_for
from mile_nb.training.answers.shapes import Shapes, shapes_of

BAKER = Problem.from_text("A baker bakes 6 trays of 12 rolls and sells 45. How many are left?", answer="27")


def over(problem, text):
    return Formula.from_infix(text, [number.value for number in problem.numbers])


def test_the_shapes_are_as_many_as_the_known_counts_of_different_expressions():
    assert [shapes_of(blanks).count for blanks in range(1, 6)] == [1, 6, 68, 1170, 27142]


def test_what_is_found_gives_the_answer_cheapest_first_and_each_function_once():
    problems = [problem for problem in generate("en", "train", 80) if len(problem.formula.to_prefix()) <= 7]
    has_gold = 0
    for problem in problems:
        found = formulas_for(problem)
        prices = [price(formula, problem.answer) for formula in found]
        functions = [function_of(formula) for formula in found]
        assert all(is_right(problem, formula.value()) for formula in found)
        assert prices == sorted(prices)
        assert len(set(functions)) == len(found) <= search.MOST_FOUND * search.MOST_OPERANDS
        has_gold += function_of(problem.formula) in functions
    assert has_gold >= 0.9 * len(problems)


@pytest.mark.parametrize(
    ("text", "key", "cheapest"),
    [
        ("Share 10 pies among 3 children.", "3.33", "10 / 3"),
        ("Of 37 pupils, 11 are ill. What share?", "29.7%", "11 / 37"),
        ("It is 4 degrees, and falls by 11.", "-7", "4 - 11"),
        ("It is -4 degrees, and rises by 11.", "7", "(-4) + 11"),
        ("Ada has 17 pens and loses 17.", "0", "17 - 17"),
        ("Ada has 17 pens. How many has she?", "17", "17"),
        ("A coat of 85 dollars is 30% off.", "59.5", "85 * (1 - 0.3)"),
        ("From 13 km at 7 o'clock to 97 km at 11 o'clock.", "21", "(97 - 13) / (11 - 7)"),
    ],
)
def test_keys_are_read_as_a_teacher_writes_them(text, key, cheapest):
    problem = Problem.from_text(text, answer=key)
    assert function_of(formulas_for(problem)[0]) == function_of(over(problem, cheapest))


def test_no_step_is_negative_where_the_answer_is_positive():
    problem = Problem.from_text("From 13 km at 7 o'clock to 97 km at 11 o'clock.", answer="21")
    assert all(min(formula.values) >= 0 for formula in formulas_for(problem))


@pytest.mark.parametrize("answer", ["123456789.123", "1" + "0" * 200])
def test_an_answer_out_of_reach_has_no_formula(answer):
    assert formulas_for(Problem.from_text("Ada has 3 pens and 4 caps.", answer=answer)) == []


def test_only_the_given_operators_and_constants_are_used():
    problem = Problem.from_text("How many minutes are 7 hours?", answer="420")
    assert formulas_for(problem, constants=[Fraction(60)])[0].to_infix() == "7 * 60"
    assert formulas_for(problem, constants=[Fraction(60)], operators=("+", "-")) == []


@pytest.mark.parametrize("count", [20, 40])
def test_a_text_with_many_numbers_stays_within_the_budget(count, monkeypatch):
    computed = []
    values = Shapes.values

    def counting(shapes, operands):
        computed.append(shapes.count * operands.shape[1])
        return values(shapes, operands)

    monkeypatch.setattr(Shapes, "values", counting)
    numbers = Random(0).sample(range(101, 999), count)
    text = "The boxes hold " + " and ".join(f"{number} pens" for number in numbers) + "."
    problem = Problem.from_text(text, answer=numbers[3] * numbers[-1])
    assert formulas_for(problem)[0].to_infix() == f"{numbers[3]} * {numbers[-1]}"
    assert max(computed) <= search.BUDGET
    assert len(computed) <= 2 * search.MOST_OPERANDS


def test_the_price_cannot_part_a_lucky_formula_from_its_rival_but_a_model_can():
    right = over(BAKER, "6*12-45")
    lucky = over(BAKER, "45-12-6")
    assert not choose({right: 0.0, lucky: 0.0}, BAKER.answer).is_sure
    label = choose({lucky: -5.0, right: -1.0}, BAKER.answer)
    assert label.formula == right
    assert label.is_sure


def test_ways_to_write_one_function_pool_their_weight():
    beliefs = {over(BAKER, "45-12-6"): -1.0, over(BAKER, "6*12-45"): -1.2, over(BAKER, "12*6-45"): -1.3}
    assert choose(beliefs, BAKER.answer).formula == over(BAKER, "6*12-45")


def test_a_function_that_fits_other_problems_wins_over_a_lucky_one():
    others = [Problem.from_text(f"{trays} trays of 11 rolls, 40 sold", answer=trays * 11 - 40) for trays in (7, 9, 13)]
    problems = [BAKER, *others]
    searched = [formulas_for(problem) for problem in problems]
    assert not first_labels(searched[:1], [BAKER.answer])[0].is_sure
    label, *_, nothing = first_labels([*searched, []], [*(problem.answer for problem in problems), None])
    assert (label.formula, label.is_sure, nothing) == (over(BAKER, "6*12-45"), True, None)
