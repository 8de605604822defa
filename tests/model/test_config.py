"""A config is complete, and a wrong setting is refused by name."""

import json
import math
from copy import deepcopy
from dataclasses import asdict, replace
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from helpers import tiny

from mile_nb import (
    Config,
    MileError,
    train,
)
from mile_nb.model.config import amended, stored_config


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
        {"teacher": 5},
        {"epochs": True},
        {"epochs": 2.0},
        {"adam_betas": (0.9,)},
        {"cues": ["smell"]},
        {"operators": [["+"]]},
        {"operators": []},
        {"encoder_size": 10_000_000},
        {"layers": 10_000_000},
        {"beam": 10**9},
    ],
    ids=str,
)
def test_a_wrong_setting_is_named(settings):
    ((name, _),) = settings.items()
    with pytest.raises(MileError, match=name):
        train(Config(**settings))


def test_replace_keeps_the_other_settings_and_checks_the_new_one():
    config = Config("math23k", "gru", "tree", "paper")
    assert asdict(replace(config, epochs=3)) == asdict(config) | {"epochs": 3}
    with pytest.raises(MileError, match="dropout"):
        replace(config, dropout=2)


@pytest.mark.parametrize(
    "change",
    [{"preset": "best"}, {"data": "svamp"}, {"decoder": "tree"}, {"preset": "paper", "encoder": "gru"}],
    ids=str,
)
@pytest.mark.parametrize("by_hand", [{}, {"epochs": 15, "dropout": 0.4}], ids=["nothing", "two settings"])
def test_replace_keeps_what_was_chosen_by_hand_and_lets_the_rest_follow(change, by_hand):
    config = deepcopy(Config("math23k", **by_hand))
    assert replace(config, **change) == Config(**{"data": "math23k"} | by_hand | change)


def test_a_setting_that_is_replaced_by_its_own_value_counts_as_chosen():
    laptop = Config("math23k")
    assert (laptop.beam, Config("math23k", preset="best").beam) == (5, 10)
    assert replace(laptop, preset="best", beam=5).beam == replace(replace(laptop, beam=5), preset="best").beam == 5


def test_a_stored_config_follows_another_preset_too():
    stored = stored_config(json.loads(json.dumps(asdict(Config("math23k", epochs=3)))))
    assert replace(stored, preset="best") == Config("math23k", preset="best", epochs=3)


def test_nothing_follows_an_amendment():
    assert asdict(amended(Config("math23k"), data="svamp")) == asdict(Config("math23k")) | {"data": "svamp"}


def test_a_config_survives_a_trip_through_json():
    config = Config(Path("class.csv"), cues=["echo"], dropout=0, teacher=Path("runs") / "teacher")
    assert Config(**json.loads(json.dumps(asdict(config)))) == config


@pytest.mark.parametrize("megabytes", [1, 16], ids=["to build", "to train"])
def test_a_network_that_the_memory_cannot_hold_is_refused(megabytes, few, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=megabytes * 1e6))
    with pytest.raises(MileError, match=r"encoder_size=300.*too large"):
        train(tiny(encoder_size=300, decoder_size=200), data=few)
