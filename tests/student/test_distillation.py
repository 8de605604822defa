"""The distillation loss, and who may teach whom."""

import math
from dataclasses import replace
from fractions import Fraction

import pytest
import torch
from helpers import tiny

from mile_nb import MileError, train
from mile_nb.student.distillation import blend, distillation_loss

PADDED = [1.0, 0.0, 0.0, 0.0]


@pytest.fixture
def student():
    return torch.tensor([[[0, 0.8, 0.2, 0], PADDED]]).log().requires_grad_()


@pytest.fixture
def teacher():
    return torch.tensor([[[0, 0.36, 0.64, 0], PADDED]]).log()


def test_the_loss_is_the_cross_entropy_over_allowed_actions(student, teacher):
    by_hand = -0.36 * math.log(0.8) - 0.64 * math.log(0.2)
    assert distillation_loss(student, teacher).item() == pytest.approx(by_hand)


def test_the_gradient_is_the_student_minus_the_teacher_and_never_nan(student, teacher):
    distillation_loss(student, teacher).backward()
    assert student.grad.flatten().tolist() == pytest.approx([0, 0.44, -0.44, 0, 0, 0, 0, 0], abs=1e-6)


def test_a_temperature_flattens_both_sides_and_scales_by_its_square(student, teacher):
    by_hand = -4 * (3 / 7 * math.log(2 / 3) + 4 / 7 * math.log(1 / 3))
    assert distillation_loss(student, teacher, temperature=2).item() == pytest.approx(by_hand)


def test_alpha_is_the_teachers_share():
    assert blend(torch.tensor(2.0), torch.tensor(4.0), alpha=0.15).item() == pytest.approx(2.3)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"decoder": "mile"}, "notation .*prefix.*segmented"), ({"operators": ("+", "-", "*", "/")}, "operators")],
)
def test_a_teacher_with_other_actions_is_refused(settings, reason, few, teachers):
    config = tiny(decoder="tree", teacher=teachers["tree"])
    with pytest.raises(MileError, match=reason):
        train(replace(config, **settings), data=few)


def test_a_teacher_with_other_constants_is_refused(few, teachers):
    data = replace(few, constants=(*few.constants, Fraction(60)))
    with pytest.raises(MileError, match=r"constants .* 60"):
        train(tiny(decoder="tree", teacher=teachers["tree"]), data=data)


def test_a_teacher_that_has_seen_the_test_problems_is_refused(few, teachers):
    with pytest.raises(MileError, match="seen the test problems of fold 2"):
        train(tiny(decoder="tree", teacher=teachers["tree"]), data=replace(few, fold=2))
