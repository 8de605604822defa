"""Distractors and gaps do what they say, and the wide mixes keep their held-out problems out."""

from random import Random

import pytest

from mile_nb import Problem, load_dataset
from mile_nb.data.splits import wording
from mile_nb.datasets.mixes import parts
from mile_nb.datasets.mixes.distractors import about_own_things, borrowing_from, clauses_of, distracted
from mile_nb.datasets.mixes.variations import reordered, with_a_gap
from mile_nb.datasets.retelling import retold
from mile_nb.datasets.storybook.starter import generate
from mile_nb.formulas.operators import NO_ANSWER
from mile_nb.ranking.signs import unused_numbers

PLUMS = Problem.from_text("Ada has 15 plums. She eats 4 plums. How many plums does Ada have now?", "15-4")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("kind", ["borrowed", "own"])
def test_a_distractor_adds_unused_numbers_and_keeps_the_question_and_the_answer(language, kind):
    problems = generate(language, "train", 90)
    distractor = borrowing_from(problems) if kind == "borrowed" else about_own_things
    rng = Random(0)
    pairs = [(problem, distracted(problem, [distractor], rng)) for problem in problems]
    changed = [(problem, copy) for problem, copy in pairs if copy is not problem]
    assert len(changed) > 45
    for problem, copy in changed:
        added = len(copy.numbers) - len(problem.numbers)
        assert copy.answer == problem.answer and added > 0, copy.text
        assert clauses_of(copy.text)[-1] == clauses_of(problem.text)[-1]
        unused = [len(unused_numbers(each.formula, each.numbers)) for each in (problem, copy)]
        assert unused[1] == unused[0] + added, copy.text


def test_a_problem_about_money_gets_no_further_price():
    problem = Problem.from_text("Ada bought 15 plums. Each cost 4 dollars. What did she pay?", "15*4")
    rng = Random(0)
    assert not any("$" in distracted(problem, [about_own_things], rng).text for _ in range(100))


def test_a_reordered_problem_points_at_its_numbers_in_their_new_places():
    copies = [reordered(PLUMS, Random(seed)) for seed in range(8)]
    assert {copy.answer for copy in copies} == {11}
    assert {copy.numbers[0].value for copy in copies} == {4, 15}


def test_a_formula_is_not_given_to_a_text_that_lacks_its_numbers():
    assert retold("Ada has 15 plums and eats 5.", PLUMS.formula) is None


def test_a_gap_hides_a_needed_number():
    for seed in range(8):
        copy = with_a_gap(PLUMS, Random(seed))
        assert copy.formula.operators == {NO_ANSWER} and len(copy.numbers) == 1


def test_a_sum_that_would_still_make_sense_keeps_its_clauses():
    problem = Problem.from_text("Ada has 15 plums. Ben has 4 plums. Gus has 7 plums. How many in all?", "15+4+7")
    copies = list(filter(None, (with_a_gap(problem, Random(seed)) for seed in range(20))))
    assert copies and all(len(clauses_of(copy.text)) == 4 for copy in copies)


def test_a_system_is_learned_only_where_both_values_are_asked_for():
    story = "Two numbers add up to 50, and differ by 12. "
    both, one = [Problem.from_text(story + end, "x+y=50; x-y=12") for end in ("Find the numbers.", "Find the smaller.")]
    assert parts.true_algebra([both, one]) == [both]


@pytest.mark.parametrize(
    ("name", "others"), [("english-wide", ["asdiv", "problemathic"]), ("chinese-wide", ["unbiased"])]
)
def test_a_wide_mix_has_every_operator_and_no_twin_of_a_problem_that_it_is_scored_on(
    public_data, monkeypatch, name, others
):
    tell = parts.tell
    monkeypatch.setattr(parts, "tell", lambda questions, count, rng: tell(questions, 1500, rng))
    data = load_dataset(name)
    held_out = [*data.valid, *data.test]
    for other in others:
        held_out += load_dataset(other).test
    held_out += [Problem.from_text(each.columns["plain"]) for each in held_out if "plain" in each.columns]
    assert len(data.train) > 20_000
    assert {symbol for problem in data.train for symbol in problem.formula.operators} == set(parts.WIDE_OPERATORS)
    assert not {wording(problem) for problem in data.train} & {wording(problem) for problem in held_out}
