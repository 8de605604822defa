"""The verifier learns from beams, keeps their total probability, and is stored with its model."""

import math
from dataclasses import replace

import pytest
import torch
from helpers import tiny

from mile_nb import Config, Problem, Solver, evaluate, load_dataset, train
from mile_nb.decoders.search import Candidate
from mile_nb.ranking.fitting import cross_fit
from mile_nb.ranking.ranker import rank
from mile_nb.ranking.verifier import Verifier, fit_expectations, fit_weights


def beam(text, *equations):
    """A problem whose label is the last equation, and a beam that ranks the equations as they are given."""
    candidates = []
    for place, equation in enumerate(equations):
        formula = Problem.from_text(text, equation).formula
        candidates.append(Candidate(formula, formula.value(), math.log(0.3) - 0.2 * place))
    return Problem.from_text(text, equations[-1]), candidates


def taking_away(whole, part):
    return beam(f"Ada has {whole} rolls and sells {part}. How many are left?", f"{part}-{whole}", f"{whole}-{part}")


def marks(beams):
    return [[each.value == problem.answer for each in candidates] for problem, candidates in beams]


def ranked_by(verifier, problem, candidates):
    return rank([(problem, candidates)], "best", verifier)[0]


def test_before_it_is_fitted_it_only_pools_equal_answers():
    problem, candidates = beam("Ada has 9 and 4.", "9-4", "9+4", "4+9")
    ranked = ranked_by(Verifier(), problem, candidates)
    assert [each.value for each in ranked] == [13, 13, 5]
    assert ranked[-1].log_probability == pytest.approx(candidates[0].log_probability)


def test_it_learns_to_refuse_a_negative_answer_and_keeps_the_beams_total():
    verifier = Verifier()
    hopeless = (taking_away(9, 4)[0], taking_away(9, 4)[1][:1])
    beams = [hopeless, *[taking_away(20 + count, 3 + count) for count in range(10)]]
    fit_weights(verifier, beams, marks(beams))
    problem, candidates = taking_away(72, 45)
    ranked = ranked_by(verifier, problem, candidates)
    assert [each.value for each in ranked] == [27, -27]
    totals = [sum(math.exp(each.log_probability) for each in found) for found in (ranked, candidates)]
    assert totals[0] == pytest.approx(totals[1])


def test_it_learns_what_a_question_expects():
    def both_questions(small, large):
        story = f"Ada has {small} rolls and Ben has {large}."
        down, up = f"{small}/{large}", f"{large}/{small}"
        return [beam(f"{story} What fraction is hers?", up, down), beam(f"{story} How many times hers?", down, up)]

    beams = [each for count in range(3, 23) for each in both_questions(count, 4 * count)]
    verifier = Verifier()
    fit_expectations(verifier, [problem for problem, _ in beams])
    fit_weights(verifier, beams, marks(beams))
    assert [ranked_by(verifier, *each)[0].value for each in both_questions(50, 250)] == [pytest.approx(0.2), 5]


def test_nothing_to_learn_from_leaves_it_as_it_was():
    verifier = Verifier()
    unlabelled = Problem.from_text("Ada has 9 and 4.")
    fit_expectations(verifier, [unlabelled])
    beams = [(unlabelled, taking_away(9, 4)[1]), (unlabelled, [])]
    fit_weights(verifier, beams, marks(beams))
    torch.testing.assert_close(verifier.state_dict(), Verifier().state_dict())


def test_a_beams_own_answer_has_no_part_in_its_validation_ranking():
    problem, candidates = taking_away(72, 45)
    beams = [(problem, candidates), *[(problem, [])] * 4]
    verifier = Verifier()
    held_out = cross_fit(verifier, beams, marks(beams))
    assert held_out[0][0].value == -27
    assert ranked_by(verifier, problem, candidates)[0].value == 27


def test_a_stray_number_goes_to_the_back_also_after_the_verifier():
    problem, (favourite, other) = taking_away(72, 45)
    ranked = ranked_by(Verifier(), problem, [replace(favourite, uses_stray_number=True), other])
    assert [each.value for each in ranked] == [27, -27]


@pytest.mark.parametrize("decoder", ["mile", "tree"])
def test_a_run_fits_it_saves_it_and_hands_it_on_to_fine_tuning(decoder, tmp_path):
    whole = load_dataset("starter")
    data = replace(whole, train=whole.train[:300], valid=whole.valid[:60], test=whole.test[:20])
    config = tiny(decoder=decoder, verify=True, reading=True, epochs=3, batch_size=16, learning_rate=0.02, beam=10)
    solver = train(config, tmp_path / "run", data=data, progress=False)
    loaded = Solver.load(tmp_path / "run")
    assert loaded.network.verifier.weights[1:].any()
    assert loaded.solve(data.test) == solver.solve(data.test)
    assert loaded.solve(data.test[0]).explain()._repr_html_()

    without = evaluate(loaded.without_verifier(), data.valid).answer_accuracy
    assert evaluate(loaded, data.valid).answer_accuracy > without

    few = replace(data, train=data.train[:16], valid=data.valid[:5])
    tuned = train(Config("starter", start_from=tmp_path / "run", epochs=1), data=few, progress=False)
    torch.testing.assert_close(tuned.network.verifier.state_dict(), loaded.network.verifier.state_dict())


def test_the_best_preset_gives_every_decoder_the_verifier_and_leaves_the_others_alone():
    assert Config("math23k", preset="best").reading
    assert Config("math23k", decoder="tree", preset="best").verify
    for preset in ("quick", "laptop", "paper"):
        config = Config("math23k", preset=preset)
        assert (config.reading, config.verify, config.term_order) == (False, False, "label")
