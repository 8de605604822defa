"""Which pretrained models are loaded, from where, and at which revision."""

import json
import os
import re
import shutil
import subprocess
import sys

import huggingface_hub.constants
import pytest
import torch
from helpers import flip_a_byte, network, tiny
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoTokenizer

from mile_nb import Config, MileError, Solver, train
from mile_nb.course.examples import BAKER, course_vocabulary
from mile_nb.encoders.backbone import Backbone
from mile_nb.encoders.features import FeatureCache
from mile_nb.training.initialisation import new_solver

SIZES = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "max_position_embeddings": 96}
SPECIAL = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}


def tiny_model(kind, folder, tokenizer_folder, **settings):
    tokenizer = AutoTokenizer.from_pretrained(tokenizer_folder)
    tokenizer.save_pretrained(folder)
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), **SIZES, **SPECIAL, **settings)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def test_a_model_with_a_setting_for_each_layer_is_cut_saved_and_loaded(tiny_bert, few, tmp_path):
    source = tiny_model(
        "modernbert", tmp_path / "source", tiny_bert, num_hidden_layers=4, cls_token_id=2, sep_token_id=3
    )
    config = tiny("bert", pretrained=source, frozen=False, pretrained_layer=2)
    solver = train(config, tmp_path / "run", data=few, progress=False)
    loaded = Solver.load(tmp_path / "run")
    assert len(loaded.network.encoder.bert.config.layer_types) == 2
    assert loaded.solve(few.test) == solver.solve(few.test)


def test_a_decoder_only_model_is_refused_by_name_though_a_stored_one_opens(tiny_bert, few, tmp_path):
    source = tiny_model("llama", tmp_path / "source", tiny_bert, num_hidden_layers=1, num_key_value_heads=2)
    settings = {"pretrained": source, "frozen": True}
    with pytest.raises(MileError, match=r"source is a decoder-only model \(llama\)"):
        train(tiny("bert", **settings), data=few)
    Solver(tiny("bert", **settings), course_vocabulary(), network("bert", **settings).float()).save(tmp_path / "old")
    assert Solver.load(tmp_path / "old").solve(BAKER).answer is not None


def test_a_models_own_code_is_neither_run_nor_asked_about(tiny_bert, tmp_path, monkeypatch):
    folder = shutil.copytree(tiny_bert, tmp_path / "source")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    monkeypatch.setattr("builtins.input", lambda prompt: "y")
    with pytest.raises(MileError, match="custom code"):
        Backbone(str(folder))
    assert not (tmp_path / "ran").exists()


def test_a_changed_byte_in_a_fine_tuned_copy_is_noticed(tiny_bert, few, tmp_path):
    train(tiny("bert", pretrained=tiny_bert, frozen=False), tmp_path, data=few, progress=False)
    weights = tmp_path / "pretrained/model.safetensors"
    weights.write_bytes(flip_a_byte(weights.read_bytes()))
    with pytest.raises(MileError, match=r"pretrained/model\.safetensors fails its checksum"):
        Solver.load(tmp_path)


