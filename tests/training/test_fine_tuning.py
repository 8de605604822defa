"""A trained model learns more, and forgets nothing on the way."""

import shutil
from dataclasses import replace
from fractions import Fraction

import pytest
import torch
from helpers import DECODERS, INPUTS, tiny

from mile_nb import Config, MileError, Problem, Solver, ensemble, evaluate, train
from mile_nb.course.examples import BAKER, gold_of
from mile_nb.data.batches import collate, prepare
from mile_nb.encoders.recurrent import RecurrentEncoder
from mile_nb.formulas.operators import DEFAULT_OPERATORS, use_extra_operators
from mile_nb.model.building import ENCODERS
from mile_nb.ranking.calibration import Calibration, fit_calibration
from mile_nb.scoring.results import read_result
from mile_nb.training.runs import starting_solver
from mile_nb.training.tuning.extension import extend
from mile_nb.training.tuning.rehearsal import stories_to_rehearse
from mile_nb.training.tuning.verdict import Heritage

CLASS = INPUTS / "class_excel.csv"
POEM = "Write me a poem about 3 cats and 4 dogs"


def test_a_shipped_model_learns_a_file(mile):
    assert mile("train", "--data", CLASS, "--from", "en", "--out", "tuned")[0] == 0
    tuned, shipped = Solver.load("tuned"), Solver.load("en")
    assert "zoë" in tuned.vocabulary.ids and "zoë" not in shipped.vocabulary.ids
    assert tuned.calibration == shipped.calibration and tuned.solve(POEM).guess
    assert tuned.solve("A train runs for 7 hours. How many minutes is that?").answer == 420
    assert tuned.solve(BAKER.text).answer == 27


@pytest.mark.parametrize("decoder", DECODERS)
def test_new_words_and_constants_leave_the_old_preferences_alone(decoder, few):
    parent = train(tiny(decoder=decoder, cues=("echo",)), data=few, progress=False)
    novel = Problem.from_text("Quokkas nap for 3 hours.", "3*60")
    child = extend(parent, replace(parent.config, min_count=1), [novel], [Fraction(60)])

    def number_odds(solver):
        network, first = solver.network.eval(), solver.network.decoder.actions.first_number
        batch = collate([prepare(novel, solver.vocabulary)])
        log_probs = network.decoder(
            network.encoder(batch), gold_of(network.decoder, [Problem.from_text(novel.text, "3*2")])
        )
        return log_probs[0, 1, first] - log_probs[0, 1, solver.network.decoder.actions.first_operand]

    assert "quokkas" in child.vocabulary.ids
    torch.testing.assert_close(number_odds(child), number_odds(parent))


class PlainEmbedding(torch.nn.Embedding):
    def forward(self, batch):
        return super().forward(batch.tokens)


def test_a_readers_own_table_of_words_grows_without_a_method_for_it(few, monkeypatch):
    def build(config, vocabulary):
        return RecurrentEncoder(PlainEmbedding(len(vocabulary.entries), 8), 8, 12)

    monkeypatch.setitem(ENCODERS, "mine", build)
    parent = train(tiny("mine"), data=few, progress=False)
    child = extend(parent, replace(parent.config, min_count=1), [Problem.from_text("3 quokkas", "3")], [])
    old = parent.network.encoder.embedding.weight
    new = child.network.encoder.embedding.weight
    assert len(new) == len(old) + 1 and torch.equal(new[:-1], old)


def test_a_fine_tuned_bert_is_tuned_again_from_its_own_copy(tiny_bert, few, tmp_path):
    source = shutil.copytree(tiny_bert, tmp_path / "source")
    parent = train(tiny("bert", pretrained=source, frozen=False), tmp_path / "parent", data=few, progress=False)
    shutil.rmtree(source)
    config = tiny(start_from=tmp_path / "parent", pretrained_rate=0)
    train(config, tmp_path / "child", data=few, progress=False)
    shutil.rmtree(tmp_path / "parent")
    child = Solver.load(tmp_path / "child")
    torch.testing.assert_close(child.network.encoder.bert.state_dict(), parent.network.encoder.bert.state_dict())


