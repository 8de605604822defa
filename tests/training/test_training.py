import json
import math
from dataclasses import replace
from random import Random

import pytest
import torch
from helpers import DECODERS, ENCODERS, network, tiny

from mile_nb import (
    Config,
    Dataset,
    Formula,
    MileError,
    Problem,
    Solver,
    evaluate,
    register_decoder,
    register_operator,
    train,
)
from mile_nb.course.examples import BAKER, CLUB, batch_of, course_vocabulary, gold_of
from mile_nb.data.batches import plan_batches, prepare
from mile_nb.decoders.mile import MileDecoder
from mile_nb.decoders.search import Candidate
from mile_nb.formulas.formula import DEFAULT_OPERATORS
from mile_nb.network import negative_log_likelihood
from mile_nb.scoring.comparison import paired_difference
from mile_nb.scoring.evaluation import Evaluation, wilson_interval
from mile_nb.scoring.results import read_result
from mile_nb.solver import Solution
from mile_nb.training import assembly
from mile_nb.training.loop import make_accelerator, make_optimizer, make_targets
from mile_nb.training.preparation import learn_vocabulary


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("encoder", [*ENCODERS, "bert"])
def test_every_pair_trains_saves_loads_and_solves(encoder, decoder, few, tiny_bert, tmp_path):
    config = tiny(encoder, decoder, epochs=2, batch_size=16, mutation="sample", pretrained=tiny_bert)
    solver = train(config, tmp_path, data=few, progress=False)
    assert solver.history[1]["loss"] < solver.history[0]["loss"]
    loaded = Solver.load(tmp_path)
    assert loaded.config == solver.config and loaded.solve(few.test) == solver.solve(few.test)


def test_a_small_model_learns_unseen_wordings(trained, starter):
    evaluation = evaluate(Solver.load(trained), starter.test)
    assert evaluation.answer_accuracy > 0.6
    assert evaluation.formula_accuracy < evaluation.mutation_accuracy <= evaluation.answer_accuracy


def test_the_result_file_describes_the_saved_model(trained, starter):
    result, solver = read_result(trained / "result.json"), Solver.load(trained)
    assert Config(**result["config"]) == solver.config
    assert result["test"]["answer_accuracy"] == evaluate(solver, starter.test).answer_accuracy
    assert len(result["test"]["right"]) == sum(row["right"] for row in result["test"]["by_terms"])
    best = max(point["valid_accuracy"] for point in result["curve"])
    assert evaluate(solver, starter.valid, beam=1).answer_accuracy == best
    assert starter.test[0].text not in json.dumps(result)


def test_a_run_depends_on_its_seed_and_not_on_the_test_part(few):
    def weights(data, seed):
        return train(tiny(seed=seed, dropout=0.2), data=data, progress=False).network.state_dict()

    first, same, other = weights(few, 1), weights(replace(few, test=[CLUB]), 1), weights(few, 2)
    torch.testing.assert_close(first, same, rtol=0, atol=0)
    assert not any(torch.equal(first[name], other[name]) for name in first)


def test_the_loss_by_hand():
    log_probs = torch.tensor([[[0.5, 0.3, 0.2, 0.0], [1.0, 0.0, 0.0, 0.0]]]).log()
    accepted = torch.tensor([[[False, True, True, False], [True, False, False, False]]])
    assert negative_log_likelihood(log_probs, accepted).item() == pytest.approx(-math.log(0.5))
    smoothed = -0.9 * math.log(0.5) - 0.1 * math.log(0.5 * 0.3 * 0.2) / 3
    assert negative_log_likelihood(log_probs, accepted, 0.1).item() == pytest.approx(smoothed)


@pytest.mark.parametrize("decoder", DECODERS)
def test_either_occurrence_of_a_value_is_right(decoder):
    model, problem = network(decoder=decoder), Problem.from_text("5 or 7 or 5", "5")
    batch, gold = batch_of(problem, CLUB), gold_of(model.decoder, [problem, CLUB])
    probabilities, first = model.decoder(model.encoder(batch), gold)[0].exp(), model.decoder.actions.first_number
    steps = [row[a] + (row[first + 2] if a == first else 0) for row, a in zip(probabilities, gold[0], strict=True)]
    torch.testing.assert_close(model(batch, gold)[0], -torch.stack(steps).log().sum())


def test_all_mutations_share_their_problems_weight():
    solver = Solver(tiny(mutation="all"), course_vocabulary(), network())
    examples = batch_of(BAKER, CLUB).examples
    _, gold, weights = make_targets(solver, examples, Random(0), make_accelerator())
    assert weights.tolist() == [1 / 4] * 2 + [1 / 16] * 8 and len(gold.unique(dim=0)) == 10


