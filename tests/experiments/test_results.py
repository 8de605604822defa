"""The committed result files are whole and current, and the README repeats them faithfully."""

import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest

from mile_nb import Config
from mile_nb.experiments.runner import plan
from mile_nb.model.config import stored_config
from mile_nb.model.storage import SHIPPED
from mile_nb.scoring.records import RESULTS
from mile_nb.scoring.results import read_result

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("path", sorted(RESULTS.glob("*-*.json")), ids=lambda path: path.stem)
def test_a_run_is_on_record(path):
    result = read_result(path)
    assert re.fullmatch("[0-9a-f]{12}", result["commit"])
    assert result["hardware"]["cpu"]
    assert len(result["curve"]) == Config(**result["config"]).epochs
    for part in ("valid", "test"):
        assert len(set(result[part]["right"])) / result[part]["total"] == result[part]["answer_accuracy"]
    assert not set(result["valid"]["right"]) & set(result["test"]["right"])


def git(*words):
    return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, text=True).stdout


def test_every_result_names_a_commit_of_this_history():
    if not shutil.which("git") or git("rev-parse", "--is-shallow-repository").strip() != "false":
        pytest.skip("needs the repository's whole history")
    history = {commit[:12] for commit in git("rev-list", "HEAD").split()}
    if not any(commit.startswith("72337a1") for commit in history):
        pytest.skip("these files have been copied into another repository")
    paths = [*RESULTS.glob("*.json"), SHIPPED / "en/result.json", SHIPPED / "zh/result.json"]
    assert not [path.name for path in paths if read_result(path)["commit"] not in history]


def test_committed_results_are_those_of_todays_preset():
    done = [run for run in plan("all", "laptop") if run.result_file(RESULTS).exists()]
    assert len(done) > 15
    for run in done:
        stored = stored_config(read_result(run.result_file(RESULTS))["config"])
        stored = replace(stored, pretrained=None, revision=None)  # which training fills in
        assert replace(stored, teacher=run.config.teacher, operators=run.config.operators) == run.config, run.name


def test_the_readmes_figures_are_those_of_their_files():
    rows = re.findall(r"^(\|.*\.json\)) \| ([\d.]+) \|", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert rows
    for links, shown in rows:
        paths = re.findall(r"\((nbs/\S+\.json)\)", links)
        mean = fmean(read_result(ROOT / path)["test"]["answer_accuracy"] for path in paths)
        assert f"{100 * mean:.1f}" == shown
