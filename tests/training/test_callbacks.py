"""Callbacks hear of each epoch, and can end a run."""

import json

import pytest
from helpers import tiny

from mile_nb import MileError, train


def test_a_callback_hears_of_every_epoch_and_changes_nothing(few):
    events = []

    def solve_and_count(event):
        event.solver.solve(few.valid)
        return 7  # as a file's write does

    solver = train(tiny(epochs=3), data=few, progress=False, callbacks=[events.append, solve_and_count])
    plain = train(tiny(epochs=3), data=few, progress=False)
    heard = [(event.epoch, event.loss, event.valid_accuracy) for event in events]
    assert heard == [(point["epoch"], point["loss"], point["valid_accuracy"]) for point in plain.history]
    assert events[0].solver is solver


def test_true_ends_the_run_which_is_then_saved_and_not_trained_again(few, tmp_path, capsys):
    later = []
    train(tiny(epochs=9), tmp_path, data=few, progress=False, callbacks=[lambda event: event.epoch == 2, later.append])
    assert len(later) == len(json.loads((tmp_path / "result.json").read_text())["curve"]) == 2
    assert not capsys.readouterr().err
    assert len(train(tiny(epochs=9), tmp_path, data=few, progress=False).history) == 2
    assert "trained nothing" in capsys.readouterr().err


def test_a_callback_that_fails_loses_no_epoch(few, tmp_path):
    with pytest.raises(ZeroDivisionError):
        train(tiny(epochs=2), tmp_path, data=few, progress=False, callbacks=[lambda event: 1 / 0])
    events = []
    train(tiny(epochs=2), tmp_path, data=few, progress=False, callbacks=[events.append])
    assert [event.epoch for event in events] == [2]


def test_a_lone_function_is_refused_before_training(few):
    with pytest.raises(MileError, match="a list of functions"):
        train(tiny(), data=few, callbacks=print)
