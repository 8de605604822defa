"""A reader's loss trains any network, and its settings are saved with the run."""

import math
from dataclasses import replace

import pytest
from helpers import tiny

from mile_nb import Config, MileError, Solver, register_loss, train
from mile_nb.model.losses import LOSSES
from mile_nb.network import negative_log_likelihood


def scaled(config):
    return lambda log_probs, accepted: config.extra["scale"] * negative_log_likelihood(log_probs, accepted)


@pytest.mark.parametrize("settings", [{}, {"decoder": "tree", "decoders": 2, "beta": 0}])
def test_the_loss_is_the_one_that_is_trained_on(few, settings):
    register_loss("scaled", scaled)
    usual = tiny(batch_size=200, **settings)
    own = replace(usual, loss="scaled", extra={"scale": 3})
    losses = [train(config, data=few, progress=False).history[0]["loss"] for config in (usual, own)]
    assert losses[1] == pytest.approx(3 * losses[0], rel=1e-4)


def test_the_model_opens_without_its_loss_and_keeps_the_extra_settings(few, tmp_path):
    register_loss("scaled", scaled)
    config = tiny(loss="scaled", extra={"scale": 2, "sizes": (1, 2)})
    train(config, tmp_path, data=few, progress=False)
    del LOSSES["scaled"]
    assert Solver.load(tmp_path).config == config
    assert config in {config}
    with pytest.raises(MileError, match="scaled"):
        train(config, data=few, progress=False)
    with pytest.raises(MileError, match="extra="):
        train(replace(config, extra={"scale": 5}), tmp_path, data=few, progress=False)


def test_a_loss_that_gives_one_number_for_the_batch_is_named(few):
    register_loss("mean", lambda config: lambda log_probs, accepted: log_probs[accepted].mean())
    with pytest.raises(MileError, match="one number for each problem"):
        train(tiny(loss="mean"), data=few, progress=False)


@pytest.mark.parametrize("extra", [3, {"f": print}, {"gamma": math.nan}])
def test_extra_settings_must_fit_into_json(extra):
    with pytest.raises(MileError, match="extra"):
        Config(extra=extra)
