"""Flags keep their meaning, and reach what they control."""

import json
import os
from importlib.metadata import version
from pathlib import Path

import pytest

import mile_nb
from mile_nb.cli.parser import parse_arguments
from mile_nb.cli.training import config_of
from mile_nb.scoring.results import read_result


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("cues=size", ("size",)),
        ("cues=echo, size", ("echo", "size")),
        ("cues=[echo,size]", ("echo", "size")),
        ('cues=["size"]', ("size",)),
        ("cues=('size',)", ("size",)),
        ("cues=", ()),
        ("operators=+,-,=", ("+", "-", "=")),
        ("adam_betas=0.8,0.9", (0.8, 0.9)),
        ("revision=1234567", "1234567"),
        ("limit=None", None),
        ("verify=True", True),
        ("mutation=none", "none"),
    ],
)
def test_a_setting_is_read_as_its_type_asks(text, value):
    config = config_of(parse_arguments(["train", "--data", "starter", "--set", text]))
    assert getattr(config, text.partition("=")[0]) == value


@pytest.mark.parametrize("text", ["cues=smell", "cues=size,smell", "adam_betas=0.9", "epochs=1,2", "given=5"])
def test_a_wrong_setting_is_named(text, mile):
    status, _, errors = mile("train", "--data", "starter", "--set", text)
    assert status == 2 and text.partition("=")[0] in errors


def test_the_version_is_that_of_the_installed_package(mile):
    assert mile("--version")[:2] == (0, f"mile {version('mile_nb')}\n")
    assert mile_nb.__version__ == version("mile_nb")


SMALL = ["--data", "starter", "--preset", "quick", "--epochs", 1, "--set", "limit=8", "--set", "beam=1"]


def test_the_flags_win_over_the_environment_and_leave_it_alone(mile, monkeypatch):
    monkeypatch.setenv("MILE_DEVICE", "mps")
    assert mile("train", *SMALL, "--device", "cpu", "--precision", "bf16", "--out", "run")[0] == 0
    hardware = read_result("run/result.json")["hardware"]
    assert (hardware["device"], hardware["precision"]) == ("cpu", "bf16")
    assert os.environ["MILE_DEVICE"] == "mps" and "MILE_PRECISION" not in os.environ


def test_seeds_side_by_side_give_the_runs_that_they_give_in_turn(mile):
    status, out, _ = mile("train", *SMALL, "--seeds", 2, "--jobs", 2, "--out", "together")
    assert status == 0 and "mean test accuracy of 2 runs" in out
    mile("train", *SMALL, "--seeds", 2, "--out", "in_turn")
    for seed in range(2):
        name = f"starter-lstm-mile-quick-seed{seed}/result.json"
        loss = read_result(f"in_turn/{name}")["curve"][0]["loss"]
        assert read_result(f"together/{name}")["curve"][0]["loss"] == pytest.approx(loss, rel=1e-3)


def test_all_folds_test_every_problem_of_a_file_once(mile, few):
    rows = [json.dumps({"question": each.text, "equation": each.formula.to_infix()}) for each in few.train]
    Path("own.jsonl").write_text("\n".join(rows), "utf-8")
    status, out, _ = mile("train", *SMALL, "--data", "own.jsonl", "--fold", "all")
    assert status == 0 and "mean test accuracy of 5 runs" in out
    assert sum(read_result(path)["test"]["total"] for path in Path("runs").glob("*/result.json")) == len(rows)
