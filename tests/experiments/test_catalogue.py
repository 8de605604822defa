"""The catalogue's cells become the right runs at each preset."""

import pytest

from mile_nb.experiments.catalogue import EXPERIMENTS
from mile_nb.experiments.cells import Cell, runs_of
from mile_nb.experiments.runner import plan
from mile_nb.experiments.study import Study, claim_table, open_study


@pytest.mark.parametrize("preset", ["quick", "laptop", "paper"])
def test_equal_runs_have_one_name(preset):
    runs = []
    for experiment in EXPERIMENTS.values():
        for cell in experiment.cells.values():
            runs += runs_of(cell, preset)
    names = {run.name for run in runs}
    configs = {run.config for run in runs}
    assert len(set(runs)) == len(names) == len(configs) < len(runs)


def test_the_paper_preset_has_five_folds_and_fine_tunes():
    runs = runs_of(EXPERIMENTS["stray"].cells["replace-2x: MILE"], "paper")
    assert [run.config.fold for run in runs] == [0, 1, 2, 3, 4]
    assert {run.config.encoder for run in runs} == {"bert"}
    assert not any(run.config.frozen for run in runs)


@pytest.mark.parametrize("name", ["pairs", "mutation", "harder", "students", "masks", "folds"])
def test_every_cell_of_the_papers_has_its_published_figure(name):
    study = open_study(name)
    for label in study.experiment.cells:
        assert study.published(label) or "twins" in label, label


@pytest.mark.parametrize(("preset", "expected"), [("laptop", 0), ("paper", 10)])
def test_the_students_experiment_cross_validates_math23k_only_at_the_paper_preset(preset, expected):
    folds = [run for run in plan("students", preset) if run.name.startswith("math23k-fold")]
    assert len(folds) == expected


def test_a_claim_appears_only_at_the_presets_that_run_its_cells(tmp_path):
    at_paper = claim_table(Study(EXPERIMENTS["students"].at("paper"), "paper", tmp_path))
    at_laptop = claim_table(open_study("students"))
    assert at_paper.published["Five folds: TSN-MD beats GTS"] == "+0.8"
    assert not any("Five" in claim for claim in at_laptop.index)


def test_the_folds_experiment_has_five_models_on_five_folds():
    expected = set()
    for model in ("lstm-mile", "lstm-mile-mutation=none", "lstm-tree", "gru-tree", "gru-tree-student"):
        expected |= {f"math23k-fold{fold}-{model}" for fold in range(5)}
    assert {run.name for run in plan("folds", "laptop")} == expected


def test_a_student_learns_from_the_teacher_of_its_own_fold():
    students = [run for run in plan("folds", "laptop") if run.teacher]
    assert [run.config.fold for run in students] == [0, 1, 2, 3, 4]
    assert [run.teacher.config.fold for run in students] == [0, 1, 2, 3, 4]


def test_a_cell_with_folds_repeats_every_fold_under_each_seed():
    cell = Cell("lstm", "mile", data="mawps", seeds_per_fold=2)
    seeds_and_folds = [(run.config.seed, run.config.fold) for run in runs_of(cell, "laptop")]
    assert seeds_and_folds == [(seed, fold) for seed in range(2) for fold in range(5)]
