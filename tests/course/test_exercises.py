"""The feedback under an exercise is right and useful, and gives no answer away."""

import random
import sys
import warnings
from dataclasses import make_dataclass
from fractions import Fraction
from types import SimpleNamespace

import pytest
import torch

from mile_nb.course.exercises import Exercise, check, check_exercise


@pytest.fixture
def feedback(monkeypatch, capsys):
    def printed(attempt, **exercise):
        group = SimpleNamespace(EXERCISES={"task": Exercise(hint="look again", **exercise)})
        monkeypatch.setitem(sys.modules, "mile_nb.course.checks.example", group)
        check_exercise("example.task", attempt)
        return capsys.readouterr().out

    return printed


def cube(number):
    return number**3


def numbers():
    return [(1,), (17,)]


@pytest.mark.parametrize(
    ("attempt", "account"),
    [
        (lambda number: None, "no answer"),
        (..., "no answer"),
        (lambda number: number / 0, "ZeroDivisionError"),
        (lambda number: str(number), "str"),
        (lambda number: number**2, "case 2 of 2"),
        (8, "function"),
    ],
)
def test_a_miss_is_explained_with_the_hint_and_without_the_answer(feedback, attempt, account):
    printed = feedback(attempt, reference=cube, cases=numbers)
    assert printed.startswith("✗")
    assert account in printed
    assert "look again" in printed
    assert str(cube(17)) not in printed


@pytest.mark.parametrize(
    ("got", "expected", "mark"),
    [
        (0.1 + 0.2, 0.3, "✓"),
        (1 / 3, Fraction(1, 3), "✓"),
        (1_000_001, 1_000_000, "✗"),
        (float("nan"), 1.0, "✗"),
        (torch.tensor(2.0), 2, "✓"),
        (torch.tensor([1 + 1e-6, -torch.inf]), torch.tensor([1, -torch.inf]), "✓"),
        (torch.ones(1, 3), torch.ones(3), "✗"),
        ({"a": (1, [2.0])}, {"a": [1, [2]]}, "✓"),
        ({"a": [1, [3]]}, {"a": [1, [2]]}, "✗"),
        ({"a": 1, "b": 2}, {"a": 1}, "✗"),
        ([1], [1, 2], "✗"),
        ("tree", "tree", "✓"),
        (None, False, "✗"),
        (make_dataclass("Term", ["x"])(torch.ones(2)), make_dataclass("Term", ["x"])(torch.ones(2)), "✓"),
        (make_dataclass("Term", ["x"])(torch.ones(2)), make_dataclass("Term", ["x"])(torch.zeros(2)), "✗"),
    ],
)
def test_values_are_compared_part_by_part_and_floats_to_a_tolerance(feedback, got, expected, mark):
    assert feedback(got, reference=expected).startswith(mark)


def test_both_sides_get_their_own_arguments_and_the_same_random_numbers(feedback):
    def shake(values, vector):
        values.append(random.random())
        return values, vector + torch.rand(2)

    def cases():
        computed = torch.nn.Linear(2, 2)(torch.ones(2))
        return [([], computed)]

    python_state = random.getstate()
    torch_state = torch.get_rng_state()
    assert feedback(shake, reference=shake, cases=cases).startswith("✓")
    assert feedback(lambda values, vector: (values, vector), reference=shake, cases=cases).startswith("✗")
    assert random.getstate() == python_state
    assert torch.equal(torch.get_rng_state(), torch_state)


def test_an_exercise_may_bring_its_own_comparison(feedback):
    def same_items(got, expected):
        return sorted(got) == sorted(expected)

    assert feedback([2, 1], reference=[1, 2], agrees=same_items).startswith("✓")
    assert feedback(3, reference=[1, 2], agrees=same_items).startswith("✗")


def test_a_warning_about_the_checks_own_inputs_is_not_shown(feedback, recwarn):
    def wary(number):
        warnings.warn("a bad row", stacklevel=1)
        return cube(number)

    assert feedback(wary, reference=cube, cases=numbers) == "✓ Solved.\n"
    assert not recwarn


def test_an_unknown_exercise_is_named():
    with pytest.raises(ValueError, match="nowhere"):
        check_exercise("nowhere.task", cube)


def test_the_short_check_does_not_print_the_answer(capsys):
    check(lambda: 117, 27, "sold, not bought")
    check(lambda: 27, 27, "sold, not bought")
    missed, hint, solved = capsys.readouterr().out.splitlines()
    assert "117" in missed
    assert "27" not in missed + hint
    assert solved.startswith("✓")
