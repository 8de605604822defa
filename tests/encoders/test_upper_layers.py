import pytest
import torch
from helpers import network, tiny

from mile_nb import Config, MileError, Solver, train
from mile_nb.data.batches import collate
from mile_nb.encoders.backbone import Backbone
from mile_nb.training.examples import prepare_all
from mile_nb.training.loop import weight_groups
from mile_nb.training.runs import starting_solver


@pytest.fixture(autouse=True)
def empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MILE_CACHE", str(tmp_path_factory.mktemp("features")))


def test_thawing_a_trained_model_changes_nothing_at_first(tiny_bert, few, tmp_path):
    frozen = train(tiny("bert", pretrained=tiny_bert, frozen=True), tmp_path, data=few, progress=False)
    config = Config(start_from=tmp_path, trained_layers=1, min_count=frozen.config.min_count)
    thawed, _ = starting_solver(config, few, progress=False)
    batch = collate(prepare_all(few.test, frozen.vocabulary))
    before = frozen.network.eval().encoder(batch)
    after = thawed.network.eval().encoder(batch)
    assert thawed.network.encoder.slow_weights()
    torch.testing.assert_close(after.numbers, before.numbers, atol=5e-3, rtol=0)


def test_only_the_upper_layers_learn_slowly(tiny_bert):
    built = network("bert", pretrained=tiny_bert, frozen=True, trained_layers=1)
    groups = weight_groups(built, learning_rate=1.0, pretrained_rate=0.25, decoder_rate=1.0, weight_decay=0.1)
    slow_groups = [group for group in groups if group["lr"] == 0.25]
    slow = {weight for group in slow_groups for weight in group["params"]}
    assert slow == set(built.encoder.embedding.upper.parameters())


@pytest.mark.parametrize("precision", ["fp32", "lstm-bf16"])
def test_the_upper_layers_learn_and_are_saved(tiny_bert, few, tmp_path, monkeypatch, precision):
    if precision != "fp32" and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        pytest.skip("needs a CPU with bf16 instructions")
    monkeypatch.setenv("MILE_DEVICE", "cpu")
    monkeypatch.setenv("MILE_PRECISION", precision)
    config = tiny("bert", pretrained=tiny_bert, frozen=True, trained_layers=1)
    solver = train(config, tmp_path, data=few, progress=False)
    pretrained = Backbone(tiny_bert).model.encoder.layer[1].output.dense.weight
    assert not torch.equal(solver.network.encoder.embedding.upper.layers[0].output.dense.weight, pretrained)
    assert Solver.load(tmp_path).solve(few.test) == solver.solve(few.test)
    child, _ = starting_solver(Config(start_from=tmp_path), few, progress=False)
    assert child.config.trained_layers == 1
    with pytest.raises(MileError, match="leave that setting out"):
        starting_solver(Config(start_from=tmp_path, trained_layers=2), few, progress=False)


def test_a_setting_that_cannot_work_is_refused(tiny_bert, few):
    with pytest.raises(MileError, match="leaves none of the 2 layers"):
        network("bert", pretrained=tiny_bert, frozen=True, trained_layers=2)
    with pytest.raises(MileError, match="for a frozen pretrained model"):
        Config(trained_layers=1)
    with pytest.raises(MileError, match="which en does not have"):
        train(Config(start_from="en", trained_layers=1), data=few)
