"""Runs survive a kill, an interrupt and a NaN, and never overwrite each other."""

import errno
import json
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import torch
from filelock import FileLock
from helpers import INPUTS, flip_a_byte, tiny
from safetensors.torch import load_file, save

from mile_nb import Dataset, MileError, Solver, train
from mile_nb.course.examples import BAKER, CLUB
from mile_nb.scoring.results import read_result
from mile_nb.training import loop

CONFIG = tiny(epochs=3, batch_size=32, dropout=0.2, token_dropout=0.1, decoders=2, mask_mode="dynamic")  # 3 steps each


def sabotage(patch, at_step, act):
    step = loop.Trainer.step
    taken = []

    def counted(trainer, examples):
        taken.append(1)
        loss = step(trainer, examples)
        if len(taken) == at_step:
            act(trainer)
        return loss

    patch.setattr(loop.Trainer, "step", counted)
    return taken


def interrupt(_):
    raise KeyboardInterrupt


def same_weights(first, second):
    torch.testing.assert_close(
        *(load_file(folder / "weights.safetensors") for folder in (first, second)), rtol=0, atol=0
    )


@pytest.fixture
def broken(few, tmp_path, monkeypatch):
    """The folder of a run that was interrupted in its second epoch."""
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        sabotage(patch, 5, interrupt)
        train(CONFIG, tmp_path / "broken", data=few, progress=False)
    return tmp_path / "broken"


def test_an_interrupted_run_ends_as_an_unbroken_one(broken, few, tmp_path, monkeypatch):
    with pytest.raises(MileError, match="has not finished"):
        Solver.load(broken)
    train(CONFIG, tmp_path / "whole", data=few, progress=False)
    taken = sabotage(monkeypatch, 0, None)
    for _ in range(2):  # the second call finds the run finished
        train(CONFIG, broken, data=few, progress=False)
    assert len(taken) == 6 and not (broken / "checkpoint.safetensors").exists()
    same_weights(broken, tmp_path / "whole")
    curves = [read_result(folder / "result.json")["curve"] for folder in (broken, tmp_path / "whole")]
    assert [point["loss"] for point in curves[0]] == [point["loss"] for point in curves[1]]


def test_a_killed_command_resumes(mile, tmp_path):
    words = shlex.split("train --data starter --preset quick --epochs 4 --set limit=200 --set beam=1")
    program = "import sys; from mile_nb.cli.program import main; main(sys.argv[1:])"
    with subprocess.Popen(
        [sys.executable, "-c", program, *words, "--out", "killed"], stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None and not (tmp_path / "killed/checkpoint.safetensors").exists():
            time.sleep(0.01)
        process.kill()
    assert not (tmp_path / "killed/result.json").exists()
    assert mile(*words, "--out", "killed")[0] == mile(*words, "--out", "whole")[0] == 0
    same_weights(tmp_path / "killed", tmp_path / "whole")


def test_another_run_is_kept_out(broken, few):
    before = {path: path.read_bytes() for path in broken.rglob("*.*")}
    with pytest.raises(MileError, match="holds a run with seed=0"):
        train(replace(CONFIG, seed=1), broken, data=few)
    with pytest.raises(MileError, match="other problems"):
        train(CONFIG, broken, data=replace(few, train=few.train[1:]))
    with FileLock(broken / ".lock"), pytest.raises(MileError, match="another process"):
        train(CONFIG, broken, data=few)
    assert {path: path.read_bytes() for path in broken.rglob("*.*")} == before


def test_a_bad_checkpoint_gets_a_clear_error(broken, few):
    path = broken / "checkpoint.safetensors"
    newer = save({"a": torch.ones(1)}, {"mile_nb": json.dumps({"format_version": 99})})
    whole = path.read_bytes()
    for content, cause in ((whole[:-9], "damaged"), (flip_a_byte(whole), "checksum"), (newer, "upgrade")):
        path.write_bytes(content)
        with pytest.raises(MileError, match=cause):
            train(CONFIG, broken, data=few, progress=False)


@pytest.mark.parametrize("step", [1, 3], ids=["within an epoch", "at its last step"])
def test_nan_stops_the_run_and_keeps_the_last_good_checkpoint(broken, few, monkeypatch, step):
    before = (broken / "checkpoint.safetensors").read_bytes()
    sabotage(monkeypatch, step, lambda trainer: next(trainer.network.parameters()).data.fill_(torch.nan))
    with pytest.raises(MileError, match=r"NaN.*epoch 2.*last-good"):
        train(CONFIG, broken, data=few, progress=False)
    assert (broken / "checkpoint.safetensors").read_bytes() == before
    assert Solver.load(broken / "last-good").solve(few.test[0]).answer is not None


@pytest.mark.parametrize("formats", ["format2", "format3"])
def test_a_stored_run_resumes_and_its_stored_model_opens(formats, tmp_path):
    # These files are pinned. Never write them again: migrate on loading.
    pinned = INPUTS / formats
    data = Dataset("pinned", [BAKER, CLUB], [BAKER] * 50, [])
    expected = json.loads((pinned / "expected.json").read_text())
    finished = Solver.load(pinned / "finished")
    solution = finished.solve(CLUB)
    assert [found.formula.to_infix() for found in solution.candidates] == expected["formulas"]
    assert solution.confidence == pytest.approx(expected["confidence"], rel=1e-3) != solution.probability
    resumed = train(
        finished.config, shutil.copytree(pinned / "interrupted", tmp_path / "run"), data=data, progress=False
    )
    torch.testing.assert_close(resumed.network.state_dict(), finished.network.state_dict(), atol=1e-3, rtol=0)


@pytest.fixture
def read_only(monkeypatch):
    """No lock file can be made. Changing a folder's mode would not stop a test that runs as root."""

    def refuse(self, **options):
        raise PermissionError(errno.EACCES, "Permission denied")

    return lambda: monkeypatch.setattr(FileLock, "acquire", refuse)


def test_a_read_only_folder_cannot_resume_and_says_why(broken, few, read_only):
    read_only()
    with pytest.raises(MileError, match=r"cannot write in .*broken.*Permission denied"):
        train(CONFIG, broken, data=few, progress=False)


def test_a_finished_run_opens_from_a_read_only_folder(broken, few, read_only):
    finished = train(CONFIG, broken, data=few, progress=False)
    read_only()
    assert train(CONFIG, broken, data=few, progress=False).history == finished.history
