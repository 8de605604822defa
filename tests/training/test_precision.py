"""Mixed precision follows the user's choice, and a run in fp16 survives an overflow."""

import math

import pytest
import torch
from helpers import tiny

from mile_nb import MileError
from mile_nb.formulas.values import CONSTANTS
from mile_nb.training.checkpoints import Progress, resume, save_checkpoint
from mile_nb.training.examples import prepare_all
from mile_nb.training.initialisation import new_solver
from mile_nb.training.loop import Trainer, fit
from mile_nb.training.processes import make_accelerator


@pytest.mark.parametrize(
    ("launcher", "own", "expected"),
    [("bf16", "auto", "bf16"), ("fp16", "auto", "fp16"), ("no", "auto", "no"), ("bf16", "fp32", "no")],
)
def test_the_launchers_precision_is_used_unless_our_flag_names_one(monkeypatch, launcher, own, expected):
    monkeypatch.setenv("ACCELERATE_USE_CPU", "True")
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", launcher)
    monkeypatch.setenv("MILE_PRECISION", own)
    assert make_accelerator().mixed_precision == expected


@pytest.fixture
def solver(few, monkeypatch):
    """A solver that will train in fp16, in 15 steps an epoch."""
    monkeypatch.setenv("MILE_PRECISION", "fp16")
    return new_solver(tiny(batch_size=6, epochs=2), few.train, CONSTANTS)


def overflow_at(solver, steps):
    """Makes the loss infinite in these steps."""
    taken = []

    def spoil(network, inputs, losses):
        taken.append(1)
        return losses * math.inf if len(taken) in steps else losses

    solver.network.register_forward_hook(spoil)


def test_the_products_are_made_in_16_bits(solver, few):
    kinds = set()
    linear = next(part for part in solver.network.decoder.modules() if isinstance(part, torch.nn.Linear))
    linear.register_forward_hook(lambda module, inputs, output: kinds.add(output.dtype))
    Trainer(solver, 10).step(prepare_all(few.train[:4], solver.vocabulary))
    assert kinds == {torch.float16}


def test_an_overflowed_step_moves_neither_the_weights_nor_the_schedule(solver, few):
    trainer = Trainer(solver, 10)
    trainer.accelerator.scaler.load_state_dict(trainer.accelerator.scaler.state_dict() | {"scale": 8.0})
    examples = prepare_all(few.train[:4], solver.vocabulary)
    overflow_at(solver, [2])
    trainer.step(examples)
    before = {name: weight.clone() for name, weight in solver.network.state_dict().items()}
    trainer.step(examples)
    torch.testing.assert_close(solver.network.state_dict(), before, rtol=0, atol=0)
    assert trainer.schedule.last_epoch == 1
    trainer.step(examples)
    assert trainer.schedule.last_epoch == 2


def test_a_run_goes_on_after_an_overflow(solver, few):
    overflow_at(solver, [9])
    fit(solver, few.train, [], progress=False)
    assert solver.history[1]["loss"] < solver.history[0]["loss"] < math.inf


def test_a_run_in_which_every_step_overflows_has_diverged(solver, few):
    overflow_at(solver, range(100))
    with pytest.raises(MileError, match="NaN"):
        fit(solver, few.train, [], progress=False)


def test_the_scale_is_resumed(solver, few, tmp_path):
    trainer = Trainer(solver, 10)
    overflow_at(solver, [1])
    trainer.step(prepare_all(few.train[:4], solver.vocabulary))
    save_checkpoint(tmp_path / "checkpoint", trainer, Progress())
    resumed = Trainer(solver, 10)
    assert resumed.accelerator.scaler.get_scale() != trainer.accelerator.scaler.get_scale()
    resume(tmp_path / "checkpoint", resumed)
    assert resumed.accelerator.scaler.state_dict() == trainer.accelerator.scaler.state_dict()


@pytest.mark.parametrize("decoder", ["mile", "lstm"])
def test_an_lstm_in_bf16_has_nearly_the_same_losses_and_is_left_as_it_was(few, monkeypatch, decoder):
    if not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        pytest.skip("needs a CPU with bf16 instructions")
    losses = {}
    for precision in ("fp32", "lstm-bf16"):
        monkeypatch.setenv("MILE_PRECISION", precision)
        solver = new_solver(tiny(decoder=decoder), few.train, CONSTANTS)
        trainer = Trainer(solver, 3)
        examples = prepare_all(few.train[:12], solver.vocabulary)
        losses[precision] = [trainer.step(examples).item() for _ in range(3)]
    assert losses["lstm-bf16"] != losses["fp32"]
    assert losses["lstm-bf16"] == pytest.approx(losses["fp32"], rel=0.02)
    assert not [module for module in solver.network.modules() if "forward" in vars(module)]


def test_an_lstm_in_bf16_is_refused_where_the_cpu_cannot_run_it(monkeypatch):
    monkeypatch.setenv("MILE_PRECISION", "lstm-bf16")
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    with pytest.raises(MileError, match="CPU with bf16 instructions"):
        make_accelerator()
