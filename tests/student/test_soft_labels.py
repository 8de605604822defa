"""Soft labels that are kept on disk."""

import pytest
import torch
from helpers import DECODERS, PROBLEMS, network

from mile_nb.course.examples import course_vocabulary, gold_of
from mile_nb.data.batches import collate, prepare
from mile_nb.data.problems import Problem
from mile_nb.student.distillation import Teacher
from mile_nb.student.soft_labels import SavedLabels


def new_teacher(decoder="tree"):
    return Teacher(network(decoder=decoder).float(), course_vocabulary())


def record_calls(teacher):
    calls = []
    teacher.network.encoder.register_forward_hook(lambda *_: calls.append(1))
    return calls


@pytest.mark.parametrize("decoder", DECODERS)
def test_saved_labels_equal_live_ones(decoder):
    teacher = new_teacher(decoder)
    chosen = PROBLEMS[:2]
    gold = gold_of(teacher.network.decoder, chosen)
    live = teacher(chosen, gold)
    saved = SavedLabels(teacher, PROBLEMS)(chosen, gold)
    torch.testing.assert_close(saved[..., : live.shape[-1]].exp(), live.exp())


def test_a_student_learns_from_a_batch_that_is_wider_than_any_of_the_teachers(monkeypatch):
    monkeypatch.setattr("mile_nb.student.soft_labels._BATCH_SIZE", 1)
    many_numbers = Problem.from_text("Ada has 5, 6, 7, 8 and 9 rolls.", "5+6")
    many_terms = Problem.from_text("Ada has 5 rolls.", "((5+1)*5-1)*2")
    problems = [many_numbers, many_terms]
    teacher = new_teacher("mile")
    student = network(decoders=2).float()
    batch = collate([prepare(problem, course_vocabulary()) for problem in problems])
    gold = gold_of(student.decoder, problems)
    student.teacher = teacher
    live_loss = student(batch, gold)
    student.teacher = SavedLabels(teacher, problems)
    torch.testing.assert_close(student(batch, gold), live_loss)


def test_a_second_student_does_not_run_the_teacher_again():
    teacher = new_teacher()
    saved = SavedLabels(teacher, PROBLEMS)
    calls = record_calls(teacher)
    assert torch.equal(SavedLabels(teacher, PROBLEMS).table, saved.table)
    assert not calls


def test_a_damaged_file_is_made_again():
    teacher = new_teacher()
    saved = SavedLabels(teacher, PROBLEMS)
    saved.path.write_bytes(b"damaged")
    calls = record_calls(teacher)
    assert torch.equal(SavedLabels(teacher, PROBLEMS).table, saved.table)
    assert calls


def test_a_teacher_with_other_weights_gets_another_file():
    first = SavedLabels(new_teacher(), PROBLEMS)
    second = SavedLabels(new_teacher(), PROBLEMS)
    assert first.path != second.path
