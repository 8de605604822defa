"""The vote, and what is reported about it."""

import math

import pytest

from mile_nb import Formula
from mile_nb.course.examples import BAKER
from mile_nb.decoders.search import Candidate
from mile_nb.ranking.voting import vote
from mile_nb.scoring.evaluation import Evaluation
from mile_nb.scoring.student_reports import decoder_report
from mile_nb.solution import Solution


def candidate(text, probability, decoder):
    formula = Formula.from_infix(text)
    return Candidate(formula, formula.value(), log_probability=math.log(probability), decoder=decoder)


BEAMS = [
    candidate("45-12", 0.5, decoder=0),
    candidate("6*12-45", 0.4, decoder=0),
    candidate("12*6-45", 0.45, decoder=1),
    candidate("6*12-45", 0.3, decoder=1),
]


def test_the_papers_vote_takes_the_likeliest_formula():
    assert vote(BEAMS)[0].value == 33


def test_pooling_takes_the_likeliest_formula_of_the_likeliest_answer():
    assert vote(BEAMS, "pool")[0] == BEAMS[2]


def test_confidence_is_the_decoders_mean_probability_for_the_answer():
    solution = Solution(BAKER, tuple(vote(BEAMS)))
    assert solution.confidence == pytest.approx(0.25)


def test_the_report_scores_each_decoder_and_each_vote():
    solution = Solution(BAKER, tuple(vote(BEAMS)))
    assert decoder_report(Evaluation([solution]), 2) == {
        "decoder_accuracy": [0, 1],
        "vote_right": {"best": [], "pool": ["baker"]},
        "right_formulas_among_winners": 1,
        "right_formulas_in_beams": 2,
    }


def test_two_small_answers_are_not_pooled():
    small = [candidate("1/20000", 0.3, 0), candidate("1/30000", 0.3, 0), candidate("5", 0.4, 0)]
    assert vote(small, "pool")[0].value == 5
