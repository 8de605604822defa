"""Splits lose no problem, and let nothing leak from the test part."""

import pandas as pd
import pytest

from mile_nb import MileError, load_dataset
from mile_nb.data.splits import split_fold, wording


def test_folds_test_every_problem_once(starter):
    problems = starter.train[:103]
    tested = []
    for fold in range(5):
        train, valid, test = split_fold(problems, fold)
        assert all([train, valid, test])
        assert sorted(problem.id for problem in train + valid + test) == sorted(problem.id for problem in problems)
        tested += test
    assert tested == problems


def test_a_fold_that_does_not_exist_is_refused():
    with pytest.raises(MileError, match="no fold 5"):
        split_fold([], 5)


@pytest.fixture
def split_by_column():
    rows = [("3 hours", "3*60", "train"), ("2 weeks", "2*7", "Test"), ("4 hours", "4*60", "dev"), ("5", "5", "later")]
    return load_dataset(pd.DataFrame(rows, columns=["text", "equation", "split"]))


def test_constants_come_from_the_training_part_alone(split_by_column):
    assert 60 in split_by_column.constants
    assert 7 not in split_by_column.constants
    assert "60" in split_by_column.notes[0]


def test_an_unknown_split_and_a_missing_constant_are_reported_with_their_places(split_by_column):
    skipped = [(entry["place"], entry["split"]) for entry in split_by_column.skipped()]
    assert skipped == [("index 3", "train"), ("index 1", "test")]


def test_a_files_test_part_has_no_twin_in_the_other_parts(starter):
    rows = [{"text": problem.text, "equation": problem.formula.to_infix()} for problem in starter.train[:150]]
    data = load_dataset(pd.DataFrame(rows * 2))
    assert (len(data.train), len(data.valid), len(data.test)) == (240, 30, 30)
    seen = {wording(problem) for problem in [*data.train, *data.valid]}
    assert seen.isdisjoint(wording(problem) for problem in data.test)


@pytest.fixture
def twins(starter):
    """A table in which every problem stands three times, far apart."""
    rows = [{"text": problem.text, "equation": problem.formula.to_infix()} for problem in starter.train[:60]]
    return pd.DataFrame(rows * 3)


def families(data):
    return [{wording(problem) for problem in part} for part in (data.train, data.valid, data.test)]


def test_a_files_folds_test_every_row_once_and_keep_twins_on_one_side(twins):
    tested = []
    for fold in range(5):
        data = load_dataset(twins, fold)
        train, valid, test = families(data)
        assert all([train, valid, test])
        assert len(train | valid | test) == len(train) + len(valid) + len(test)
        assert 30 <= len(data.test) <= 42
        tested += [int(problem.id) for problem in data.test]
    assert sorted(tested) == list(range(1, 181))


@pytest.mark.parametrize("fold", [None, 0, 3])
def test_rows_marked_as_test_remain_the_test_part_and_twins_do_not_validate_each_other(twins, fold):
    twins["split"] = (["test"] * 10 + ["train"] * 50) * 3
    data = load_dataset(twins, fold)
    assert [problem.split for problem in data.test] == ["test"] * 30
    assert len(data.train) + len(data.valid) == 150
    train, valid, _ = families(data)
    assert valid
    assert valid.isdisjoint(train)


def test_rows_marked_as_valid_validate_in_every_fold(twins):
    twins["split"] = ["dev"] * 10 + ["train"] * 170
    for fold in range(5):
        data = load_dataset(twins, fold)
        assert [problem.split for problem in data.valid] == ["dev"] * 10
        train, valid, test = families(data)
        assert test.isdisjoint(train | valid)


def test_a_file_of_one_family_has_no_folds():
    with pytest.raises(MileError, match="differ in more than their numbers"):
        load_dataset(pd.DataFrame({"text": [f"Add {size} and 1." for size in range(60)]}), fold=0)
