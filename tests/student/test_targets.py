"""The table of mutation modes."""

from random import Random

import pytest

from mile_nb.errors import ModelError
from mile_nb.formulas.formula import Formula
from mile_nb.formulas.mutation import training_targets
from mile_nb.formulas.targets import MUTATIONS, regroup, targets_for

LABEL = Formula.from_infix("(4 + 6 + 8) * (9 - 3)")


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_every_mode_gives_targets_with_the_labels_value(mutation):
    targets = targets_for(LABEL, mutation, Random(0))
    assert {target.value() for target in targets} == {108}


@pytest.mark.parametrize("mutation", ["none", "sample", "all"])
def test_the_papers_modes_draw_what_the_lesson_draws(mutation):
    assert targets_for(LABEL, mutation, Random(3)) == training_targets(LABEL, mutation, Random(3))


def test_regrouping_gives_one_regrouped_target():
    assert targets_for(LABEL, "regroup", Random(3)) == [regroup(LABEL, Random(3))]


def test_an_unknown_mode_is_refused_with_the_choices():
    with pytest.raises(ModelError, match=r"shuffle.*regroup"):
        targets_for(LABEL, "shuffle", Random(0))
