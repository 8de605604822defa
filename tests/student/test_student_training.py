"""Training, saving and loading a student."""

from dataclasses import replace

import pytest
import torch
from helpers import DECODERS, tiny

from mile_nb import Solver, train
from mile_nb.scoring.results import read_result
from mile_nb.student.distillation import Teacher
from mile_nb.student.soft_labels import SavedLabels


@pytest.fixture(scope="module", params=DECODERS)
def run(request, few, teachers, tmp_path_factory):
    """A trained student with every option on, and its folder."""
    options = {"teacher": teachers[request.param], "decoders": 3, "significance": True, "mask_rate": 0.3}
    config = tiny(decoder=request.param, batch_size=6, epochs=3, **options)
    folder = tmp_path_factory.mktemp("student")
    return train(config, folder, data=few, progress=False), folder


@pytest.mark.parametrize("decoder", DECODERS)
def test_without_its_options_a_student_trains_as_a_plain_model(decoder, few, teachers):
    config = tiny(decoder=decoder, dropout=0.2, batch_size=16)
    plain = train(config, data=few, progress=False)
    student = train(replace(config, teacher=teachers[decoder], alpha=0, beta=0), data=few, progress=False)
    torch.testing.assert_close(student.network.state_dict(), plain.network.state_dict(), rtol=0, atol=0)


def test_the_teacher_runs_live_only_when_mutation_varies_the_targets(run):
    student, _ = run
    expected = SavedLabels if student.config.mutation == "none" else Teacher
    assert isinstance(student.network.teacher, expected)


def test_a_loaded_student_has_its_masks_and_its_answers_but_no_teacher(run, few):
    student, folder = run
    loaded = Solver.load(folder)
    for saved, restored in zip(student.network.masks, loaded.network.masks, strict=True):
        assert torch.equal(saved.grid, restored.grid)
    assert loaded.solve(few.test) == student.solve(few.test)
    assert loaded.network.teacher is None


def test_every_decoder_offers_candidates(run, few):
    student, _ = run
    finders = set()
    for solution in student.solve(few.test):
        finders |= {found.decoder for found in solution.candidates}
    assert finders == {0, 1, 2}


def test_the_result_file_reports_on_each_decoder_and_on_significance(run):
    _, folder = run
    report = read_result(folder / "result.json")["valid"]
    assert len(report["decoder_accuracy"]) == 3
    assert 0.5 < report["significance"]["always_significant"] < 1


def test_a_bert_teaches_a_small_recurrent_mile_with_regrouping(few, tiny_bert, tmp_path):
    train(tiny("bert", pretrained=tiny_bert), tmp_path, data=few, progress=False)
    config = tiny(teacher=tmp_path, decoders=2, mutation="regroup", vote="pool", epochs=2, batch_size=16)
    first, second = train(config, data=few, progress=False).history
    assert second["loss"] < first["loss"]
