"""The diversity loss, and the student's loss as a whole."""

import pytest
import torch
from helpers import DECODERS, PROBLEMS, network

from mile_nb.course.examples import batch_of, course_vocabulary, gold_of
from mile_nb.student.distillation import Teacher, distillation_loss
from mile_nb.student.student import diversity_loss


@pytest.fixture(params=DECODERS)
def student(request):
    """A student of two decoders, whose teacher has dropout and was left in training mode."""
    made = network(decoder=request.param, decoders=2, alpha=0.3, beta=0.2)
    teacher = network("gru", request.param, dropout=0.5).train()
    made.teacher = Teacher(teacher, course_vocabulary())
    return made


def losses(student, problems):
    return student(batch_of(*problems), gold_of(student.decoder, problems))


@pytest.mark.parametrize(("decoders", "by_hand"), [(1, 0), (2, 1 + 0.5**0.5), (3, 3 + 2 * 0.5**0.5)])
def test_diversity_is_one_plus_the_cosine_for_each_pair_at_each_real_step(decoders, by_hand):
    first_steps = [[0, 1.0, 0, 0], [0, 0.5, 0.5, 0], [0, 0, 1.0, 0]]
    padded_step = [1.0, 0, 0, 0]
    outputs = [torch.tensor([[step, padded_step]]).log() for step in first_steps[:decoders]]
    assert diversity_loss(outputs, gold=torch.tensor([[1, 0]])).item() == pytest.approx(by_hand)


def test_the_whole_loss_is_each_decoders_blend_plus_diversity(student):
    loss = losses(student, PROBLEMS)

    batch = batch_of(*PROBLEMS)
    gold = gold_of(student.decoder, PROBLEMS)
    teacher = student.teacher.network.eval()
    soft_labels = teacher.decoder(teacher.encoder(batch), gold)
    encoding = student.encoder(batch)
    outputs = [student.decoder(encoding, gold), student.others[0](student.masks[0](encoding), gold)]
    expected = 0.2 * diversity_loss(outputs, gold)
    for log_probs in outputs:
        expected = expected + 0.7 * student.label_loss(log_probs, batch, gold)
        expected = expected + 0.3 * distillation_loss(log_probs, soft_labels)
    torch.testing.assert_close(loss, expected)


def test_the_gradient_reaches_all_of_the_student_and_none_of_the_teacher(student):
    losses(student, PROBLEMS).sum().backward()
    assert all(weight.grad.isfinite().all() for weight in student.parameters())
    assert all(weight.grad is None for weight in student.teacher.network.parameters())


def test_padding_and_absent_numbers_cost_nothing(student):
    alone = [losses(student, [problem]) for problem in PROBLEMS]
    torch.testing.assert_close(losses(student, PROBLEMS), torch.cat(alone))
