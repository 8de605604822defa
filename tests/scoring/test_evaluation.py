"""Accuracies and their intervals."""

import math

import pytest

from mile_nb import (
    Formula,
)
from mile_nb.course.examples import BAKER
from mile_nb.decoders.search import Candidate
from mile_nb.scoring.comparison import paired_difference
from mile_nb.scoring.evaluation import Evaluation, wilson_interval
from mile_nb.solver import Solution


def test_the_three_accuracies_count_every_problem():
    formulas = [Formula.from_infix(text) for text in ("6*12-45", "12*6-45", "27.00009", "27.0002")]
    solutions = [Solution(BAKER, (Candidate(formula, formula.value(), 0.0),)) for formula in formulas]
    scored = Evaluation([*solutions, Solution(BAKER, error="unread")])
    assert (scored.answer_accuracy, scored.mutation_accuracy, scored.formula_accuracy) == (0.6, 0.4, 0.2)


def test_intervals_and_p_values_match_their_formulas():
    assert wilson_interval(750, 1000) == pytest.approx((0.7222, 0.7758), abs=1e-4)
    difference = paired_difference([str(i) for i in range(70)], [str(i) for i in range(10, 72)], 100)
    margin = 1.959964 * math.sqrt((14 / 102 - (8 / 102) ** 2) / 102)
    assert (difference.value, difference.low, difference.high) == pytest.approx(
        (0.08, 8 / 102 - margin, 8 / 102 + margin)
    )
    assert difference.p_value == pytest.approx(2 * (1 + 12 + 66) / 2**12)
