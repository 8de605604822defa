"""Problems from scenes and everyday templates are sound, and come out the same from the same seed."""

from random import Random

import pytest

from mile_nb.data.problems import constants_in
from mile_nb.datasets.synthetic.everyday import everyday
from mile_nb.datasets.synthetic.scenes import invent
from mile_nb.student.significance import used_numbers


@pytest.fixture(scope="module")
def invented():
    return invent(1500, Random(0))


def test_invented_problems_have_positive_whole_answers_and_need_no_constants(invented):
    for problem in invented:
        assert not problem.defect
        assert problem.answer > 0
        assert problem.answer.denominator == 1
        assert not constants_in(problem.formula)


def test_invented_problems_often_have_spare_numbers(invented):
    with_spares = [problem for problem in invented if not all(used_numbers(problem.formula))]
    assert 0.3 < len(with_spares) / len(invented) < 0.8


def test_the_same_seed_invents_the_same_problems(invented):
    assert invent(1500, Random(0)) == invented


def test_everyday_problems_need_only_small_constants():
    constants = set()
    for problem in everyday(600, Random(0)):
        assert not problem.defect
        constants.update(constants_in(problem.formula))
    assert constants == {1, 2, 3, 4, 12}