@pytest.fixture
def publish(tiny_bert, tmp_path, monkeypatch):
    """Puts a new revision of `test/bert` into an empty cache of the Hub, with the network switched off."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    repository = tmp_path / "hub/models--test--bert"

    def new_revision(commit):
        torch.manual_seed(int(commit[0], 16))
        tiny_model("bert", repository / "snapshots" / commit, tiny_bert, num_hidden_layers=1)
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs/main").write_text(commit)

    return new_revision


def test_a_saved_model_keeps_to_the_revision_that_it_trained_on(publish, few, tmp_path, monkeypatch, capsys):
    publish("a" * 40)
    solver = train(tiny("bert", pretrained="test/bert"), tmp_path / "run", data=few, progress=False)
    publish("b" * 40)
    monkeypatch.setenv("MILE_CACHE", str(tmp_path / "no features yet"))
    loaded = Solver.load(tmp_path / "run")
    assert loaded.config.revision == "a" * 40 and Backbone("test/bert").revision == "b" * 40
    expected = solver.solve(BAKER).probability
    assert loaded.solve(BAKER).probability == pytest.approx(expected, rel=1e-3)
    assert "fetching" not in capsys.readouterr().err


def test_a_fetch_is_announced(publish, capsys):
    with pytest.raises(MileError, match="cannot use the pretrained model"):
        Backbone("test/bert")
    assert "fetching the config and tokeniser of test/bert" in capsys.readouterr().err


def test_each_revision_has_features_of_its_own(publish):
    states = []
    for commit in ("a" * 40, "b" * 40):
        publish(commit)
        encoder = network("bert", pretrained="test/bert").encoder
        encoder.prepare([BAKER.text])
        states += encoder.embedding.cache.read([BAKER.text])
    assert not torch.equal(*states)


def test_changed_weights_get_a_new_cache_even_with_the_old_size_and_date(tiny_bert, tmp_path):
    weights = shutil.copytree(tiny_bert, tmp_path / "source") / "model.safetensors"
    FeatureCache(str(weights.parent), 2, 1).write({"a": torch.ones(1, 1)})
    before = weights.stat()
    weights.write_bytes(flip_a_byte(weights.read_bytes()))
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert FeatureCache(str(weights.parent), 2, 1).missing(["a"]) == ["a"]


@pytest.mark.parametrize("frozen", [True, False])
@pytest.mark.parametrize("fault", ["missing", "misshapen"])
def test_a_folder_that_lacks_a_weight_is_refused(fault, frozen, tiny_bert, few, tmp_path):
    path = shutil.copytree(tiny_bert, tmp_path / "source") / "model.safetensors"
    weights = load_file(path)
    name = "encoder.layer.1.output.dense.weight"
    weights[name] = weights[name][:3].clone()
    if fault == "missing":
        del weights[name]
    save_file(weights, path)
    with pytest.raises(MileError, match=f"lacks 1 of the weights.*{name}"):
        train(tiny("bert", pretrained=path.parent, frozen=frozen), data=few, progress=False)


def test_a_folder_may_lack_the_pooler(tiny_bert, tmp_path):
    path = shutil.copytree(tiny_bert, tmp_path / "source") / "model.safetensors"
    save_file({name: weight for name, weight in load_file(path).items() if "pooler" not in name}, path)
    first, second = [Backbone(str(folder)).model.encoder.state_dict() for folder in (path.parent, tiny_bert)]
    torch.testing.assert_close(first, second)


def test_the_cure_for_pickled_weights_works(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = shutil.copytree(tiny_bert, tmp_path / "source") / "model.safetensors"
    torch.save(load_file(path), path.with_name("pytorch_model.bin"))
    path.unlink()
    with pytest.raises(MileError, match=r"no model\.safetensors") as refusal:
        Backbone("source").model.eval()
    subprocess.run([sys.executable, "-c", re.search(r'python -c "(.*)"', str(refusal.value))[1]], check=True)
    torch.testing.assert_close(Backbone("converted").model.state_dict(), Backbone(tiny_bert).model.state_dict())


def test_a_layer_that_the_model_lacks_is_refused_unless_a_preset_chose_it(tiny_bert, few):
    with pytest.raises(MileError, match=r"pretrained_layer cannot be 99: .* has 2 layers"):
        new_solver(tiny("bert", pretrained=tiny_bert, pretrained_layer=99), few.train, few.constants)
    with pytest.raises(MileError, match="pretrained_layer=99 is for a pretrained model"):
        new_solver(tiny(pretrained_layer=99), few.train, few.constants)
    with pytest.raises(MileError, match=r"pretrained=.* is for a pretrained model"):
        new_solver(tiny(pretrained=tiny_bert), few.train, few.constants)
    laptop = Config(encoder="bert", pretrained=tiny_bert)
    assert (laptop.pretrained_layer, new_solver(laptop, few.train, few.constants).config.pretrained_layer) == (8, 2)
