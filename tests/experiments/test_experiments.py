import json
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import tiny
from matplotlib import pyplot

from mile_nb import MileError, train
from mile_nb.datasets.alterations import SIZES, alter
from mile_nb.datasets.synthetic.reuse import reuse_dataset, reuses
from mile_nb.experiments.catalogue import EXPERIMENTS, Experiment
from mile_nb.experiments.cells import Cell, runs_of
from mile_nb.experiments.runner import plan
from mile_nb.experiments.study import Study, claim_table, open_study, score_table
from mile_nb.model.config import stored_config
from mile_nb.scoring.records import RESULTS
from mile_nb.scoring.results import read_result
from mile_nb.viz.charts import learning_curves


@pytest.mark.parametrize("size", ["number", "formula"])
def test_a_hard_split_tests_on_the_largest(few, size):
    data = alter(few, f"{size}-0.3")
    sizes = [SIZES[size](problem) for problem in data.test]
    assert len(sizes) == 36 and sizes == sorted(sizes) and sizes[0] >= max(map(SIZES[size], [*data.train, *data.valid]))
    assert len({problem.id for part in (data.train, data.valid, data.test) for problem in part}) == 120


@pytest.mark.parametrize("times", [2, 3])
def test_stray_numbers_leave_the_formula_right(few, times):
    for clean, noisy in zip(few.test, alter(few, f"replace-{times}x").test, strict=True):
        count, words = len(clean.numbers), len(clean.pieces) - len(clean.numbers)
        assert len(noisy.numbers) == count + min(times * count, words // 2) and len(noisy.pieces) == len(clean.pieces)
        assert noisy.formula.to_infix() == clean.formula.to_infix()
        assert [int(noisy.text[number.start : number.end]) for number in noisy.numbers] == list(noisy.formula.numbers)


def test_a_removed_question_keeps_its_numbers(few):
    for whole, cut in zip(few.test, alter(few, "no-question").test, strict=True):
        assert "?" not in cut.text and cut.text.startswith(whole.text.split(".")[0]) and cut.formula == whole.formula


def test_enriching_leaves_the_test_part_alone(few):
    data = alter(few, "enriched")
    assert (len(data.train), data.valid, data.test) == (1050, [], few.test) and not set(data.train) & set(few.test)


def test_a_run_without_validation_records_no_accuracy_and_can_be_charted(few, tmp_path):
    train(tiny(epochs=2), tmp_path, data=replace(few, valid=[]), progress=False)
    result = read_result(tmp_path / "result.json")
    assert [list(point) for point in result["curve"]] == [["epoch", "loss", "seconds"]] * 2
    learning_curves({"run": result})
    assert [len(axes.lines) for axes in pyplot.gcf().axes] == [1, 0]
    pyplot.close()


def test_the_reuse_set_has_both_kinds():
    data = reuse_dataset(100, 10, 10)
    assert not data.skipped() and {min(reuses(problem), 2) for problem in data.train} == {0, 1, 2}


@pytest.mark.parametrize("preset", ["quick", "laptop", "paper"])
def test_equal_runs_have_one_name(preset):
    runs = [run for each in EXPERIMENTS.values() for cell in each.cells.values() for run in runs_of(cell, preset)]
    assert len(set(runs)) == len({run.name for run in runs}) == len({run.config for run in runs}) < len(runs)


def test_the_paper_preset_has_five_folds_and_fine_tunes():
    runs = runs_of(EXPERIMENTS["stray"].cells["replace-2x: MILE"], "paper")
    assert [(run.config.fold, run.config.encoder, run.config.frozen) for run in runs] == [
        (f, "bert", False) for f in range(5)
    ]


def test_committed_results_are_those_of_todays_preset():
    done = [run for run in plan("all", "laptop") if (RESULTS / f"{run.name}.json").exists()]
    for run in done:
        stored = stored_config(read_result(RESULTS / f"{run.name}.json")["config"])
        assert replace(stored, teacher=run.config.teacher, pretrained=None) == run.config, run.name
    assert len(done) > 15


def test_every_cell_of_the_papers_has_its_published_figure():
    for name in ("pairs", "mutation", "harder", "students", "masks"):
        study = open_study(name)
        assert all(study.published(label) or "enriched" in label for label in study.experiment.cells), name


def test_only_the_paper_preset_cross_validates_the_student_on_math23k(tmp_path):
    folds = [sum(run.name.startswith("math23k-fold") for run in plan("students", p)) for p in ("laptop", "paper")]
    study = Study(EXPERIMENTS["students"].at("paper"), "paper", tmp_path)
    assert folds == [0, 10] and claim_table(study).published["Five folds: TSN-MD beats GTS"] == "+0.8"
    assert not any("Five" in claim for claim in claim_table(open_study("students")).index)


def test_verdicts_follow_the_files(tmp_path):
    cells = {"a": Cell("lstm", "mile"), "b": Cell("lstm", "tree"), "c": Cell("lstm", "lstm"), "d": Cell("gru", "tree")}
    for label, count in {"a": 700, "b": 600, "c": 699}.items():
        record = {
            "config": {"data": "math23k", "fold": None, "seed": 0},
            "test": {"total": 1000, "right": list(range(count))},
        }
        (tmp_path / f"{runs_of(cells[label], 'laptop')[0].name}.json").write_text(
            json.dumps({"format_version": 1} | record)
        )

    def study(*claims):
        return Study(Experiment("", "it", cells, claims), "laptop", tmp_path)

    verdicts = claim_table(study("ab", "ba", "ac", "ad")).verdict.tolist()
    assert verdicts == ["holds", "does not hold", "too close to tell at this budget", "not run"]
    assert score_table(study())["ours, %"].tolist() == ["70.0", "60.0", "69.9", "not run"]
    assert ": holds" in study("ab").verdict() and "undecided" in study("ab", "ad").verdict()
    assert "does not hold" in study("ba", "ad").verdict()


def test_shards_cover_an_experiment_and_finished_runs_are_skipped(mile):
    words = ["experiment", "reuse", "--preset", "quick", "--out", "runs"]
    status, out, said = mile(*words, "--shard", "1/2")
    assert status == 0 and "take about" in said.splitlines()[0] and "not run" in out
    assert "not run" not in mile(*words, "--shard", "2/2")[1]
    assert "3 of 3 runs finished" in mile(*words)[2] and len(list(Path("runs/quick/results").iterdir())) == 3
    assert "quick preset" in mile("experiment", "reuse", "--results", "runs/quick/results")[2]


def test_a_teacher_from_another_split_is_refused(trained, few):
    with pytest.raises(MileError, match=r"seen the test problems of number-0\.2"):
        train(tiny(teacher=trained), data=alter(few, "number-0.2"), progress=False)
