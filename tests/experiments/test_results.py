"""The committed result files are whole, and the README repeats them faithfully."""

import re
from pathlib import Path

import pytest

from mile_nb import Config, MileError
from mile_nb.scoring.records import compare, score
from mile_nb.scoring.results import read_result

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "nbs/experiments/results"


@pytest.mark.parametrize("path", sorted(RESULTS.glob("*-*.json")), ids=lambda path: path.stem)
def test_a_run_is_on_record(path):
    result = read_result(path)
    assert re.fullmatch("[0-9a-f]{12}", result["commit"]) and result["hardware"]["cpu"]
    assert len(result["curve"]) == Config(**result["config"]).epochs
    valid = [] if "enriched" in path.stem else [result["valid"]]
    for scores in (*valid, result["test"]):
        assert len(set(scores["right"])) / scores["total"] == scores["answer_accuracy"]
    assert not any(set(scores["right"]) & set(result["test"]["right"]) for scores in valid)


def test_the_readmes_figures_are_those_of_their_files():
    rows = re.findall(r"\]\((nbs/\S+\.json)\) \| ([\d.]+) \|", (ROOT / "README.md").read_text("utf-8"))
    assert rows and all(
        f"{100 * read_result(ROOT / path)['test']['answer_accuracy']:.1f}" == shown for path, shown in rows
    )


def run(right, total, fold=None, seed=0):
    return {"config": {"data": "mawps", "fold": fold, "seed": seed}, "test": {"right": list(right), "total": total}}


def test_folds_are_pooled_and_only_like_runs_are_compared():
    ours, theirs = [run("ab", 4, 0), run("xyz", 6, 1)], [run("a", 4, 0), run("xy", 6, 1)]
    assert score(ours).accuracy == 0.5 and compare(score(ours), score(theirs)).value == 0.2
    with pytest.raises(MileError, match="different problems"):
        compare(score(ours[:1]), score(theirs[1:]))


def test_seeds_are_averaged_and_their_spread_widens_the_interval():
    ours, theirs = score([run("abc", 4), run("a", 4, seed=1)]), score([run("a", 4), run("a", 4, seed=1)])
    difference = compare(ours, theirs)  # by problem 0, 1/2, 1/2, 0; by seed 1/2, 0
    assert (ours.accuracy, difference.value) == (0.5, 0.25)
    assert difference.high - 0.25 == pytest.approx(1.96 * (1 / 12 / 4 + 1 / 8 / 2) ** 0.5)
    assert compare(score([run("a", 4, seed=2)]), theirs) is None
