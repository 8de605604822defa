import math
from dataclasses import replace
from fractions import Fraction

import pytest
import torch
from helpers import DECODERS, PROBLEMS, network, tiny

from mile_nb import Formula, MileError, Problem, Solver, train
from mile_nb.course.examples import BAKER, batch_of, course_vocabulary, gold_of
from mile_nb.decoders.search import Candidate
from mile_nb.scoring.comparison import decoder_report
from mile_nb.scoring.evaluation import Evaluation
from mile_nb.scoring.results import read_result
from mile_nb.solver import Solution
from mile_nb.student.distillation import Teacher, blend, distillation_loss
from mile_nb.student.masks import Perturbation, draw_mask, stretch
from mile_nb.student.significance import used_numbers
from mile_nb.student.soft_labels import SavedLabels
from mile_nb.student.student import diversity_loss
from mile_nb.student.voting import vote

PADDED = [1.0, 0.0, 0.0, 0.0]


def logs(*steps):
    return torch.tensor([steps]).log()


def candidate(text, probability, decoder=0):
    formula = Formula.from_infix(text)
    return Candidate(formula, formula.value(), math.log(probability), decoder)


@pytest.fixture(scope="module")
def teachers(few, tmp_path_factory):
    folders = {decoder: tmp_path_factory.mktemp(decoder) for decoder in DECODERS}
    for decoder, folder in folders.items():
        train(tiny("gru", decoder), folder, data=few, progress=False)
    return folders


def test_the_distillation_loss_by_hand():
    student, teacher = logs([0, 0.8, 0.2, 0], PADDED).requires_grad_(), logs([0, 0.36, 0.64, 0], PADDED)
    loss = distillation_loss(student, teacher)
    assert loss.item() == pytest.approx(-0.36 * math.log(0.8) - 0.64 * math.log(0.2))
    loss.backward()
    assert student.grad.flatten().tolist() == pytest.approx([0, 0.44, -0.44, 0, 0, 0, 0, 0], abs=1e-6)
    warm = -4 * (3 / 7 * math.log(2 / 3) + 4 / 7 * math.log(1 / 3))
    assert distillation_loss(student, teacher, temperature=2).item() == pytest.approx(warm)
    assert blend(torch.tensor(2.0), torch.tensor(4.0), 0.15).item() == pytest.approx(2.3)


def test_the_diversity_loss_by_hand():
    outputs = [logs([0, 1.0, 0, 0], PADDED), logs([0, 0.5, 0.5, 0], PADDED), logs([0, 0, 1.0, 0], PADDED)]
    gold = torch.tensor([[1, 0]])
    assert diversity_loss(outputs[:2], gold).item() == pytest.approx(1 + 0.5**0.5)
    assert diversity_loss(outputs, gold).item() == pytest.approx(3 + 2 * 0.5**0.5)
    assert diversity_loss(outputs[:1], gold).item() == 0


def test_the_significance_loss_by_hand():
    model, problems = network(significance=True), [Problem.from_text("3 or 9 or 3", "3*2"), PROBLEMS[1]]
    assert used_numbers(problems[0].formula) == [True, False, True]
    with torch.no_grad():
        model.significance.classify[2].weight.zero_()
        model.significance.classify[2].bias.fill_(math.log(4))  # every number gets 0.8
    loss = model.significance.loss(model.encoder(batch_of(*problems)), problems)
    assert loss.tolist() == pytest.approx([-math.log(0.8 * 0.2 * 0.8), -math.log(0.8)])


@pytest.mark.parametrize("decoder", DECODERS)
def test_the_whole_loss_is_its_parts_and_the_teacher_gets_no_gradient(decoder):
    student, teacher = network(decoder=decoder, decoders=2, alpha=0.3, beta=0.2), network("gru", decoder, dropout=0.5)
    student.teacher = Teacher(teacher.train(), course_vocabulary())
    batch, gold = batch_of(*PROBLEMS), gold_of(student.decoder, PROBLEMS)
    loss = student(batch, gold)
    loss.sum().backward()
    assert all(weight.grad is None for weight in teacher.parameters())
    assert all(weight.grad.isfinite().all() for weight in student.parameters())

    encoding, soft = student.encoder(batch), teacher.eval().decoder(teacher.encoder(batch), gold)
    outputs = [student.decoder(encoding, gold), student.others[0](student.masks[0](encoding), gold)]
    parts = [0.7 * student.label_loss(each, batch, gold) + 0.3 * distillation_loss(each, soft) for each in outputs]
    torch.testing.assert_close(loss, sum(parts) + 0.2 * diversity_loss(outputs, gold))
    alone = [student(batch_of(problem), gold_of(student.decoder, [problem])) for problem in PROBLEMS]
    torch.testing.assert_close(loss, torch.cat(alone))  # so padding and absent numbers cost nothing


