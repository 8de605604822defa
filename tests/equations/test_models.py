"""Every decoder learns to write equations, and a model keeps, and can gain, its unknowns."""

from dataclasses import replace
from random import Random

import pytest
import torch
from helpers import INPUTS, tiny

from mile_nb import Config, Problem, Solver, evaluate, train
from mile_nb.data.splits import Dataset
from mile_nb.formulas.operators import DEFAULT_OPERATORS
from mile_nb.formulas.terms import UNKNOWNS
from mile_nb.formulas.values import CONSTANTS
from mile_nb.model.stored_problems import load_problems
from mile_nb.training.initialisation import first_solver

STORIES = [
    ("Two numbers add up to {a} and differ by {b}. Find them.", "x + y = {a}; x - y = {b}"),
    ("A strip is {b} m longer than wide, and covers {a} square metres. How wide is it?", "x(x + {b}) = {a}"),
    ("Ada has {a} rolls and sells {b}. How many are left?", "{a} - {b}"),
]
PAIR = "Two numbers add up to 50 and differ by 12. Find them."


@pytest.fixture(scope="module")
def data():
    rng = Random(0)
    problems = []
    for text, equation in STORIES * 30:
        values = {"a": rng.randrange(30, 90), "b": rng.randrange(3, 20)}
        problems.append(Problem.from_text(text.format(**values), equation.format(**values), id=str(len(problems))))
    return Dataset("pairs", train=problems[:78], valid=problems[78:84], test=problems[84:])


def quick(decoder="mile", **settings):
    sizes = {"encoder_size": 32, "decoder_size": 32, "memory_size": 16, "embedding_size": 16}
    return tiny("lstm", decoder, epochs=8, batch_size=8, learning_rate=0.03, **sizes | settings)


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    train(quick(reading=True, term_order="text", mutation="none", verify=True), folder, data=data, progress=False)
    return folder


@pytest.mark.parametrize("decoder", ["tree", "lstm"])
def test_the_other_decoders_learn_systems_beside_arithmetic(decoder, data):
    solver = train(quick(decoder, attend=True), data=data, progress=False)
    assert evaluate(solver, data.test).answer_accuracy == 1
    assert solver.solve(PAIR).answers == (31, 19)


def test_a_stored_model_and_its_run_keep_their_unknowns(folder, data):
    solver = Solver.load(folder)
    assert solver.network.decoder.actions.constants == (*CONSTANTS, *UNKNOWNS[:2])
    assert evaluate(solver, data.test).mutation_accuracy == 1
    assert load_problems(folder).train == data.train
    assert (31, 19) in [candidate.answers for candidate in solver.sample(PAIR, 5)]


def test_a_student_learns_equations_from_a_teacher(folder, data):
    config = quick(teacher=str(folder), decoders=2, significance=True, vote="pool", term_order="text", mutation="none")
    assert train(config, data=data, progress=False).solve(PAIR).answers == (31, 19)


def test_a_model_has_no_unknowns_unless_a_usable_label_does(data):
    unusable = Problem.from_text(PAIR, "x + y = 50; x - y = 13")
    plain = [problem for problem in data.train if not problem.formula.has_equations]
    solver, _ = first_solver(quick(), replace(data, train=[*plain, unusable]), parent=None)
    actions = solver.network.decoder.actions
    assert (actions.operators, actions.constants) == (DEFAULT_OPERATORS, CONSTANTS)


@pytest.mark.parametrize("decoder", ["mile", "tree"])
def test_fine_tuning_adds_unknowns_after_the_trained_weights(decoder, data):
    plain = [problem for problem in data.train if not problem.formula.has_equations]
    parent, _ = first_solver(quick(decoder), replace(data, train=plain), parent=None)
    child, problems = first_solver(Config("pairs", start_from="parent"), data, parent=parent)
    assert len(problems) == len(data.train)
    assert child.network.decoder.actions.operators == (*DEFAULT_OPERATORS, "==", ";")
    grown = child.network.state_dict()
    for name, weight in parent.network.state_dict().items():
        assert torch.equal(grown[name][: len(weight)], weight), name


def test_a_shipped_model_learns_systems(data):
    solver = train(Config("pairs", start_from="en", epochs=4, batch_size=8), data=data, progress=False)
    assert solver.solve(PAIR).answers == (31, 19)


def test_the_stepper_shows_the_unknowns_and_their_values(folder):
    page = Solver.load(folder).solve(PAIR).explain()._repr_html_()
    assert "x + y = 50 ; x - y = 12 → x = 31, y = 19" in page and ">y</span>" in page


def test_a_pinned_model_with_unknowns_opens():
    assert Solver.load(INPUTS / "format4/unknowns").solve(PAIR).answers == (31, 19)
