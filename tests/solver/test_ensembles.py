"""An ensemble votes by answer, and solves, saves and loads like any solver."""

import math
import shutil
from fractions import Fraction

import pytest
from helpers import BAKER, tiny

from mile_nb import Formula, MileError, Solution, Solver, ensemble, evaluate, train
from mile_nb.decoders.search import Candidate
from mile_nb.ranking.ranker import join_members, rank


def reply(*guesses):
    """A member's candidates from (answer, probability, decoder) triples."""
    candidates = [
        Candidate(Formula.from_infix(str(answer)), Fraction(answer), math.log(probability), decoder)
        for answer, probability, decoder in guesses
    ]
    return candidates


def pooled_from(*by_member):
    (ranked,) = rank([(BAKER, join_members(by_member))], "pool")
    return Solution(BAKER, tuple(ranked))


def test_the_answer_with_the_highest_mean_probability_wins():
    pooled = pooled_from(reply((1, 0.6, 0), (2, 0.4, 0)), reply((3, 0.55, 0), (2, 0.45, 0)))
    assert pooled.answer == 2
    assert pooled.probability == pytest.approx(0.425)


def test_a_member_with_two_decoders_has_one_vote():
    assert pooled_from(reply((1, 0.6, 0), (1, 0.6, 1)), reply((2, 0.7, 0))).answer == 2


@pytest.fixture(scope="module")
def mixed(trained, few):
    tree = train(tiny("gru", "tree", decoders=2), data=few, progress=False)
    return ensemble([tree, trained, "en"])


def test_different_decoders_solve_together_and_survive_a_save(mixed, few, tmp_path):
    before = evaluate(mixed, few.test)
    assert before.answer_accuracy > 0.6
    mixed.save(tmp_path / "saved")
    loaded = Solver.load(tmp_path / "saved")
    after = evaluate(loaded, few.test)
    assert [each.to_dict() for each in after.solutions] == [each.to_dict() for each in before.solutions]
    assert few.train[0] in loaded.trained_on
    assert "END" in str(loaded.solve(BAKER.text).explain())
    assert loaded.solve("no digits").error


def test_the_command_line_takes_an_ensemble_and_names_what_it_cannot_do(mixed, mile):
    mixed.save("saved")
    status, printed, _ = mile("solve", BAKER.text, "--model", "saved")
    assert (status, "= 27" in printed) == (0, True)
    status, _, said = mile("train", "--data", "starter", "--from", "saved")
    assert (status, "is an ensemble" in said) == (2, True)
    shutil.rmtree("saved/member-1")
    status, _, said = mile("solve", BAKER.text, "--model", "saved")
    assert (status, "member-1" in said) == (2, True)


@pytest.mark.parametrize("given", [[], "en", [3]])
def test_what_is_no_list_of_solvers_is_refused(given):
    with pytest.raises(MileError):
        ensemble(given)
