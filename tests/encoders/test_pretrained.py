import shutil
from dataclasses import replace

import pytest
import torch
from helpers import PROBLEMS, network, tiny

from mile_nb import MileError, Problem, Solver, load_dataset, train
from mile_nb.course.examples import BAKER, batch_of
from mile_nb.encoders.backbone import Backbone
from mile_nb.encoders.features import FeatureCache
from mile_nb.encoders.pretrained import fill_cache, pool_pieces

CPU = torch.device("cpu")
LONG = "Ada has 6 rolls. " + "Ada has rolls. " * 30


@pytest.fixture(autouse=True)
def empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MILE_CACHE", str(tmp_path_factory.mktemp("features")))


def test_a_number_in_several_pieces_gets_their_mean(tiny_bert):
    batch = batch_of(Problem.from_text("Ada has 125 rolls"))  # [CLS] ada has 1 ##2 ##5 rolls [SEP]
    _, spans = Backbone(tiny_bert).split([batch.problems[0].text], CPU)
    assert pool_pieces(torch.arange(8.0)[None, :, None], spans, batch).flatten().tolist() == pytest.approx([1, 2, 4, 6])


@pytest.mark.parametrize("frozen", [True, False])
def test_padding_changes_nothing(tiny_bert, frozen):
    encoder = network("bert", pretrained=tiny_bert, frozen=frozen).encoder
    together, alone = encoder(batch_of(*PROBLEMS)), encoder(batch_of(BAKER))
    torch.testing.assert_close((together.numbers[0, :3], together.summary[0]), (alone.numbers[0], alone.summary[0]))


def test_an_interrupted_cache_resumes_and_then_needs_no_model(tiny_bert, few):
    backbone, texts, rows = Backbone(tiny_bert), [problem.text for problem in few.train], []
    cache = FeatureCache(tiny_bert, 2, backbone.size)

    def count(module, inputs, output):
        rows.append(len(output.last_hidden_state))
        if len(rows) == 2:
            raise KeyboardInterrupt

    backbone.model.register_forward_hook(count)
    with pytest.raises(KeyboardInterrupt):
        fill_cache(cache, backbone, texts, CPU)
    assert len(cache.missing(texts)) == 90 - 32
    for _ in range(2):
        fill_cache(cache, backbone, texts, CPU)
    assert rows == [32, 32, 32, 26]
    live = backbone.model(**backbone.split(texts[:1], CPU)[0]).last_hidden_state[0]
    torch.testing.assert_close(cache.read(texts[:1])[0].float(), live, atol=5e-3, rtol=0)


def test_the_cache_is_keyed_by_model_layer_and_text(tiny_bert, tmp_path):
    folder = str(shutil.copytree(tiny_bert, tmp_path / "copy"))
    FeatureCache(folder, 2, 1).write({"a": torch.ones(1, 1)})
    assert FeatureCache(folder, 2, 1).missing(["a", "b"]) == ["b"]
    assert FeatureCache(folder, 1, 1).missing(["a"]) == FeatureCache(tiny_bert, 2, 1).missing(["a"]) == ["a"]
    (tmp_path / "copy/model.safetensors").write_bytes(b"trained further")
    assert FeatureCache(folder, 2, 1).missing(["a"]) == ["a"]


def test_a_fine_tuned_model_changes_and_is_saved_whole(tiny_bert, few, tmp_path):
    source = shutil.copytree(tiny_bert, tmp_path / "source")
    solver = train(tiny("bert", pretrained=source, frozen=False), tmp_path / "run", data=few, progress=False)
    before, after = (
        model.encoder.layer[0].output.dense.weight for model in (Backbone(tiny_bert).model, solver.network.encoder.bert)
    )
    assert not torch.equal(before, after.cpu())
    shutil.rmtree(source)
    moved = (tmp_path / "run").rename(tmp_path / "moved")
    assert Solver.load(moved).solve(few.test) == solver.solve(few.test)


@pytest.mark.parametrize("frozen", [True, False])
def test_another_language_and_a_long_text_are_refused(tiny_bert, few, frozen):
    config, chinese = tiny("bert", pretrained=tiny_bert, frozen=frozen), load_dataset("starter-zh")
    with pytest.raises(MileError, match="fits only 0%"):
        train(replace(config, limit=50), data=chinese)
    with pytest.raises(MileError, match="at most 96"):
        train(config, data=replace(few, train=[*few.train, Problem.from_text(LONG, "6")]))
    long, short = train(config, data=few, progress=False).solve([LONG, BAKER.text])
    assert long.answer is None and "at most 96" in long.error and short.answer is not None


def test_a_folder_without_a_model_is_named(few, tmp_path):
    with pytest.raises(MileError, match="cannot use the pretrained model"):
        train(tiny("bert", pretrained=tmp_path), data=few)
