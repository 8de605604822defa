"""A run learns from an ensemble."""

import pytest
import torch
from helpers import tiny

from mile_nb import MileError, ensemble, train
from mile_nb.course.examples import gold_of
from mile_nb.model.storage import weights_checksum
from mile_nb.scoring.results import read_result
from mile_nb.student.distillation import Teacher
from mile_nb.training.runs import starting_solver


@pytest.fixture(scope="module")
def members(few):
    return [train(tiny(seed=seed), data=few, progress=False) for seed in (0, 1)]


@pytest.mark.parametrize("mutation", ["none", "sample"])
def test_an_ensemble_teaches_its_members_mean_probabilities(members, few, tmp_path, mutation):
    ensemble(members).save(tmp_path / "teacher")
    student, problems = starting_solver(tiny(teacher=tmp_path / "teacher", mutation=mutation), few, progress=False)
    gold = gold_of(student.network.decoder, problems[:5])
    first, second = [Teacher(each.network, each.vocabulary)(problems[:5], gold).exp() for each in members]
    taught = student.network.teacher(problems[:5], gold).exp()[..., : first.shape[-1]]
    assert not torch.allclose(first, second)
    torch.testing.assert_close(taught, (first + second) / 2)


def test_a_students_result_tells_one_ensemble_from_another(members, few, tmp_path):
    ensemble(members).save(tmp_path / "both")
    ensemble(members[:1]).save(tmp_path / "one")
    train(tiny(teacher=tmp_path / "both"), tmp_path / "student", data=few, progress=False)
    recorded = read_result(tmp_path / "student/result.json")["teacher_checksum"]
    assert recorded == weights_checksum(tmp_path / "both") != weights_checksum(tmp_path / "one")


def test_a_member_with_another_notation_cannot_teach(members, few, tmp_path):
    tree = train(tiny(decoder="tree"), data=few, progress=False)
    ensemble([members[0], tree]).save(tmp_path / "mixed")
    with pytest.raises(MileError, match="notation"):
        train(tiny(teacher=tmp_path / "mixed"), data=few, progress=False)
