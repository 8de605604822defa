"""`compare` pairs only the same problems, and its interval counts both kinds of luck."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from mile_nb import MileError, Problem, Solver, compare, evaluate, score
from mile_nb.scoring.comparison import difference_of_runs
from mile_nb.scoring.outcomes import outcomes_of
from mile_nb.scoring.records import RESULTS


def problems(count=400, noun="plums"):
    return [Problem.from_text(f"Ada has {size} {noun}.", str(size), id=str(size)) for size in range(1, count + 1)]


def system(right, on=None):
    """An evaluation that gets the first `right` problems right."""
    on = on or problems()
    return score([problem.answer if place < right else None for place, problem in enumerate(on)], on)


def test_the_difference_is_in_points_and_about_the_first_side():
    found = compare(system(300), system(260))
    assert found.difference == pytest.approx(10)
    assert 0 < found.interval[0] < 10 < found.interval[1] < 20
    assert found.verdict == "better"
    assert compare(system(260), system(300)).verdict == "worse"
    assert compare(system(300), system(300)).verdict == "too close to tell"


def test_seeds_that_disagree_widen_the_interval():
    steady = compare([system(right) for right in (299, 300, 301)], [system(260)] * 3)
    wild = compare([system(right) for right in (240, 300, 360)], [system(260)] * 3)
    assert steady.difference == pytest.approx(wild.difference)
    assert steady.verdict == "better"
    assert wild.verdict == "too close to tell"
    low, high = outcomes_of([system(right) for right in (240, 300, 360)]).interval
    assert low < 0.6 < 0.9 < high


def test_two_equal_models_are_seldom_told_apart_by_three_seeds():
    rng = np.random.default_rng(0)

    def three_seeds(ease):
        luck = rng.normal(0, 0.04, size=(3, 1))
        return (rng.random((3, 2000)) < ease + luck).astype(float)

    verdicts = []
    for _ in range(300):
        ease = rng.uniform(0.2, 0.8, size=2000)
        verdicts.append(difference_of_runs([[three_seeds(ease)], [three_seeds(ease)]]).verdict)
    assert verdicts.count("too close to tell") >= 0.93 * 300


def test_folds_are_pooled_in_any_order():
    one = problems(100)
    other = problems(300, "pears")  # the same ids again
    found = compare([system(50, one), system(250, other)], [system(200, other), system(60, one)])
    assert found.difference == pytest.approx(100 * 40 / 400)


def test_the_order_of_problems_and_repeated_ids_do_not_matter():
    nameless = [replace(problem, id="") for problem in problems(10)]
    found = compare(system(6, nameless), system(4, nameless[::-1]))
    assert found.difference == pytest.approx(20)
    assert found.p_value > 0.7  # six wins and four losses


@pytest.mark.parametrize("others", [problems(noun="pears"), problems(399)])
def test_other_problems_under_the_same_ids_are_refused(others):
    with pytest.raises(MileError, match="different problems"):
        compare(system(300), system(300, others))


@pytest.mark.parametrize("side", [[], 0.75, "nowhere", [None]])
def test_what_is_no_evaluation_or_run_is_refused(side):
    with pytest.raises(MileError):
        compare(side, system(300))


def test_a_run_folder_stands_for_its_test_score(trained, starter):
    evaluation = evaluate(Solver.load(trained), starter.test)
    nothing = score([None] * len(starter.test), starter.test)
    assert compare(trained, nothing) == compare(evaluation, nothing)
    assert compare(trained, nothing).difference == pytest.approx(100 * evaluation.answer_accuracy)


def test_results_of_the_first_format_are_paired_by_their_data_sets_name(trained):
    mile = RESULTS / "math23k-lstm-mile.json"
    assert compare(mile, RESULTS / "math23k-gru-tree.json").difference == pytest.approx(2.0)
    with pytest.raises(MileError, match="different problems"):
        compare(mile, trained)
    with pytest.raises(MileError, match="does not say which problems"):
        compare(mile, system(300))


def test_a_folder_of_runs_must_hold_one_config(trained, tmp_path):
    for name in ("one", "two"):
        shutil.copytree(trained, tmp_path / name)
    assert compare(tmp_path, trained).difference == 0
    result = json.loads((trained / "result.json").read_text("utf-8"))
    result["config"]["dropout"] = 0.9
    (tmp_path / "two/result.json").write_text(json.dumps(result))
    with pytest.raises(MileError, match="more than seed and fold"):
        compare(tmp_path, trained)
