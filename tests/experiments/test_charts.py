"""Charts draw what the result files hold, and leave out what they lack."""

from dataclasses import replace

import pytest
from helpers import tiny
from matplotlib import pyplot

from mile_nb import train
from mile_nb.experiments.catalogue import EXPERIMENTS
from mile_nb.experiments.study import Study, open_study
from mile_nb.scoring.comparison import Difference
from mile_nb.scoring.results import read_result
from mile_nb.viz.intervals import differences
from mile_nb.viz.run_charts import learning_curves
from mile_nb.viz.study_charts import score_chart


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    pyplot.close("all")


def marks(shape):
    return [line.get_xdata()[0] for line in pyplot.gca().lines if line.get_marker() == shape]


def test_a_run_without_validation_records_no_accuracy_and_can_be_charted(few, tmp_path):
    train(tiny(epochs=2), tmp_path, data=replace(few, valid=[]), progress=False)
    result = read_result(tmp_path / "result.json")
    assert [list(point) for point in result["curve"]] == [["epoch", "loss", "seconds"]] * 2
    learning_curves({"run": result})
    assert [len(axes.lines) for axes in pyplot.gcf().axes] == [1, 0]


def test_a_score_is_drawn_beside_its_published_figure():
    study = open_study("pairs")
    score_chart(study, "", ["BERT / MILE"])
    assert marks("o") == [100 * study.score("BERT / MILE").accuracy]
    assert marks("D") == [study.published("BERT / MILE")]


def test_a_cell_without_results_is_drawn_as_not_run(tmp_path):
    score_chart(Study(EXPERIMENTS["pairs"], "laptop", tmp_path), "", ["BERT / MILE"])
    assert marks("o") == []
    assert [text.get_text() for text in pyplot.gca().texts] == ["not run"]


def test_a_difference_is_drawn_in_points_with_its_interval():
    differences({"a − b": Difference(value=0.25, low=-0.125, high=0.5, p_value=0.1)}, "")
    assert marks("o") == [25]
    assert [-12.5, 50] in [list(line.get_xdata()) for line in pyplot.gca().lines]
