"""Scores, tables and verdicts follow the result files."""

import json
from dataclasses import asdict

import pytest

from mile_nb import compare
from mile_nb.experiments.catalogue import EXPERIMENTS, Experiment
from mile_nb.experiments.cells import Cell, runs_of
from mile_nb.experiments.study import Study, claim_table, leaderboard, open_study, score_table
from mile_nb.experiments.verdicts import judge, judge_thesis
from mile_nb.scoring.comparison import Difference
from mile_nb.scoring.records import RESULTS, committed

CELLS = {"a": Cell("lstm", "mile"), "b": Cell("lstm", "tree"), "c": Cell("lstm", "lstm"), "d": Cell("gru", "tree")}


def result(right, total):
    real = committed("math23k-lstm-mile")
    return real | {"test": real["test"] | {"right": list(right), "total": total, "answer_accuracy": len(right) / total}}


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
    expected = ["holds", "does not hold", "too close to tell", "not run"]
    assert claim_table(study).verdict.tolist() == expected


def test_a_thesis_holds_with_all_its_claims_and_falls_with_one(study_of):
    assert ": holds" in study_of("ab").verdict()
    assert ": holds in part (1 for, 1 too close)" in study_of("ab", "ac").verdict()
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


def test_a_study_compares_as_the_command_does_over_every_seed():
    three_seeds = [RESULTS / f"math23k-lstm-mile{seed}.json" for seed in ("", "-seed1", "-seed2")]
    study = open_study("pairs")
    found = study.differences()["LSTM / MILE", "LSTM / LSTM"]
    assert found == compare(three_seeds, RESULTS / "math23k-lstm-lstm.json")
    assert found.value == pytest.approx(study.score("LSTM / MILE").accuracy - study.score("LSTM / LSTM").accuracy)


@pytest.mark.parametrize(
    ("low", "high", "published", "verdict"),
    [
        (1, 3, 2, "holds"),
        (1, 3, None, "holds"),
        (1, 3, 40, "holds, but smaller than published"),
        (-1, 1, 2, "published effect ruled out"),
        (-1, 3, 2, "too close to tell"),
        (-1, 1, None, "too close to tell"),
        (-3, -1, 2, "does not hold"),
    ],
)
def test_a_verdict_sets_the_interval_against_zero_and_the_published_effect(low, high, published, verdict):
    assert judge(Difference((low + high) / 200, low / 100, high / 100, p_value=0.5), published) == verdict


def test_a_thesis_with_undecided_claims_says_how_far_it_holds():
    assert judge_thesis(17 * ["holds"] + 6 * ["too close to tell"]) == "mostly holds"
    assert judge_thesis(["too close to tell", "published effect ruled out"]) == "published effect ruled out"
    assert judge_thesis(["too close to tell"]) == "too close to tell"


def test_the_claim_on_stray_numbers_is_about_what_each_decoder_loses():
    study = open_study("stray")
    lost = {
        name: study.score(f"original: {name}").accuracy - study.score(f"replace-2x: {name}").accuracy
        for name in ("MILE", "LSTM")
    }
    claim = ("replace-2x: MILE", "replace-2x: LSTM")
    assert study.difference(*claim).value == pytest.approx(lost["LSTM"] - lost["MILE"])
    assert study.published_difference(*claim) == pytest.approx((78.0 - 30.6) - (82.5 - 74.1))
    assert "published effect ruled out" in study.verdict()


def test_the_miniature_that_stands_in_for_bert_is_labelled(tmp_path):
    for preset, count in [("quick", 3), ("laptop", 0)]:
        labels = score_table(Study(EXPERIMENTS["pairs"], preset, tmp_path)).index
        assert sum("tiny random BERT" in label for label in labels) == count
