"""The feedback under an exercise is right and useful, and names the mistake."""

import math
import random
import re
import warnings
from fractions import Fraction

import numpy as np
import pytest
import torch
from course_notebooks import LESSONS

from mile_nb import MileError, register_operator
from mile_nb.course.checks.student_uses import candidates_of
from mile_nb.course.exercises import Exercise, check_exercise, exercises_in, feedback_on

GROUPS = ["answers", "formulas", "improvements", "mile", "own_problems", "rivals", "student", "text", "training"]
EXERCISES = {f"{group}.{key}": exercise for group in GROUPS for key, exercise in exercises_in(group).items()}


def feedback(attempt, **exercise):
    return feedback_on(Exercise(hint="look again", **exercise), attempt)


def cube(number):
    return number**3


def numbers():
    return [(1,), (17,)]


def asserting(number):
    assert number < 0


def test_the_lessons_use_every_exercise_and_no_other():
    text = "".join(path.read_text("utf-8") for path in LESSONS)
    assert set(re.findall(r'check_exercise\(\\"([\w.]+)', text)) == set(EXERCISES)


@pytest.mark.parametrize("name", EXERCISES)
def test_each_usual_mistake_is_caught_and_named_in_a_few_readable_lines(name):
    exercise = EXERCISES[name]
    assert len(exercise.mistakes) >= 2 or name in [judged for judged, *_ in READERS_MISTAKES]
    for sentence, wrong in exercise.mistakes.items():
        told = feedback_on(exercise, wrong)
        assert told.endswith(f"Likely cause: {sentence}"), told
        assert len(told) < 1200, told
        assert not re.search(r"tensor\(|Fraction\(|grad_fn| at 0x|AssertionError", told), told


def in_place_update(proposal, gate, hidden, pool, slot):
    inputs = torch.cat([hidden, pool[slot]])
    opening = gate(inputs).sigmoid()
    pool[slot] = opening * proposal(inputs) + (1 - opening) * pool[slot]
    return pool


def beam_without_the_finished(beam, next_options, width):
    longer = []
    for actions, total in beam:
        longer += [((*actions, action), total + value) for action, value in next_options(actions).items()]
    return sorted(longer, key=lambda pair: -pair[1])[:width]


def clip_each(gradients, max_norm):
    return [each * max_norm / each.norm() if each.norm() > max_norm else each for each in gradients]


def loss_with_forbidden_actions(student, teacher, temperature):
    return -((teacher / temperature).softmax(1) * (student / temperature).log_softmax(1)).sum() * temperature**2


READERS_MISTAKES = [  # written as a reader would, without the references
    ("mile.gated_update", in_place_update, "changes the `pool`"),
    ("mile.beam_step", beam_without_the_finished, "A finished hypothesis is dropped"),
    ("training.clip", clip_each, "clipped by its own length"),
    ("student.distillation_loss", loss_with_forbidden_actions, "0 times minus infinity"),
    ("formulas.fence", [("+", "N0", "N1"), ("+", "M0", "N0")], "needs 24 m, but your terms give 19"),
    ("formulas.fence", [("+", "N0", "N1"), ("*", "M0", 2)], "must be a string"),
    ("formulas.fence", [("+", "N0", "M3")], "cannot be used"),
    ("formulas.by_hand", "/ (- 20 8) (+ 1 2)", "no brackets"),
    ("formulas.other_sum", "8 + (6 + 4)", "still adds 4 and 6 first"),
    ("rivals.other_values", (7, 7), "another comparison graph"),
    ("student.unlucky_beam", candidates_of({"6*12-45": 0.6, "6*12": 0.5, "12*6": 0.4}), "add up to 1.50"),
    ("student.unlucky_beam", candidates_of({"6*12-45": 0.3, "6*12": 0.4}), "yours gives 72"),
    ("student.unlucky_beam", candidates_of({"6*12-45": 0.4, "6*12": 0.3, "6+12": 0.3}), "pooling gives 27 too"),
    ("student.other_flower", ("How many tulips?", "{b}/gcd({a},{b})"), "by its blank"),
    ("student.other_flower", ("How many {y}?", "{a}/gcd({a},{b})"), "has 3, but your equation gives 4"),
    ("student.other_flower", "How many {y}?", "does not have the form"),
]


@pytest.mark.parametrize(("name", "attempt", "diagnosis"), READERS_MISTAKES)
def test_a_readers_own_wrong_answer_is_diagnosed(name, attempt, diagnosis, capsys):
    register_operator("gcd", arity=2, function=lambda first, second: math.gcd(int(first), int(second)))
    check_exercise(name, attempt)
    assert diagnosis in capsys.readouterr().out


def test_the_smallest_failing_input_is_shown_with_both_results():
    told = feedback(lambda values: values[0], reference=sum, cases=lambda: [([1, 2, 3],), ([5],), ([4, 6],)])
    assert told.splitlines() == [
        "✗ Not yet: your result is 4, but should be 10.",
        "  The smallest input on which it fails:",
        "      iterable = [4, 6]",
        "  Expected: 10",
        "  Yours:    4",
        "  Hint: look again",
    ]


def test_an_answer_that_is_one_value_is_not_given_away():
    assert "63" not in feedback(31, reference=63) + feedback("31", reference=63)


@pytest.mark.parametrize(
    ("attempt", "account"),
    [
        (lambda number: None, "no answer"),
        (..., "no answer"),
        (lambda number: number / 0, "raised ZeroDivisionError at `(lambda number: number / 0"),
        (asserting, "failed an assertion at `assert number < 0`"),
        (lambda number: str(number), "is a string, but should be a number"),
        (lambda number: 1 if number == 1 else None, "returns nothing for some inputs"),
        (8, "function"),
    ],
)
def test_a_miss_of_no_known_kind_is_explained_with_the_hint(attempt, account):
    printed = feedback(attempt, reference=cube, cases=numbers)
    assert printed.startswith("✗")
    assert account in printed
    assert "look again" in printed


@pytest.mark.parametrize(
    ("attempt", "account"),
    [(torch.neg, "opposite sign"), (lambda table: table / 4, "0.25 times"), (lambda table: table / 0, "nan or inf")],
)
def test_a_large_tensor_is_not_printed_but_its_pattern_is_named(attempt, account):
    printed = feedback(attempt, reference=lambda table: table, cases=lambda: [(torch.ones(9, 9),)])
    assert "your result[0][0] is" in printed
    assert "table = a tensor of shape [9, 9]" in printed
    assert account in printed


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
        (np.bool_(True), True, "✓"),
        (None, False, "✗"),
    ],
)
def test_values_are_compared_part_by_part_and_floats_to_a_tolerance(got, expected, mark):
    assert feedback(got, reference=expected).startswith(mark)


def test_both_sides_get_their_own_arguments_and_the_same_random_numbers():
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


def test_a_warning_about_the_checks_own_inputs_is_not_shown(recwarn):
    def wary(number):
        warnings.warn("a bad row", stacklevel=1)
        return cube(number)

    assert feedback(wary, reference=cube, cases=numbers) == "✓ Solved."
    assert not recwarn


def test_an_unknown_exercise_is_named():
    with pytest.raises(MileError, match="nowhere"):
        check_exercise("nowhere.task", cube)
