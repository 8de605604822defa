"""Runs survive a kill, an interrupt and a NaN, and never overwrite each other."""

import errno
import json
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
import torch
from filelock import FileLock
from helpers import INPUTS, flip_a_byte, tiny
from safetensors.torch import load_file, save

from mile_nb import Config, Dataset, MileError, Solver, load_dataset, train
from mile_nb.course.examples import BAKER, CLUB
from mile_nb.model.stored_problems import load_problems
from mile_nb.scoring.results import read_result
from mile_nb.training import checkpoints, loop, run_folder

CONFIG = tiny(epochs=3, batch_size=32, dropout=0.2, token_dropout=0.1, decoders=2, mask_mode="dynamic")  # 3 steps each


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    """Only a CPU promises the very same weights."""
    monkeypatch.setenv("MILE_DEVICE", "cpu")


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


@pytest.mark.parametrize("formats", ["format2", "format3", "format4"])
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


OUT_OF_MEMORY = [
    MemoryError(),
    torch.OutOfMemoryError("CUDA out of memory"),
    RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 64 bytes"),
    OSError(errno.ENOMEM, "Cannot allocate memory"),
]


@pytest.mark.parametrize(
    "place",
    [
        "mile_nb.training.checkpoints.load",
        "mile_nb.training.checkpoints._restore_optimizer",
        "mile_nb.model.storage.load_file",
    ],
)
def test_running_out_of_memory_is_not_taken_for_damage(place, broken, few, monkeypatch):
    for error in OUT_OF_MEMORY:

        def fail(*arguments, error=error):
            raise error

        monkeypatch.setattr(place, fail)
        with pytest.raises(MileError, match="out of memory") as refusal:
            train(CONFIG, broken, data=few, progress=False)
        assert "damaged" not in str(refusal.value) and "delete" not in str(refusal.value)


def test_a_cuda_device_gets_its_own_random_stream_back(monkeypatch):
    stream = torch.arange(16, dtype=torch.uint8)
    restored = []
    monkeypatch.setattr(torch.cuda, "get_rng_state", lambda device: stream)
    monkeypatch.setattr(torch.cuda, "set_rng_state", lambda state, device: restored.append(state))
    monkeypatch.setattr(checkpoints, "to_device", lambda tensor, device: tensor)
    accelerator = SimpleNamespace(device=torch.device("cuda"), gather=lambda tensor: tensor, process_index=0)
    trainer = SimpleNamespace(accelerator=accelerator, rng=Random(0), solver=SimpleNamespace(config=CONFIG))
    tensors = {f"random/{name}": states for name, states in checkpoints._random_streams(accelerator).items()}
    checkpoints._restore_randomness(
        trainer, checkpoints.Checkpoint({"random": Random(1).getstate(), "steps": 3}, tensors)
    )
    assert torch.equal(*restored, stream)


def test_stored_problems_come_back_as_they_were_read(tmp_path):
    rows = [
        "text,equation,answer,topic",
        'Pick from 3 and 4.,"max(3, 4)",,=sums',
        "Share 10 among 3.,10/3,3.33,",
        "圆的半径是4,4*4*π,,",
        "No label for 5.,,,",
    ]
    (tmp_path / "class.csv").write_text("\n".join(rows), "utf-8")
    read = load_dataset(tmp_path / "class.csv")
    train(replace(CONFIG, data=tmp_path / "class.csv", epochs=1), tmp_path / "run", progress=False)
    stored = load_problems(tmp_path / "run")
    assert stored == read and [vars(each) for each in stored.train] == [vars(each) for each in read.train]


@pytest.fixture
def command(mile, few, monkeypatch):
    """The words of a student's run that starts from another model, and was interrupted in its second epoch."""
    rows = [json.dumps({"story": each.text, "equation": each.formula.to_infix()}) for each in few.train]
    Path("own.jsonl").write_text("\n".join(rows), "utf-8")
    train(replace(tiny(), data="own.jsonl"), "source", progress=False, file_options={"text": "story"})
    words = shlex.split("train --data own.jsonl --text-column story --from source --teacher source --epochs 2 --out")
    with monkeypatch.context() as patch:
        sabotage(patch, 7, interrupt)
        assert mile(*words, "run")[0] == 130
    return words


def test_a_run_resumes_without_its_file_its_parent_or_its_teacher(command, mile):
    assert mile(*command, "whole")[0] == 0
    Path("own.jsonl").unlink()
    shutil.rmtree("source")
    for _ in ("resumed", "finished"):
        assert mile(*command, "run")[0] == 0
    same_weights(Path("run"), Path("whole"))
    assert not Path("run/origin").exists()


def test_a_run_resumes_without_a_reader(command, mile, monkeypatch):
    monkeypatch.delattr(run_folder, "load_dataset")
    assert mile(*command, "run")[0] == 0


def test_an_edited_file_makes_another_run_and_the_cure_works(command, mile):
    Path("own.jsonl").write_text(Path("own.jsonl").read_text("utf-8").partition("\n")[2], "utf-8")
    status, _, errors = mile(*command, "run")
    assert status == 2 and "other problems" in errors and "move their file away" in errors
    Path("own.jsonl").rename("edited.jsonl")
    assert mile(*command, "run")[0] == 0


def test_an_inherited_setting_is_not_the_same_as_a_given_one(command, mile):
    assert "beam inherited" in mile(*command, "run", "--set", f"beam={Config().beam}")[2]


def test_nobody_writes_into_a_folder_that_a_run_holds(few, trained, tmp_path):
    def intrude(event):
        for config in (tiny(), tiny(seed=1)):
            with pytest.raises(MileError, match=r"another process|not empty"):
                train(config, tmp_path, data=few, progress=False)
        with pytest.raises(MileError, match="not empty"):
            Solver.load(trained).save(tmp_path)

    solver = train(tiny(), tmp_path, data=few, progress=False, callbacks=[intrude])
    assert Solver.load(tmp_path).config == solver.config


def test_a_run_that_was_overtaken_while_it_read_its_data_is_refused(few, tmp_path, monkeypatch):
    def slow_reading(*arguments, **options):
        train(tiny(seed=1), tmp_path, data=few, progress=False)
        return few

    monkeypatch.setattr(run_folder, "load_dataset", slow_reading)
    with pytest.raises(MileError, match="holds a run with seed=1"):
        train(tiny(), tmp_path, progress=False)
    assert Solver.load(tmp_path).config.seed == 1