def test_an_epoch_sees_each_problem_once(few):
    examples = [prepare(problem, course_vocabulary()) for problem in few.train]
    assert sorted(index for group in plan_batches(examples, 16, Random(0)) for index in group) == list(range(90))


def test_a_large_vocabulary_is_cached_by_its_texts_and_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("MILE_CACHE", str(tmp_path))
    problems = [BAKER] * 9_998 + [CLUB] * 2
    learned = learn_vocabulary(tiny(), problems).entries
    (path,) = tmp_path.rglob("*.json")
    path.write_text(path.read_text().replace("chess", "draughts"))
    assert "draughts" in learn_vocabulary(tiny(), problems).entries
    assert "chess" not in learn_vocabulary(tiny(min_count=3), problems).entries
    assert learn_vocabulary(tiny(), [*problems, CLUB]).entries == learned
    path.write_text("damaged")
    assert learn_vocabulary(tiny(), problems).entries == learned


def test_the_paper_preset_has_the_papers_settings():
    config = Config(preset="paper")
    assert (config.encoder_size, config.decoder_size, config.memory_size, config.attend) == (512, 512, 128, False)
    optimizer, schedule = make_optimizer(network().float(), config, 80)
    assert sorted({group["lr"] for group in optimizer.param_groups}) == pytest.approx([1e-4, 1e-3])
    assert [schedule.lr_lambdas[0](step) for step in (19, 20, 79)] == [1, 0.5, 0.125]


@pytest.mark.parametrize(
    "settings",
    [
        {"preset": "huge"},
        {"epochs": 0},
        {"epochs": "3"},
        {"epoch": 3},
        {"dropout": 1.5},
        {"learning_rate": math.nan},
        {"mutation": True},
        {"encoder_size": 7},
        {"decoder": "gpt"},
        {"data": "nowhere"},
    ],
    ids=str,
)
def test_a_wrong_setting_is_named(settings):
    ((name, _),) = settings.items()
    with pytest.raises(MileError, match=name):
        train(Config(**settings))


def test_a_folder_in_use_is_refused_before_training(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "notes.txt", tmp_path / "notes.txt" / "below"):
        with pytest.raises(MileError, match=r"not empty|cannot"):
            train(Config("nowhere"), out)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_readers_operator_and_decoder_plug_in(tmp_path, monkeypatch):
    monkeypatch.setattr(assembly, "DECODERS", dict(assembly.DECODERS))
    register_operator("sqrt", 1, math.sqrt)
    register_decoder("mine", lambda config, actions, size: MileDecoder(actions, size, 8, 8))
    problems = [Problem.from_text(f"A square has area {side**2}.", f"sqrt({side**2})") for side in range(3, 40)]
    data, config = Dataset("squares", problems, problems[:3], []), tiny(decoder="mine", epochs=8, batch_size=4)
    with pytest.raises(MileError, match="use sqrt"):
        train(config, data=data)
    train(replace(config, operators=(*DEFAULT_OPERATORS, "sqrt")), tmp_path, data=data, progress=False)
    assert Solver.load(tmp_path).solve("A square has area 2500.").answer == 50


def test_the_three_accuracies_count_every_problem():
    formulas = [Formula.from_infix(text) for text in ("6*12-45", "12*6-45", "27.00009", "27.0002")]
    solutions = [Solution(BAKER, (Candidate(formula, formula.value(), 0.0),)) for formula in formulas]
    scored = Evaluation([*solutions, Solution(BAKER, error="unread")])
    assert (scored.answer_accuracy, scored.mutation_accuracy, scored.formula_accuracy) == (0.6, 0.4, 0.2)


def test_intervals():
    assert wilson_interval(750, 1000) == pytest.approx((0.7222, 0.7758), abs=1e-4)
    difference = paired_difference([str(i) for i in range(70)], [str(i) for i in range(10, 72)], 100)
    margin = 1.959964 * math.sqrt((14 / 102 - (8 / 102) ** 2) / 102)
    assert (difference.value, difference.low, difference.high) == pytest.approx(
        (0.08, 8 / 102 - margin, 8 / 102 + margin)
    )
    assert difference.p_value == pytest.approx(2 * (1 + 12 + 66) / 2**12)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize("decoder", DECODERS)
def test_training_on_a_gpu(decoder, few, tmp_path):
    solver = train(tiny("graph", decoder, epochs=3, batch_size=16), tmp_path, data=few, progress=False)
    assert next(solver.network.parameters()).is_cuda and make_accelerator().mixed_precision != "no"
    assert solver.history[-1]["loss"] < solver.history[0]["loss"]
    assert [s.answer for s in Solver.load(tmp_path).solve(few.test)] == [s.answer for s in solver.solve(few.test)]
