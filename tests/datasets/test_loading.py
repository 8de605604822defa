"""`load_dataset` tells names from files, and refuses what does not fit either."""

import pytest

from mile_nb import MileError, load_dataset
from mile_nb.datasets.alterations import alter
from mile_nb.datasets.names import ALTERATIONS, DATASETS


@pytest.mark.parametrize("name", DATASETS)
def test_every_listed_name_has_a_loader_that_checks_the_fold(name, tmp_path, monkeypatch):
    monkeypatch.setenv("MILE_DATA", str(tmp_path))  # empty, so that nothing is read or downloaded
    with pytest.raises(MileError, match=r"has no folds|no fold 9|MILE_DATA has no"):
        load_dataset(name, fold=9)


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_every_listed_alteration_can_be_made_and_joins_the_name(few, alteration):
    assert alter(few, alteration).name == f"starter+{alteration}"


def test_an_unknown_alteration_is_refused_with_the_choices(few):
    with pytest.raises(MileError, match="no-question"):
        alter(few, "shuffled")


def test_a_file_may_have_a_plus_in_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "starter+mine.csv").write_text("text,equation\nHalve 8.,8/2\n")
    (problem,) = load_dataset("starter+mine.csv").train
    assert problem.answer == 4


def test_an_unknown_name_is_refused_with_the_choices():
    with pytest.raises(MileError, match="math23k"):
        load_dataset("math24k")


def test_a_named_set_takes_no_options_for_reading_a_file():
    with pytest.raises(MileError, match="not a file"):
        load_dataset("starter", encoding="gbk")
