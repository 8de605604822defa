"""A run learns from an ensemble, and from the earlier edition of a shipped model where it needs that one."""

import json
from dataclasses import replace

import pytest
import torch
from helpers import tiny

from mile_nb import Config, MileError, Solver, ensemble, train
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


@pytest.mark.parametrize("begun_from", ["en-1", "en", "zh-1"])
def test_an_interrupted_run_goes_on_from_the_edition_that_it_was_begun_from(begun_from, few, tmp_path):
    data = replace(few, train=few.train[:16], valid=[], test=[])
    config = Config(start_from=begun_from, epochs=2)
    with pytest.raises(ZeroDivisionError):
        train(config, tmp_path, data=data, progress=False, callbacks=[lambda event: 1 / 0])
    record = json.loads((tmp_path / "run.json").read_bytes())
    record["config"]["start_from"] = begun_from[:2]  # the name that both had in their day
    (tmp_path / "run.json").write_text(json.dumps(record))

    resumed = train(replace(config, start_from=begun_from[:2]), tmp_path, data=data, progress=False)
    unbroken = train(config, data=data, progress=False)
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict())


@pytest.mark.parametrize("edition", ["en-1", "en", "zh-1", "zh"])
def test_a_shipped_teacher_is_the_edition_with_the_students_constants(edition, few):
    constants = Solver.load(edition).network.decoder.actions.constants
    data = replace(few, train=few.train[:16], valid=[], test=[], constants=tuple(constants))
    assert train(tiny(teacher=edition[:2]), data=data, progress=False).config.teacher == edition
