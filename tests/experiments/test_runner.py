"""`mile experiment` trains what is missing, and nothing else."""

from pathlib import Path

from mile_nb.experiments import runner

WORDS = ["experiment", "memory", "--preset", "quick", "--out", "runs"]


def test_only_the_clones_own_notebooks_save_their_runs_in_the_clone(tmp_path, monkeypatch):
    monkeypatch.delenv("MILE_RUNS", raising=False)
    monkeypatch.setattr(runner, "CHECKOUT", tmp_path)
    for folder, home in [("nbs/experiments", "runs"), ("mile_course/experiments", "mile_course/experiments/runs")]:
        (tmp_path / folder).mkdir(parents=True)
        monkeypatch.chdir(tmp_path / folder)
        assert runner.runs_folder("quick").resolve() == (tmp_path / home / "quick").resolve()


def test_shards_cover_an_experiment_and_finished_runs_are_skipped(mile):
    status, tables, said = mile(*WORDS, "--shard", "1/2")
    assert status == 0
    assert "take about" in said.splitlines()[0]
    assert "0 of 1" in tables

    _, tables, _ = mile(*WORDS, "--shard", "2/2")
    assert "0 of 1" not in tables

    _, _, said = mile(*WORDS)
    assert "2 of 2 runs finished" in said
    assert len(list(Path("runs/quick/results").iterdir())) == 2

    path = next(Path("runs/quick/results").iterdir())
    path.write_text(path.read_text("utf-8").replace('"dropout": 0.1', '"dropout": 0.2'), "utf-8")
    status, _, said = mile(*WORDS)
    assert status == 2
    assert "dropout=0.2" in said
