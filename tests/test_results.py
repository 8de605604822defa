"""The committed result files are whole, and the README repeats them faithfully."""

import re
from pathlib import Path

import pytest

from mile_nb import Config, MileError
from mile_nb.experiments.records import compare, pool_folds
from mile_nb.training.results import read_result

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / "nbs/experiments/results"


@pytest.mark.parametrize("path", sorted(RESULTS.glob("m*.json")), ids=lambda path: path.stem)
def test_a_run_is_on_record(path):
    result = read_result(path)
    assert re.fullmatch("[0-9a-f]{12}", result["commit"]) and result["hardware"]["cpu"]
    assert len(result["curve"]) == Config(**result["config"]).epochs
    for scores in (result["valid"], result["test"]):
        assert len(set(scores["right"])) / scores["total"] == scores["answer_accuracy"]
    assert not set(result["valid"]["right"]) & set(result["test"]["right"])


def test_the_readmes_figures_are_those_of_their_files():
    rows = re.findall(r"\]\((nbs/\S+\.json)\) \| ([\d.]+) \|", (ROOT / "README.md").read_text("utf-8"))
    assert rows and all(
        f"{100 * read_result(ROOT / path)['test']['answer_accuracy']:.1f}" == shown for path, shown in rows
    )


def test_folds_are_pooled_and_only_like_runs_are_compared():
    def run(fold, right, total):
        return {"config": {"data": "mawps", "fold": fold}, "test": {"right": list(right), "total": total}}

    ours, theirs = [run(0, "ab", 4), run(1, "xyz", 6)], [run(0, "a", 4), run(1, "xy", 6)]
    assert pool_folds(ours)["test"]["answer_accuracy"] == 0.5 and compare(ours, theirs).value == 0.2
    with pytest.raises(MileError, match="different problems"):
        compare(ours[:1], theirs[1:])
