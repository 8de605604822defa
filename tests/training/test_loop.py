"""What the optimiser is given in each step."""

from random import Random

import pytest
from helpers import network

from mile_nb import (
    Config,
    Solver,
)
from mile_nb.course.examples import BAKER, CLUB, batch_of, course_vocabulary
from mile_nb.data.batches import plan_batches, prepare
from mile_nb.training.loop import Trainer, make_targets, weight_groups
from mile_nb.training.processes import make_accelerator


def test_all_mutations_share_their_problems_weight():
    examples = batch_of(BAKER, CLUB).examples
    _, gold, weights = make_targets(network().decoder, examples, "all", Random(0), make_accelerator())
    assert weights.tolist() == [1 / 4] * 2 + [1 / 16] * 8 and len(gold.unique(dim=0)) == 10


def test_an_epoch_sees_each_problem_once(few):
    examples = [prepare(problem, course_vocabulary()) for problem in few.train]
    assert sorted(index for group in plan_batches(examples, 16, Random(0)) for index in group) == list(range(90))


def test_the_paper_preset_has_the_papers_settings():
    config = Config(preset="paper")
    assert (config.encoder_size, config.decoder_size, config.memory_size, config.attend) == (512, 512, 128, False)
    trainer = Trainer(Solver(config, course_vocabulary(), network().float()), 80)
    optimizer, schedule = trainer.optimizer, trainer.schedule
    assert sorted({group["lr"] for group in optimizer.param_groups}) == pytest.approx([1e-4, 1e-3])
    assert [schedule.lr_lambdas[0](step) for step in (19, 20, 79)] == [1, 0.5, 0.125]


def test_pretrained_weights_learn_at_their_own_rate(tiny_bert):
    model = network("bert", pretrained=tiny_bert, frozen=False)
    groups = weight_groups(model, learning_rate=1.0, pretrained_rate=0.25, decoder_rate=0.5, weight_decay=0.1)
    rates = {weight: group["lr"] for group in groups for weight in group["params"]}
    for part, rate in [(model.encoder.bert, 0.25), (model.encoder.resize, 1.0), (model.decoder, 0.5)]:
        assert {rates[weight] for weight in part.parameters()} == {rate}
