"""Whatever goes wrong is one line that names the cause, and status 2."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from mile_nb.course.examples import BAKER


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "required"),
        ("train", "--data"),
        ("train --data starter --encoder cnn", "choose from lstm"),
        ("train --data starter --epochs 0", "positive"),
        ("train --data starter --epochs many", "invalid int"),
        ("train --data starter --set epochs", "NAME=VALUE"),
        ("train --data starter --teacher nowhere", "no model at nowhere"),
        ("train --data starter --set teacher=5", "teacher"),
        ("train --data starter --set start_from=[1]", "start_from"),
        ("train --data starter --set preset=[1]", "preset"),
        ("train --set data=null", "data"),
        ("train --data starter --set self=1", "unknown setting"),
        ("train --data starter --set encoder_size=10000000", "encoder_size"),
        ("train --data starter --set encoder_size=100000 --set limit=8", "too large"),
        ("train --data starter --jobs 0", "positive"),
        ("solve 5 --device tpu", "invalid choice"),
        ("solve", "one problem in quotes"),
        ("solve --file nowhere.csv", "No such file"),
        ("train --data starter --from zh --encoder gru", "keeps its encoder"),
        ("data starter --sheet 1", "not a file"),
        ("experiment tables", "choose from pairs"),
        ("experiment pairs --shard 3/2", "I/N"),
        ("data math32k", "choose from starter"),
        ("data starter --fold 1", "no folds"),
        ("solve 5 --model nowhere", "no model at nowhere"),
        ("evaluate zh --data starter --split all", "invalid choice"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(mile, words, cause):
    status, out, error = mile(*words.split())
    assert (status, out, error.count("\n")) == (2, "", 1) and cause in error


@pytest.mark.parametrize("device", ["cuda", "mps"])
@pytest.mark.parametrize("line", ["solve 5", "train --data math23k", "evaluate zh --data math23k", "bench"])
def test_a_device_that_is_not_there_is_named(mile, monkeypatch, line, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    status, _, error = mile(*line.split(), "--device", device)
    assert (status, error.count("\n")) == (2, 1) and f"{device} is not there" in error


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [["solve", BAKER.text], ["--version"]], ids=["solve", "version"])
def test_a_full_disk_under_the_output_is_reported(words, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    program = "import sys; from mile_nb.cli.program import main; sys.exit(main())"
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, "-c", program, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "No space" in done.stderr


def test_a_damaged_result_file_is_named(mile):
    words = ["train", "--data", "starter", "--preset", "quick", "--epochs", 1, "--set", "limit=8", "--set", "beam=1"]
    mile(*words, "--out", "run")
    whole = json.loads(Path("run/result.json").read_bytes())
    damaged = [{"format_version": 1}, whole | {"curve": 5}, whole | {"test": whole["test"] | {"interval": []}}]
    for text in ["", "{", *map(json.dumps, damaged)]:
        Path("run/result.json").write_text(text)
        status, _, error = mile(*words, "--out", "run")
        assert (status, error.count("\n")) == (2, 1) and "result.json is damaged" in error
