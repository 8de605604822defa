"""Every problem of Math23K and MAWPS is accounted for."""

import pytest

from mile_nb import load_dataset


def sizes(data):
    return len(data.train), len(data.valid), len(data.test)


def test_math23k_has_its_public_split_and_every_test_problem_can_be_scored(math23k):
    assert sizes(math23k) == (21162, 1000, 1000)
    assert all(problem.answer is not None and problem.numbers for problem in math23k.test)


def test_math23ks_few_unusable_labels_each_have_a_reason(math23k):
    reasons = {entry["id"]: entry["reason"] for entry in math23k.skipped()}
    disagreeing = {id for id, reason in reasons.items() if "disagrees" in reason}
    assert len(math23k.usable()) > 21100
    assert {"8883", "10431", "17520"} <= set(reasons)
    assert disagreeing == {"4303", "9718", "9761", "12495", "22085"}


def test_a_fold_of_math23k_tests_a_fifth(public_data):
    assert sizes(load_dataset("math23k", fold=4)) == (17529, 1000, 4633)


def test_the_folds_of_mawps_test_every_problem_and_train_on_nearly_all(public_data):
    tested = set()
    for fold in range(5):
        data = load_dataset("mawps", fold)
        tested.update(problem.id for problem in data.test)
        assert len(data.usable()) > 0.95 * len(data.train)
    assert len(tested) == 2373


@pytest.mark.parametrize(("name", "added"), [("mawps", "1/100 1/2 3 4 5 7 12"), ("mawps+enriched", "1/100 3 4 12")])
def test_mawps_keeps_the_constants_that_stored_models_have(public_data, name, added):
    constants = load_dataset(name, fold=1).constants
    assert [str(value) for value in constants[4:]] == added.split()
