"""No run learns from a model that has seen its test problems, and no other is refused."""

from dataclasses import replace

import pytest
from helpers import INPUTS, tiny

from mile_nb import Config, Dataset, MileError, Problem, Solver, ensemble, load_dataset, train
from mile_nb.datasets.alterations import alter
from mile_nb.model.leaks import all_seen, check_no_leak
from mile_nb.model.storage import load_model
from mile_nb.training.runs import starting_solver


def guard(model, data):
    stored = load_model(model)
    check_no_leak("it", stored.config, seen=all_seen(stored.config, stored.trained_on), data=data)


@pytest.mark.parametrize(
    ("model", "name", "fold"),
    [
        ("en", "mawps-cv", 0),
        ("en", "asdiv", 1),
        ("en", "asdiv-a", 3),
        ("en", "mawps", 0),
        ("en", "mawps-cv+no-question", 0),
        ("en-1", "asdiv", 0),
        ("zh-1", "ape5k", None),
    ],
)
def test_a_shipped_model_is_refused_on_its_sources(model, name, fold, public_data):
    with pytest.raises(MileError, match=f"has seen the test problems of {name.partition('+')[0]}"):
        train(Config(name, fold=fold, start_from=model))


@pytest.mark.parametrize("name", ["svamp", "asdiv"])
def test_a_shipped_model_may_start_where_its_test_problems_were_held_out(name, public_data):
    guard("en", load_dataset(name))


@pytest.fixture(scope="module")
def source(few, tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    train(tiny(), folder, data=replace(few, name="first.csv"), progress=False)
    return folder


@pytest.mark.parametrize("role", ["start_from", "teacher"])
def test_the_same_problems_under_another_name_are_found(role, source, few):
    data = Dataset("copy.csv", train=few.valid, valid=[], test=few.train[:10])
    with pytest.raises(MileError, match=r"seen the test problems of copy\.csv \(10 of 10.*split column"):
        train(tiny(**{role: source}), data=data)


def test_a_leak_is_found_through_a_student_and_in_an_ensemble(source, few, tmp_path):
    other = Dataset("other.csv", train=few.valid, valid=[], test=[])
    train(tiny(teacher=source), tmp_path / "student", data=other, progress=False)
    ensemble([train(tiny(), data=other, progress=False), source]).save(tmp_path / "both")
    for teacher in ("student", "both"):
        with pytest.raises(MileError, match="seen the test problems"):
            train(tiny(teacher=tmp_path / teacher), data=replace(other, test=few.train[:10]))


def test_the_sets_own_twins_and_a_chance_one_are_no_leak(source, few):
    guard(source, replace(few, name="first.csv", test=few.train[:10]))
    guard(source, Dataset("mine.csv", train=few.valid, valid=[], test=[few.train[0], *few.test[:5]]))


def test_another_file_of_the_same_name_is_no_leak(source, few):
    guard(source, Dataset("first.csv", train=few.valid, valid=[], test=few.test, fold=2))


def test_a_model_without_a_fingerprint_is_judged_by_its_data(starter, few):
    old = INPUTS / "format1/gru-mile"
    assert Solver.load(old).trained_on is None
    with pytest.raises(MileError, match="seen the test problems"):
        guard(old, Dataset("mine.csv", train=few.valid, valid=[], test=starter.train[:10]))
    mine = Dataset("mine.csv", train=[Problem.from_text("Add 3 to 4.", "3+4")], valid=[], test=few.test)
    child, _ = starting_solver(Config(start_from=old), mine, progress=False)
    assert starter.train[0] in child.trained_on


def test_a_model_that_trained_on_altered_texts_has_seen_their_problems(few, tmp_path):
    train(tiny(), tmp_path, data=alter(few, "no-question"), progress=False)
    with pytest.raises(MileError, match="seen the test problems"):
        guard(tmp_path, Dataset("mine.csv", train=few.valid, valid=[], test=few.train[:10]))
