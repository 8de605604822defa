"""An ensemble's record names its members, and its student learns from that very ensemble."""

import pytest

from mile_nb import MileError, Solver, evaluate
from mile_nb.experiments.cells import Cell, runs_of
from mile_nb.experiments.ensembling import measure_averaging, measure_ensemble, measure_student
from mile_nb.experiments.runner import data_of
from mile_nb.experiments.shipped.bert import build_zh_bert
from mile_nb.model.storage import weights_checksum


def test_an_ensemble_is_scored_and_then_teaches_and_ships(tmp_path):
    members = runs_of(Cell("lstm", "mile", settings={"epochs": 1, "limit": 200}, seeds=2, best=True), "quick")
    record = measure_ensemble(members, tmp_path)
    assert record["members"] == {run.name: weights_checksum(tmp_path / run.name) for run in members}
    saved = evaluate(Solver.load(tmp_path / "ensemble"), data_of(members[0]).test)
    assert record["test"]["answer_accuracy"] == saved.answer_accuracy

    student = measure_student(members[0], tmp_path)
    assert student["teacher_checksum"] == weights_checksum(tmp_path / "ensemble")
    assert student["config"]["teacher"] == "ensemble"

    data = data_of(members[0])
    record = build_zh_bert([tmp_path / run.name for run in members], tmp_path / "shipped", data)
    shipped = Solver.load(tmp_path / "shipped")
    assert record["test"]["answer_accuracy"] == evaluate(shipped, data.test).answer_accuracy
    assert record["weights_checksum"] != student["teacher_checksum"] and shipped.calibration.sign_weights


def test_each_average_is_of_other_weights_and_needs_a_run_from_its_start(tmp_path):
    (run,) = runs_of(Cell("lstm", "mile", settings={"epochs": 2, "limit": 200}), "quick")
    scored = measure_averaging(run, tmp_path)["valid"]
    assert list(scored) == ["1", "2"]
    assert scored["1"]["raw_reliability"] != scored["2"]["raw_reliability"]
    with pytest.raises(MileError, match="new folder"):
        measure_averaging(run, tmp_path)
