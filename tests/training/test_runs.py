"""A run learns, saves what it learned, and depends only on its config and its training data."""

import json
import math
from dataclasses import replace

import pytest
import torch
from helpers import DECODERS, ENCODERS, tiny

from mile_nb import (
    Config,
    Dataset,
    MileError,
    Problem,
    Solver,
    evaluate,
    register_decoder,
    register_operator,
    train,
)
from mile_nb.course.examples import CLUB
from mile_nb.decoders.mile import MileDecoder
from mile_nb.formulas.operators import DEFAULT_OPERATORS
from mile_nb.scoring.results import read_result
from mile_nb.training.processes import make_accelerator


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("encoder", [*ENCODERS, "bert"])
def test_every_pair_trains_saves_loads_and_solves(encoder, decoder, few, tiny_bert, tmp_path):
    pretrained = tiny_bert if encoder == "bert" else None
    config = tiny(encoder, decoder, epochs=2, batch_size=16, mutation="sample", pretrained=pretrained)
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


def test_a_folder_in_use_is_refused_before_training(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "notes.txt", tmp_path / "notes.txt" / "below"):
        with pytest.raises(MileError, match=r"not empty|cannot"):
            train(Config("nowhere"), out)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_readers_operator_and_decoder_plug_in(tmp_path):
    register_operator("sqrt", 1, math.sqrt)
    register_decoder("mine", lambda config, actions, size: MileDecoder(actions, size, 8, 8))
    problems = [Problem.from_text(f"A square has area {side**2}.", f"sqrt({side**2})") for side in range(3, 40)]
    data, config = Dataset("squares", problems, problems[:3], []), tiny(decoder="mine", epochs=8, batch_size=4)
    with pytest.raises(MileError, match="use sqrt"):
        train(config, data=data)
    train(replace(config, operators=(*DEFAULT_OPERATORS, "sqrt")), tmp_path, data=data, progress=False)
    assert Solver.load(tmp_path).solve("A square has area 2500.").answer == 50


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize("decoder", DECODERS)
def test_a_run_on_a_gpu_learns_and_its_model_loads(decoder, few, tmp_path):
    solver = train(tiny("graph", decoder, epochs=3, batch_size=16), tmp_path, data=few, progress=False)
    assert next(solver.network.parameters()).is_cuda and make_accelerator().mixed_precision != "no"
    assert solver.history[-1]["loss"] < solver.history[0]["loss"]
    assert [s.answer for s in Solver.load(tmp_path).solve(few.test)] == [s.answer for s in solver.solve(few.test)]
