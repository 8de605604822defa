from mile_nb.experiments.cells import Cell, runs_of
from mile_nb.experiments.runner import train_run
from mile_nb.experiments.thawing import measure_thawing


def test_a_thawed_run_names_the_frozen_one_that_it_started_from(tmp_path, monkeypatch):
    monkeypatch.setenv("MILE_CACHE", str(tmp_path / "cache"))
    (frozen,) = runs_of(Cell("bert", "mile", settings={"epochs": 1, "limit": 100}, best=True), "quick")
    train_run(frozen, tmp_path, results=tmp_path / "results")
    record = measure_thawing(frozen, tmp_path, layers=1, epochs=1)
    assert record["start_checksum"] == frozen.read_result(tmp_path / "results")["weights_checksum"]
    assert record["config"]["trained_layers"] == 1
    assert [point["epoch"] for point in record["curve"]] == [0, 1]
    assert record["config"]["start_from"] == frozen.name
