"""The further benchmarks, and the extra operators that they need."""

from pathlib import Path

import pytest

from mile_nb import Config, MileError, Problem, Solver, load_dataset, register_operator
from mile_nb.data.splits import wording
from mile_nb.formulas.operators import DEFAULT_OPERATORS, OPERATORS

TINY = ["--preset", "quick", "--epochs", "1"]
DIVISORS = 'question,equation\nSplit 48 and 36 evenly.,"gcd(48,36)"\nAdd 3 and 4.,3+4\n'


@pytest.mark.parametrize(
    ("name", "usable", "tested"), [("gsm8k", 6000, 1319), ("mathqa", 3500, 2985), ("asdiv", 1400, 461)]
)
def test_enough_problems_are_usable(public_data, name, usable, tested):
    data = load_dataset(name)
    assert len(data.usable()) >= usable
    assert all(problem.formula for problem in data.usable())
    assert len(data.test) == tested
    assert not {problem.id for problem in data.test} & {problem.id for problem in (*data.train, *data.valid)}


def test_ape5k_has_no_twin_of_a_math23k_test_problem(math23k):
    data = load_dataset("ape5k")
    assert len(data.usable()) >= 3000
    forbidden = {wording(problem) for problem in math23k.test}
    assert not [problem.id for problem in (*data.train, *data.valid) if wording(problem) in forbidden]


def test_a_run_adds_the_operators_that_it_needs_and_its_model_opens_anywhere(mile):
    assert Config().operators == DEFAULT_OPERATORS
    Path("own.csv").write_text(DIVISORS)
    status, _, said = mile("train", "--data", "own.csv", *TINY, "--out", "run")
    assert (status, "added as operators" in said) == (0, True)
    del OPERATORS["gcd"]
    assert Solver.load("run").config.operators == (*DEFAULT_OPERATORS, "gcd")
    register_operator("gcd", 2, min, commutative=True)
    with pytest.raises(MileError, match="package's own gcd"):
        Solver.load("run")


def test_a_tuned_sequence_decoder_passes_over_the_problems_that_need_another_operator(mile):
    Path("own.csv").write_text(DIVISORS)
    assert mile("train", "--data", "starter", "--decoder", "lstm", *TINY, "--out", "parent")[0] == 0
    status, _, said = mile("train", "--data", "own.csv", "--from", "parent", "--epochs", "1", "--out", "run")
    assert (status, "skipped 1 problems that need gcd" in said) == (0, True)


def test_unbiased_keeps_each_story_in_one_part_and_trains_on_no_test_problem(math23k):
    data = load_dataset("unbiased")
    assert (len(data.train), len(data.valid), len(data.test)) == (2432, 197, 685)
    assert len(data.usable()) >= 2400
    stories = [{problem.columns["story"] for problem in part} for part in (data.train, data.valid, data.test)]
    assert len(set().union(*stories)) == sum(map(len, stories))
    forbidden = {wording(problem) for problem in (*math23k.test, *data.valid, *data.test)}
    assert not [problem.id for problem in data.train if wording(problem) in forbidden]


def test_problemathic_has_answers_only_and_no_twins_behind_its_distractors(public_data):
    data = load_dataset("problemathic")
    assert (len(data.valid), len(data.test)) == (150, 300)
    assert len(data.usable()) >= 850
    assert not any(problem.formula for problem in data.train)
    parts = [data.train, data.valid, data.test]
    wordings = [{wording(Problem.from_text(problem.columns["plain"])) for problem in part} for part in parts]
    wordings.append({wording(problem) for problem in load_dataset("asdiv").test})
    assert len(set().union(*wordings)) == sum(map(len, wordings))
