"""Several runs train side by side, each in a process of its own."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest
import torch
from helpers import tiny

from mile_nb import MileError, train
from mile_nb.experiments.catalogue import EXPERIMENTS, Experiment
from mile_nb.experiments.cells import Cell
from mile_nb.experiments.pool import Job, run_jobs, slot_environments, train_side_by_side
from mile_nb.experiments.runner import run_experiment
from mile_nb.scoring.results import read_result


@pytest.fixture
def small(tmp_path):
    """The config of a run on a file of forty problems."""
    rows = [f"Ada has {count} cups and buys 3 more. How many has she?,{count}+3" for count in range(4, 44)]
    path = tmp_path / "problems.csv"
    path.write_text("\n".join(["text,equation", *rows]))
    return replace(tiny(), data=str(path))


def losses(folder):
    return [point["loss"] for point in read_result(folder / "result.json")["curve"]]


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_an_experiment_trains_a_shared_teacher_once_and_then_its_students(tmp_path, monkeypatch, capsys):
    cells = {
        "two decoders": Cell("gru", "tree", taught=True),
        "one decoder": Cell("gru", "tree", taught=True, settings={"decoders": 1}),
    }
    monkeypatch.setitem(EXPERIMENTS, "mine", Experiment("", "", cells, []))
    results = run_experiment("mine", "quick", out=tmp_path, jobs=2)
    lines = capsys.readouterr().err.splitlines()
    events = [line.split()[0] for line in lines if line.startswith(("started", "finished"))]
    assert events == ["started", "finished", "started", "started", "finished", "finished"]
    assert len(list(results.iterdir())) == 3
    student = read_result(results / "starter-zh-gru-tree-student-quick.json")
    assert student["config"]["teacher"] == "starter-zh-gru-tree-quick"
    assert "cases" in student["probes"]

    run_experiment("mine", "quick", out=tmp_path, jobs=2)
    assert "started" not in capsys.readouterr().err


def test_a_failed_run_is_named_in_one_line_and_stops_only_its_students(small, tmp_path):
    runs = [
        (replace(small, teacher=str(tmp_path / "bad")), tmp_path / "student"),
        (replace(small, data="missing.csv"), tmp_path / "bad"),
        (small, tmp_path / "good"),
    ]
    with pytest.raises(MileError, match=r"^bad failed: .*missing\.csv.*1 of 3 runs finished.*1 could not start"):
        train_side_by_side(runs, jobs=2)
    assert not (tmp_path / "student").exists()
    train(small, tmp_path / "alone", progress=False)
    assert losses(tmp_path / "good") == pytest.approx(losses(tmp_path / "alone"), rel=1e-4)


SCHEDULER = """
import signal, sys
from mile_nb import Config
from mile_nb.experiments.pool import train_side_by_side
signal.signal(signal.SIGINT, signal.default_int_handler)
train_side_by_side([(Config(sys.argv[1], preset="quick", epochs=100_000), sys.argv[2])], jobs=2)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_no_worker_outlives_its_scheduler_and_the_same_call_resumes(small, tmp_path):
    checkpoint = tmp_path / "run" / "checkpoint.safetensors"
    log = tmp_path / "run.log"
    for signal_name in ("SIGINT", "SIGKILL"):
        saved_before = checkpoint.stat().st_mtime_ns if checkpoint.exists() else 0
        log.unlink(missing_ok=True)
        scheduler = psutil.Popen(
            [sys.executable, "-c", SCHEDULER, small.data, checkpoint.parent], stderr=subprocess.DEVNULL
        )
        try:
            wait_until(lambda before=saved_before: checkpoint.exists() and checkpoint.stat().st_mtime_ns > before)
            workers = scheduler.children()
            scheduler.send_signal(getattr(signal, signal_name))
            scheduler.wait(60)
            assert workers
            wait_until(lambda processes=workers: not any(map(is_alive, processes)))
        finally:
            if scheduler.is_running():
                scheduler.kill()
    first_report = log.read_text("utf-8").partition("training:")[2].splitlines()[0]
    assert "| 0/" not in first_report


def test_a_worker_has_our_environment_and_its_death_stops_no_other(tmp_path, monkeypatch):
    monkeypatch.setenv("MILE_PRECISION", "fp32")
    monkeypatch.setattr(torch, "get_num_threads", lambda: 6)
    dying = Job(tmp_path / "dying", lambda: os._exit(9))
    living = Job(tmp_path / "living", lambda: print(os.environ["MILE_PRECISION"], os.environ["OMP_NUM_THREADS"]))
    with pytest.raises(MileError, match=r"^dying failed: its process was killed.*1 of 2 runs finished"):
        run_jobs([dying, living], at_once=2)
    assert living.log.read_text() == "fp32 3\n"


def test_the_slots_share_out_the_threads(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 8)
    assert [slot["OMP_NUM_THREADS"] for slot in slot_environments(3)] == ["2", "2", "2"]
    assert {slot["OMP_NUM_THREADS"] for slot in slot_environments(20)} == {"1"}


@pytest.mark.parametrize(("visible", "expected"), [("", ["0", "1", "0"]), ("3, 5", ["3", "5", "3"])])
def test_the_slots_take_the_visible_gpus_in_turn(monkeypatch, visible, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    monkeypatch.setenv("MILE_DEVICE", "cuda")
    slots = slot_environments(3)
    assert [slot["CUDA_VISIBLE_DEVICES"] for slot in slots] == expected


@pytest.mark.parametrize("jobs", [0, -1, 1.5, "2"])
def test_a_bad_number_of_jobs_is_refused(jobs, tmp_path):
    with pytest.raises(MileError, match="jobs must be"):
        run_experiment("reuse", "quick", out=tmp_path, jobs=jobs)


def test_jobs_are_refused_under_a_launcher(monkeypatch, tmp_path):
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(MileError, match="launcher"):
        train_side_by_side([(tiny(), tmp_path / "run")], jobs=2)


def test_runs_that_cannot_be_scheduled_are_refused_before_any_starts(tmp_path):
    first = tmp_path / "first"
    second = tmp_path / "second"
    with pytest.raises(MileError, match="two different runs"):
        train_side_by_side([(tiny(seed=0), first), (tiny(seed=1), first)], jobs=2)
    with pytest.raises(MileError, match="circle"):
        train_side_by_side([(tiny(teacher=second), first), (tiny(teacher=first), second)], jobs=2)
    assert not os.listdir(tmp_path)