def test_the_starting_weights_are_kept_when_no_epoch_beats_them(trained, few, tmp_path, capsys):
    config = Config(start_from=trained, epochs=2, learning_rate=0.5)
    tuned = train(config, tmp_path / "tuned", data=few, progress=False)
    assert [point["epoch"] for point in tuned.history] == [0, 1, 2]
    assert "so they are kept" in capsys.readouterr().err
    answers = [[each.answer for each in Solver.load(model).solve(few.test)] for model in (trained, tmp_path / "tuned")]
    assert answers[0] == answers[1]


def test_an_interrupted_fine_tuning_still_has_its_epoch_0(trained, few, tmp_path):
    config = Config(start_from=trained, epochs=2)
    with pytest.raises(ZeroDivisionError):
        train(config, tmp_path, data=few, progress=False, callbacks=[lambda event: 1 / 0])
    resumed = train(config, tmp_path, data=few, progress=False)
    unbroken = train(config, data=few, progress=False)
    assert [point["loss"] for point in resumed.history] == [point["loss"] for point in unbroken.history]


def test_many_new_constants_change_no_answer_before_training(few):
    parent = Solver.load("en")
    child = extend(parent, parent.config, few.train, [Fraction(value) for value in range(500, 532)])
    answers = [[each.answer for each in solver.solve(few.train, beam=1)] for solver in (parent, child)]
    assert answers[0] == answers[1]


def test_what_is_not_given_is_inherited(few, tmp_path):
    settings = {"beam": 3, "mutation": "regroup", "vote": "pool", "smoothing": 0.2, "dropout": 0.05, "verify": True}
    train(tiny(learning_rate=0.1, **settings), tmp_path, data=few, progress=False)
    tuned, _ = starting_solver(Config(start_from=tmp_path), few, progress=False)
    assert {name: getattr(tuned.config, name) for name in settings} == settings
    assert (tuned.config.epochs, tuned.config.learning_rate) == (20, pytest.approx(3e-4))
    given = {"beam": 5, "mutation": "sample", "verify": False}  # which are the preset's values too
    tuned, _ = starting_solver(Config(start_from=tmp_path, **given), few, progress=False)
    assert {name: getattr(tuned.config, name) for name in given} == given and tuned.verifier is None


def test_a_shipped_model_keeps_its_beam_and_its_mutation(mile):
    assert mile("train", "--data", CLASS, "--from", "en", "--epochs", 1, "--out", "tuned")[0] == 0
    config = Solver.load("tuned").config
    assert (config.beam, config.mutation) == (10, "none")


def test_the_preset_best_brings_its_improvements(trained, few):
    tuned, _ = starting_solver(Config(start_from=trained, preset="best"), few, progress=False)
    assert (tuned.config.beam, tuned.config.mutation, tuned.config.reading) == (10, "none", False) and tuned.verifier


@pytest.mark.parametrize("setting", [{"encoder_size": 64}, {"decoder": "tree"}, {"decoders": 2}], ids=str)
def test_another_architecture_is_refused(setting, trained, few):
    with pytest.raises(MileError, match=f"keeps its {next(iter(setting))}"):
        train(Config(start_from=trained, **setting), data=few)


@pytest.mark.parametrize("decoder", ["mile", "tree"])
def test_a_file_may_bring_new_operators(decoder, few, tmp_path):
    train(tiny(decoder=decoder), tmp_path, data=few, progress=False)
    use_extra_operators(["max"])
    rows = [Problem.from_text(f"Which is more, {count} or 70?", f"max({count},70)") for count in range(61, 69)]
    data = replace(few, train=rows, valid=[], test=[])
    tuned = train(Config(start_from=tmp_path, learning_rate=0.02, epochs=30), data=data, progress=False)
    assert tuned.config.operators == (*DEFAULT_OPERATORS, "max")
    assert "max" in tuned.solve(rows[0], beam=1).formula.operators


