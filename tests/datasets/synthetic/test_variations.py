"""A problem that is reworded keeps its formula."""

from random import Random

import pytest

from mile_nb.course.examples import BAKER, CLUB
from mile_nb.datasets.synthetic.scenes import invent
from mile_nb.datasets.synthetic.variations import in_present, vary


@pytest.mark.parametrize("problem", [BAKER, CLUB], ids=["baker", "club"])
def test_variations_differ_in_their_texts_and_keep_the_formula(problem):
    varied = [vary(problem, copy, Random(copy)) for copy in range(40)]
    assert {each.formula.to_infix() for each in varied} == {problem.formula.to_infix()}
    assert {len(each.numbers) for each in varied} >= {3, 4}
    assert len({each.text for each in varied}) > 25


def test_the_present_tense_changes_the_verbs_and_keeps_the_formula():
    past = invent(200, Random(0))
    present = [in_present(problem) for problem in past]
    assert [problem.formula for problem in present] == [problem.formula for problem in past]
    assert not any(" sold " in problem.text for problem in present)
    assert any(" sells " in problem.text for problem in present)
