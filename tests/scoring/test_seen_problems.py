"""A score on problems that a model has trained on says so."""

import re
from dataclasses import replace

import pytest
from helpers import CLUB, INPUTS, tiny

from mile_nb import Config, MileError, Problem, Solver, evaluate, load_dataset, train


@pytest.fixture(scope="module")
def solver(few):
    return train(tiny(), data=few, progress=False)


def test_a_problem_counts_as_seen_even_with_other_numbers(solver, few, tmp_path):
    renumbered = Problem.from_text(re.sub(r"\d+", "77", few.train[0].text), answer="1")
    solver.save(tmp_path / "model")
    evaluation = evaluate(Solver.load(tmp_path / "model"), [few.train[1], renumbered, CLUB])
    assert evaluation.seen == [True, True, False]
    assert evaluation.unseen_accuracy == evaluation.correct[2]
    assert "has trained on 2 of these 3" in str(evaluation)
    assert "trained on" not in str(evaluate(solver, [CLUB]))
    assert "nothing about new problems" in str(evaluate(solver, few.train[:3]))


@pytest.mark.parametrize("role", ["start_from", "teacher"])
def test_a_model_has_also_seen_what_its_source_saw(solver, few, tmp_path, role):
    solver.save(tmp_path / "source")
    later = train(tiny(**{role: tmp_path / "source"}), data=replace(few, train=few.valid), progress=False)
    assert evaluate(later, [few.train[0], few.valid[0], CLUB]).seen == [True, True, False]


def test_a_model_without_a_record_does_not_claim_that_all_is_new(mile):
    old = next(INPUTS.glob("format2/**/model.json")).parent
    assert evaluate(Solver.load(old), [CLUB]).to_dict()["seen"] is None
    _, _, said = mile("evaluate", old, "--data", INPUTS / "class.csv")
    assert "no record" in said


@pytest.mark.parametrize(
    ("model", "data", "least", "most"),
    [
        ("en-1", "asdiv-a", 0.8, 1),
        ("en", "mawps-cv", 0.6, 1),  # but for the stories that Problemathic holds out
        ("en", "svamp", 0, 0),
        ("zh-1", "math23k", 0.05, 0.1),
        ("zh", "math23k", 0, 0),
    ],
)
def test_the_shipped_models_know_what_they_trained_on(public_data, model, data, least, most):
    test = load_dataset(data).test
    fingerprint = Solver.load(model).trained_on
    assert least <= sum(problem in fingerprint for problem in test) / len(test) <= most


def test_fine_tuning_on_another_fold_of_the_same_data_is_refused(mile, few):
    train(tiny(), "fold0", data=replace(few, fold=0), progress=False)
    with pytest.raises(MileError, match="has seen the test problems of fold 1"):
        train(Config(start_from="fold0"), data=replace(few, fold=1), progress=False)


def test_the_chinese_mix_counts_as_math23ks_public_split(few):
    with pytest.raises(MileError, match="has seen the test problems of fold 1"):
        train(Config(start_from="zh"), data=replace(few, name="math23k", fold=1), progress=False)
