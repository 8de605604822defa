from random import Random

import pytest

from mile_nb import load_dataset
from mile_nb.course.examples import BAKER, CLUB
from mile_nb.data.problems import constants_in
from mile_nb.data.splits import wording
from mile_nb.datasets.synthetic.everyday import everyday
from mile_nb.datasets.synthetic.scenes import invent
from mile_nb.datasets.synthetic.variations import in_present, vary
from mile_nb.encoders.cues import echoes
from mile_nb.student.significance import used_numbers


def test_invented_problems_are_sound_and_often_have_spare_numbers():
    problems = invent(1500, Random(0))
    assert all(
        not p.defect and p.answer > 0 and p.answer.denominator == 1 and not constants_in(p.formula) for p in problems
    )
    assert 0.3 < sum(not all(used_numbers(problem.formula)) for problem in problems) / 1500 < 0.8
    assert problems == invent(1500, Random(0))


def test_everyday_problems_need_only_small_constants():
    problems = everyday(600, Random(0))
    assert not any(problem.defect for problem in problems)
    assert set().union(*(constants_in(problem.formula) for problem in problems)) == {1, 2, 3, 4, 12}


@pytest.mark.parametrize("problem", [BAKER, CLUB], ids=["baker", "club"])
def test_a_variation_keeps_the_formula(problem):
    varied = [vary(problem, copy, Random(copy)) for copy in range(40)]
    assert {each.formula.to_infix() for each in varied} == {problem.formula.to_infix()}
    assert {len(each.numbers) for each in varied} >= {3, 4} and len({each.text for each in varied}) > 25


def test_the_present_tense_keeps_the_formula():
    past = invent(200, Random(0))
    present = [in_present(problem) for problem in past]
    assert [problem.formula for problem in present] == [problem.formula for problem in past]
    assert not any(" sold " in problem.text for problem in present) and any(
        " sells " in problem.text for problem in present
    )


def test_echoes_by_hand():
    assert echoes(("one", "plum", "figs", ".", "how", "plums", "if", "figs", "?")) == [1, 2, 1, 0, 3, 4, 1, 1, 0]


@pytest.mark.parametrize(("name", "size"), [("mawps-cv", 1920), ("asdiv-a", 1217)])
def test_the_given_folds(public_data, name, size):
    data = load_dataset(name, 3)
    assert len({problem.id for part in (data.train, data.valid, data.test) for problem in part}) == size
    assert len(data.skipped()) < 0.02 * size and all("-3-" in problem.id for problem in data.test)


def test_svamp_is_only_ever_a_test(public_data):
    data = load_dataset("english")
    assert len(data.test) == 1000 and all(problem.answer is not None for problem in data.test)
    assert not any("chal" in problem.id for problem in (*data.train, *data.valid))
    assert not {problem.text for problem in data.test} & {problem.text for problem in data.train}
    real = [problem for problem in data.valid if "varied" not in problem.id]
    assert not set(map(wording, real)) & {wording(p) for p in data.train if "varied" not in p.id}
