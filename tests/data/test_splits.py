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
