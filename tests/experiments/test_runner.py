"""`mile experiment` trains what is missing, and nothing else."""

from pathlib import Path

WORDS = ["experiment", "reuse", "--preset", "quick", "--out", "runs"]


def test_shards_cover_an_experiment_and_finished_runs_are_skipped(mile):
    status, tables, said = mile(*WORDS, "--shard", "1/2")
    assert status == 0
    assert "take about" in said.splitlines()[0]
    assert "not run" in tables

    _, tables, _ = mile(*WORDS, "--shard", "2/2")
    assert "not run" not in tables

    _, _, said = mile(*WORDS)
    assert "3 of 3 runs finished" in said
    assert len(list(Path("runs/quick/results").iterdir())) == 3

    status, _, said = mile("experiment", "reuse", "--results", "runs/quick/results")
    assert status == 2
    assert "quick preset" in said
