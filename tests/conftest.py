import os
from dataclasses import replace

import pytest
import torch
from hypothesis import settings

from mile_nb import Config, load_dataset, train
from mile_nb.formulas.formula import OPERATORS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MILE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def fresh_globals():
    torch.manual_seed(0)
    before = dict(OPERATORS)
    yield
    OPERATORS.clear()
    OPERATORS.update(before)


@pytest.fixture(scope="session")
def public_data():
    if not os.environ.get("MILE_DATA"):
        pytest.skip("needs the public data sets: set MILE_DATA to their folder")


@pytest.fixture(scope="session")
def math23k(public_data):
    return load_dataset("math23k")


@pytest.fixture(scope="session")
def starter():
    return load_dataset("starter")


@pytest.fixture(scope="session")
def few(starter):
    return replace(starter, train=starter.train[:90], valid=starter.valid[:15], test=starter.test[:15])


@pytest.fixture(scope="session")
def trained(starter, tmp_path_factory):
    """The folder of a small MILE that has learned the starter set."""
    folder = tmp_path_factory.mktemp("trained")
    train(Config("starter", preset="quick", epochs=3, limit=2400, batch_size=32), folder, data=starter, progress=False)
    return folder


@pytest.fixture(scope="session")
def tiny_bert(starter, tmp_path_factory):
    """The folder of an untrained English BERT of two layers, made without a download."""
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted({token.text for problem in starter.train for token in problem.pieces})
    digits = [prefix + digit for prefix in ("", "##") for digit in "0123456789"]
    entries = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *digits, *words]
    folder = tmp_path_factory.mktemp("bert")
    BertTokenizer(vocab={entry: index for index, entry in enumerate(entries)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(entries), max_position_embeddings=96, **sizes)).save_pretrained(folder)
    return str(folder)
