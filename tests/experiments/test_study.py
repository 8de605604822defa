"""Scores, tables and verdicts follow the result files."""

import json
from dataclasses import asdict

import pytest

from mile_nb import MileError
from mile_nb.experiments.catalogue import EXPERIMENTS, Experiment
from mile_nb.experiments.cells import Cell, runs_of
from mile_nb.experiments.study import Study, claim_table, leaderboard, score_table
from mile_nb.scoring.records import committed, compare, score

CELLS = {"a": Cell("lstm", "mile"), "b": Cell("lstm", "tree"), "c": Cell("lstm", "lstm"), "d": Cell("gru", "tree")}


def result(right, total, fold=None, seed=0):
    real = committed("math23k-lstm-mile")
    config = real["config"] | {"data": "mawps", "fold": fold, "seed": seed}
    test = real["test"] | {"right": list(right), "total": total}
    return real | {"config": config, "test": test}


@pytest.fixture
def study_of(tmp_path):
    """Makes a study with some claims, in which a scores 70%, b 60% and c 69.9%, and d has not been run."""
    for label, count in {"a": 700, "b": 600, "c": 699}.items():
        (run,) = runs_of(CELLS[label], "laptop")
        record = result(range(count), 1000) | {"config": asdict(run.config)}
        run.result_file(tmp_path).write_text(json.dumps(record))

    def make(*claims):
        experiment = Experiment(source="", thesis="it", cells=CELLS, claims=claims)
        return Study(experiment, "laptop", tmp_path)

    return make


def test_a_cell_shows_its_score_or_that_it_was_not_run(study_of):
    assert score_table(study_of())["ours, %"].tolist() == ["70.0", "60.0", "69.9", "not run"]


def test_a_claims_verdict_is_that_of_its_difference(study_of):
    study = study_of("ab", "ba", "ac", "ad")
    verdicts = [difference and difference.verdict for difference in study.differences().values()]
    assert verdicts == ["better", "worse", "too close to tell", None]
    expected = ["holds", "does not hold", "too close to tell at this budget", "not run"]
    assert claim_table(study).verdict.tolist() == expected


def test_a_thesis_holds_with_all_its_claims_and_falls_with_one(study_of):
    assert ": holds" in study_of("ab").verdict()
    assert ": too close" in study_of("ab", "ac").verdict()
    assert "undecided" in study_of("ab", "ad").verdict()
    assert "does not hold" in study_of("ba", "ad").verdict()
    assert "no claim" in study_of().verdict()


def test_a_partial_set_of_folds_has_no_score_and_stays_off_the_leaderboard(tmp_path):
    folds = Study(EXPERIMENTS["folds"], "laptop", tmp_path)
    public = committed("math23k-gru-tree")
    (tmp_path / "math23k-gru-tree.json").write_text(json.dumps(public))
    for run in folds.runs("GTS"):
        assert folds.score("GTS") is None
        config = public["config"] | {"fold": run.config.fold}
        run.result_file(tmp_path).write_text(json.dumps(public | {"config": config}))
    assert folds.score("GTS").total == 5 * public["test"]["total"]
    assert list(leaderboard(Study(EXPERIMENTS["best"], "laptop", tmp_path)).index) == ["gru-tree"]


def test_folds_are_pooled_and_only_like_runs_are_compared():
    ours = [result("ab", 4, fold=0), result("xyz", 6, fold=1)]
    theirs = [result("a", 4, fold=0), result("xy", 6, fold=1)]
    assert score(ours).accuracy == 0.5
    assert compare(score(ours), score(theirs)).value == 0.2
    with pytest.raises(MileError, match="different problems"):
        compare(score(ours[:1]), score(theirs[1:]))


def test_seeds_are_averaged_and_their_spread_widens_the_interval():
    ours = score([result("abc", 4), result("a", 4, seed=1)])
    theirs = score([result("a", 4), result("a", 4, seed=1)])
    difference = compare(ours, theirs)  # by problem 0, 1/2, 1/2, 0; by seed 1/2, 0
    assert ours.accuracy == 0.5
    assert difference.value == 0.25
    assert difference.high - 0.25 > 1.96 * (1 / 12 / 4 + 1 / 8 / 2) ** 0.5  # two seeds say little of their spread


def test_scores_with_no_seed_in_common_are_not_compared():
    assert compare(score([result("a", 4, seed=2)]), score([result("a", 4)])) is None