def test_an_operator_that_a_trained_decoder_has_no_room_for_is_refused(few, tmp_path):
    train(tiny(decoder="lstm"), tmp_path, data=few, progress=False)
    with pytest.raises(MileError, match="no room for max"):
        train(Config(start_from=tmp_path, operators=[*DEFAULT_OPERATORS, "max"]), data=few)


def test_a_run_rehearses_and_gives_its_verdict_also_after_a_break(few, tmp_path, capsys):
    data = replace(few, train=few.train[:20], valid=[], test=few.test[:12])
    config = Config(start_from="en", epochs=2)
    with pytest.raises(ZeroDivisionError):
        train(config, tmp_path, data=data, progress=False, callbacks=[lambda event: 1 / 0])
    heritage = Heritage.load(tmp_path / "origin" / "heritage.json")
    assert 60 < len(heritage.stories) <= 80
    tuned = train(config, tmp_path, data=data, progress=False)
    assert all(story in tuned.trained_on for story in heritage.stories)
    record = read_result(tmp_path / "result.json")["against_parent"]
    assert record["test"]["parent"] == sum(evaluate(Solver.load("en"), data.test).correct)
    assert record["test"]["tuned"] == sum(evaluate(tuned, data.test).correct)
    assert record["own kinds"]["tuned"] == sum(evaluate(tuned, heritage.own_kinds).correct)
    assert record["own kinds"]["difference"]["value"] > -0.03
    said = capsys.readouterr().err
    assert "too few problems to tell" in said and "everyday problems: from" in said


def test_a_rehearsed_formula_is_the_parents_own_even_for_bare_arithmetic(monkeypatch):
    story = Problem.from_text("What is 24 times 6?", "24*6")
    monkeypatch.setattr("mile_nb.training.tuning.rehearsal.tell", lambda questions, count, rng: [story] * count)
    parent = Solver.load("en")
    (rehearsed,) = stories_to_rehearse(parent, 1, held_out=[])
    assert parent.solve(story).computed and not parent.solve(rehearsed).computed


def test_a_parent_that_solves_no_stories_rehearses_none(trained):
    assert stories_to_rehearse(Solver.load(trained), 100, held_out=[]) == []


def test_an_ensemble_keeps_the_doubts_of_its_members():
    both = ensemble(["en", "en"])
    assert both.calibration == Solver.load("en").calibration and both.solve(POEM).confidence < 0.2


def test_a_refitted_calibration_keeps_the_weight_of_a_sign_that_did_not_occur():
    earlier = Calibration(1.0, 0.0, {"no question": -4.0})
    refitted = fit_calibration([0.9] * 200, [True, False] * 100, [{"no question": 0.0}] * 200, earlier=earlier)
    assert refitted.sign_weights == earlier.sign_weights and refitted(0.9) < 0.6


@pytest.mark.parametrize(
    ("count", "settings", "rate"), [(10, {}, 1e-3), (40, {}, 5e-4), (90, {}, 3e-4), (90, {"learning_rate": 1e-3}, 1e-3)]
)
def test_a_larger_file_gets_a_lower_rate_unless_one_is_given(count, settings, rate, trained, few):
    data = replace(few, train=(few.train * 3)[:count])
    solver, _ = starting_solver(Config(start_from=trained, **settings), data, progress=False)
    assert solver.config.learning_rate == pytest.approx(rate)


def test_a_few_validation_problems_adjust_the_confidence_together_with_everyday_ones(few):
    data = replace(few, train=few.train[:20], valid=few.valid[:10], test=[])
    tuned = train(Config(start_from="en", epochs=1), data=data, progress=False)
    assert tuned.calibration != Solver.load("en").calibration and tuned.solve(POEM).guess
