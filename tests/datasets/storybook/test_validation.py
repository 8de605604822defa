"""The written validation problems are sound."""

from collections import Counter

import pytest

from mile_nb.data.characters import language as language_of
from mile_nb.data.splits import wording
from mile_nb.datasets.storybook.validation import written_problems

OPERATOR_OF_KIND = {"remainder": "mod", "round-up": "ceil", "round-down": "floor", "equations": "=="}
WITH_ANSWER = {*OPERATOR_OF_KIND, "plain", "clock", "negative", "units", "distractor"}
WITHOUT_ANSWER = {"missing-fact", "other-question", "two-questions"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_kind_has_enough_problems_and_none_is_a_twin(language):
    problems = written_problems(language, "everyday")
    counts = Counter(problem.columns["kind"] for problem in problems)
    assert set(counts) == WITH_ANSWER | WITHOUT_ANSWER
    assert min(counts.values()) >= 25
    wordings = {wording(problem) for problem in problems} - set(map(wording, written_problems(language, "valid")))
    assert len(wordings) == len(problems)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_label_fits_its_kind_and_its_equation_gives_its_answer(language):
    for problem in written_problems(language, "everyday"):
        kind = problem.columns["kind"]
        assert not problem.defect, problem.id
        assert language_of(problem.text) == language, problem.id
        assert bool(problem.key) == bool(problem.formula) == (kind in WITH_ANSWER), problem.id
        if kind in OPERATOR_OF_KIND:
            assert OPERATOR_OF_KIND[kind] in problem.formula.operators, problem.id


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_plain_validation_problem_has_the_answer_of_its_equation(language):
    problems = written_problems(language, "valid")
    assert len(problems) >= 250
    assert not [problem.id for problem in problems if problem.defect]