@pytest.mark.parametrize("decoder", DECODERS)
def test_without_its_options_a_student_trains_as_a_plain_model(decoder, few, teachers):
    config = tiny(decoder=decoder, dropout=0.2, batch_size=16)
    plain = train(config, data=few, progress=False)
    student = train(replace(config, teacher=teachers[decoder], alpha=0, beta=0), data=few, progress=False)
    torch.testing.assert_close(student.network.state_dict(), plain.network.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("decoder", DECODERS)
def test_saved_labels_equal_live_ones_and_are_reused(decoder):
    teacher = Teacher(network(decoder=decoder).float(), course_vocabulary())
    saved, chosen = SavedLabels(teacher, PROBLEMS), PROBLEMS[:2]
    gold = gold_of(teacher.network.decoder, chosen)
    live = teacher(chosen, gold)
    torch.testing.assert_close(saved(chosen, gold)[..., : live.shape[-1]].exp(), live.exp())

    calls = []
    teacher.network.encoder.register_forward_hook(lambda *_: calls.append(1))
    assert torch.equal(SavedLabels(teacher, PROBLEMS).table, saved.table) and not calls
    saved.path.write_bytes(b"damaged")
    assert torch.equal(SavedLabels(teacher, PROBLEMS).table, saved.table) and calls
    assert SavedLabels(Teacher(network(decoder=decoder).float(), course_vocabulary()), PROBLEMS).path != saved.path


def test_a_teacher_that_does_not_match_is_refused(few, teachers):
    config = tiny(decoder="tree", teacher=teachers["tree"])
    for changed, data, reason in [
        (replace(config, decoder="mile"), few, r"notation \(prefix against segmented"),
        (replace(config, operators=("+", "-", "*", "/")), few, "operators"),
        (config, replace(few, constants=(*few.constants, Fraction(60))), "constants .* 60"),
        (config, replace(few, fold=2), "seen the test problems of fold 2"),
    ]:
        with pytest.raises(MileError, match=reason):
            train(changed, data=data)


@pytest.mark.parametrize("shape", ["gaussian", "uniform"])
@pytest.mark.parametrize("rate", [0, 0.01, 0.05, 0.5, 1])
def test_a_masks_rate_is_as_asked_at_any_length(shape, rate):
    grid = draw_mask(256, rate, shape)
    assert (~grid).sum() == round(rate * grid.numel())
    for length in (12, 32, 777):
        assert (~stretch(grid, torch.ones(1, length, dtype=torch.bool))).float().mean() == pytest.approx(rate, rel=0.25)


def test_a_gaussian_region_is_compact():
    gaussian, uniform = ((~draw_mask(256, 0.05, shape)).nonzero().float().std(0) for shape in ("gaussian", "uniform"))
    assert (gaussian < 0.7 * uniform).all()


def test_a_dynamic_mask_changes_and_only_in_training():
    mask, encoding = Perturbation(12, 0.2, mode="dynamic"), network().encoder(batch_of(BAKER))
    assert not torch.equal(mask(encoding).states, mask(encoding).states)
    assert mask.eval()(encoding) is encoding and not mask.state_dict()


@pytest.mark.parametrize("decoder", DECODERS)
def test_a_student_and_its_static_masks_survive_saving(decoder, few, teachers, tmp_path):
    config = tiny(
        decoder=decoder, teacher=teachers[decoder], decoders=3, significance=True, mask_rate=0.3, batch_size=6, epochs=3
    )
    student = train(config, tmp_path, data=few, progress=False)
    assert isinstance(student.network.teacher, Teacher if decoder == "mile" else SavedLabels)
    loaded = Solver.load(tmp_path)
    assert all(torch.equal(a.grid, b.grid) for a, b in zip(loaded.network.masks, student.network.masks, strict=True))
    assert loaded.network.teacher is None and loaded.solve(few.test) == student.solve(few.test)
    assert {found.decoder for solution in loaded.solve(few.test) for found in solution.candidates} == {0, 1, 2}
    report = read_result(tmp_path / "result.json")["valid"]
    assert len(report["decoder_accuracy"]) == 3 and 0.5 < report["significance"]["always_significant"] < 1


def test_a_bert_teaches_a_small_recurrent_mile_with_regrouping(few, tiny_bert, tmp_path):
    train(tiny("bert", pretrained=tiny_bert), tmp_path, data=few, progress=False)
    config = tiny(teacher=tmp_path, decoders=2, mutation="regroup", vote="pool", epochs=2, batch_size=16)
    first, second = train(config, data=few, progress=False).history
    assert second["loss"] < first["loss"]


def test_a_formula_with_an_insignificant_number_goes_to_the_back():
    model = network(decoder="tree", significance=True)
    with torch.no_grad():
        model.significance.classify[2].bias.fill_(-99)
    (found,) = model.search(batch_of(BAKER), 30)
    uses = [any(used_numbers(each.formula)) for each in found]
    assert uses == sorted(uses) and len(set(uses)) == 2


def test_the_votes_and_the_report():
    beams = [
        candidate("45-12", 0.5),
        candidate("6*12-45", 0.4),
        candidate("12*6-45", 0.45, 1),
        candidate("6*12-45", 0.3, 1),
    ]
    assert vote(beams)[0].value == 33 and vote(beams, "pool")[0] == beams[2]
    solution = Solution(BAKER, tuple(vote(beams)))
    assert solution.confidence == pytest.approx(0.25)
    assert decoder_report(Evaluation([solution]), 2) == {
        "decoder_accuracy": [0, 1],
        "vote_right": {"best": [], "pool": ["baker"]},
        "right_formulas_among_winners": 1,
        "right_formulas_in_beams": 2,
    }
