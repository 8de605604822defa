"""A config is complete, and a wrong setting is refused by name."""

import json
import math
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


def test_a_config_survives_a_trip_through_json():
    config = Config(Path("class.csv"), cues=["echo"], dropout=0, teacher=Path("runs") / "teacher")
    assert Config(**json.loads(json.dumps(asdict(config)))) == config


@pytest.mark.parametrize("megabytes", [1, 16], ids=["to build", "to train"])
def test_a_network_that_the_memory_cannot_hold_is_refused(megabytes, few, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=megabytes * 1e6))
    with pytest.raises(MileError, match=r"encoder_size=300.*too large"):
        train(tiny(encoder_size=300, decoder_size=200), data=few)
