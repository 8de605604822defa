"""A file of questions and answers trains like any other."""

import csv
import json
from dataclasses import replace
from fractions import Fraction

import pytest
import torch
from helpers import INPUTS
from torch.nn.utils import parameters_to_vector

from mile_nb import Config, MileError, Problem, Solver, load_dataset, read_problems, train
from mile_nb.cli.program import main
from mile_nb.datasets.hiding import hide_equations
from mile_nb.datasets.storybook.starter import generate
from mile_nb.formulas.values import CONSTANTS, format_value
from mile_nb.training.answers import rounds
from mile_nb.training.answers.labels import Label, function_of
from mile_nb.training.answers.policy import advantages
from mile_nb.training.runs import starting_solver

SMALL = {"preset": "quick", "epochs": 2, "rounds": 1, "layers": 1, "encoder_size": 32, "decoder_size": 32, "beam": 2}
PROBLEMS = generate("en", "train", 70)
ROWS = [(problem.text, format_value(problem.answer), "") for problem in PROBLEMS]


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("question", "answer", "equation"), *rows])
    return str(path)


def table(folder):
    with (folder / "formulas.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def assert_same_weights(first, second):
    torch.testing.assert_close(first.network.state_dict(), second.network.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("flags", [["--preset", "quick"], ["--from", "en"]])
def test_both_rows_of_a_file_without_equations_train(tmp_path, flags):
    path = str(INPUTS / "files/answers_only.csv")
    assert len(load_dataset(path).usable()) == 2
    assert not main(["train", "--data", path, "--epochs", "1", "--out", str(tmp_path / "run"), *flags])
    found = read_problems(tmp_path / "run/formulas.csv")
    assert [problem.formula.value() for problem in found] == [36, 34]
    assert [len(problem.formula.terms) for problem in found] == [1, 1]


def test_a_mixed_file_keeps_its_equations_and_names_the_row_without_a_formula(tmp_path, capsys):
    rows = [
        ("A baker bakes 6 trays of 12 rolls and sells 45. How many are left?", "27", "45-12-6"),
        ("=Share 10 pies among 3 children.", "3.33", ""),
        ("Ada has 3 pens and 4 caps.", "123456789.123", ""),
        ("It is 4 degrees, and falls by 11.", "-7", ""),
        ("Of 3/4 of a cake, 20% is eaten. How much is left?", "3/5", ""),
    ]
    train(Config(write(tmp_path / "a.csv", rows), **SMALL), tmp_path / "run")
    said = capsys.readouterr().err
    assert "round 1 of 1: a formula for 3 of 4 problems" in said
    assert "no formula found for line 4" in said

    written = table(tmp_path / "run")
    assert (written[0]["equation"], written[0]["notes"]) == ("x = 45 - 12 - 6", "given")
    assert written[1]["question"].startswith("'=")
    assert (written[2]["equation"], written[2]["notes"]) == ("", "no formula found")
    again = read_problems(tmp_path / "run/formulas.csv")
    assert [problem.key for problem in again] == [answer for _, answer, _ in rows]
    assert [problem.formula is not None for problem in again] == [True, True, False, True, True]
    assert [entry["round"] for entry in json.loads((tmp_path / "run/result.json").read_bytes())["rounds"]] == [0, 1]


def test_a_file_in_which_nothing_is_found_is_refused(tmp_path):
    path = write(tmp_path / "a.csv", [("Ada has 3 pens and 4 caps.", "123456789.123", "")])
    with pytest.raises(MileError, match="no formula gives"):
        train(Config(path, **SMALL), progress=False)


def test_hidden_equations_have_no_effect_at_all(tmp_path):
    misleading = [
        (text, answer, ["1+", "777", f"{answer}+60-60"][row % 3]) for row, (text, answer, _) in enumerate(ROWS)
    ]
    bare = train(Config(write(tmp_path / "a.csv", ROWS), verify=True, **SMALL), progress=False)
    config = Config(write(tmp_path / "b.csv", misleading), verify=True, labels="answers", **SMALL)
    hidden = train(config, progress=False)
    assert "valid_accuracy" in bare.history[-1]
    assert_same_weights(bare, hidden)


def test_hiding_takes_back_the_constants_and_the_exact_answer():
    problem = Problem.from_text("How many hours are 200 minutes?", "200/60", "3.33")
    data = replace(load_dataset("starter"), train=[problem], constants=(*CONSTANTS, Fraction(60)))
    hidden = hide_equations(data)
    assert hidden.constants == CONSTANTS
    assert hidden.train[0].answer == Fraction("3.33")
    assert not any(problem.formula for problem in (*hidden.train, *hidden.valid))


def test_answers_that_take_pi_as_3_14_bring_that_constant(tmp_path):
    assert load_dataset(write(tmp_path / "a.csv", ROWS)).constants == CONSTANTS
    circle = ("A wheel is 4 m across. How long is its rim?", "12.56", "")
    assert Fraction("3.14") in load_dataset(write(tmp_path / "b.csv", [circle, *ROWS[:20]])).constants


def test_a_share_of_the_equations_is_kept():
    data = load_dataset("starter+equations-0.1")
    assert sum(problem.formula is not None for problem in data.train) == len(data.train) // 10
    assert len(data.usable()) == len(data.train)


class Killed(Exception):
    pass


def kill(*arguments):
    raise Killed


@pytest.mark.parametrize(
    ("method", "moment"), [("self-training", "in a round"), ("self-training", "later"), ("policy-gradient", "later")]
)
def test_a_killed_run_ends_as_an_unbroken_one(tmp_path, monkeypatch, method, moment):
    config = Config(write(tmp_path / "a.csv", ROWS), method=method, term_order="text", **SMALL | {"rounds": 2})
    unbroken = train(config, tmp_path / "whole", progress=False)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        if moment == "in a round":
            patch.setattr(rounds, "relabel", kill)
        train(config, tmp_path / "run", progress=False, callbacks=[kill])
    (tmp_path / "a.csv").unlink()
    if moment == "later":
        monkeypatch.setattr(rounds, "formulas_for", kill)
    assert_same_weights(train(config, tmp_path / "run", progress=False), unbroken)
    assert table(tmp_path / "run") == table(tmp_path / "whole")


def test_unsure_labels_are_left_out_unless_there_is_nothing_else():
    problems = [replace(problem, formula=None) for problem in PROBLEMS[:3]]
    sure = Label(PROBLEMS[0].formula, certainty=0.9)
    unsure = Label(PROBLEMS[1].formula, certainty=0.4)
    assert rounds.labelled(problems, [sure, unsure, None]) == PROBLEMS[:1]
    assert rounds.labelled(problems, [None, unsure, None]) == PROBLEMS[1:2]


@pytest.mark.parametrize("parent", [None, "en-1"])
def test_only_a_new_model_keeps_the_weights_of_its_rounds(tmp_path, parent):
    sizes = {"epochs": 1, "rounds": 1} if parent else SMALL
    config = Config(write(tmp_path / "a.csv", ROWS[:10]), start_from=parent, **sizes)
    solver, problems = starting_solver(config, load_dataset(config.data), progress=False)
    before = parameters_to_vector(solver.network.parameters()).clone()
    rounds.find_formulas(solver, problems, valid=[], run=None, progress=False)
    assert parameters_to_vector(solver.network.parameters()).equal(before) == bool(parent)


def test_a_model_that_reads_sees_through_the_lucky_formula():
    problem = Problem.from_text("A baker bakes 6 trays of 12 rolls. Ada sells 45. How many are left?", "6*12-45")
    searched = rounds.formulas_for(problem)
    (label,) = rounds.relabel(Solver.load("en"), [replace(problem, formula=None)], [searched[::-1]])
    assert function_of(label.formula) == function_of(problem.formula)


@pytest.mark.parametrize("kind", ["tree", "sequence by policy gradients", "student"])
def test_other_models_learn_from_answers_too(tmp_path, kind):
    path = write(tmp_path / "a.csv", ROWS[:20])
    settings = {"decoder": "tree"} if kind == "tree" else {"decoder": "lstm", "method": "policy-gradient"}
    if kind == "student":
        train(Config(path, **SMALL), tmp_path / "teacher", progress=False)
        settings = {"teacher": tmp_path / "teacher", "mutation": "none"}
    solver = train(Config(path, **SMALL | settings), tmp_path / "run", progress=False)
    assert (getattr(solver.network, "teacher", None) is not None) == (kind == "student")
    assert len(solver.history) == 2
    assert sum(bool(row["equation"]) for row in table(tmp_path / "run")) >= 18


def test_policy_gradients_raise_the_probability_of_the_answer(tmp_path):
    text = "Ada sells 45 rolls from a batch of 72. Find the rest."
    path = write(tmp_path / "a.csv", [(text, "27", "")] * 4)
    config = Config(path, start_from="en-1", method="policy-gradient", rounds=0, epochs=10, learning_rate=0.005)

    def right_draws(solver):
        return sum(candidate.value == 27 for candidate in solver.sample(text, 100))

    assert right_draws(Solver.load("en-1")) < 50 < right_draws(train(config, progress=False))


def test_advantages_have_no_mean_and_no_unit():
    assert advantages(torch.tensor([7.0, 5, 5, 7])).tolist() == pytest.approx([1, -1, -1, 1], abs=1e-4)
    assert advantages(torch.ones(8)).tolist() == [0] * 8


def test_policy_gradients_refuse_a_student():
    with pytest.raises(MileError, match="one decoder"):
        Config(method="policy-gradient", decoders=2)


@pytest.mark.usefixtures("public_data")
def test_weak12k_has_answers_and_no_equations():
    data = load_dataset("weak12k")
    assert len(data.test) == 1000
    assert len(data.usable()) > 700
    assert not any(problem.formula for problem in (*data.train, *data.test))
