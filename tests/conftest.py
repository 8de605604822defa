import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from mile_nb import Config, load_dataset, train
from mile_nb.cli.program import main
from mile_nb.datasets.storybook.amounts import read_equation
from mile_nb.encoders.miniature import miniature_bert
from mile_nb.formulas.operators import OPERATORS
from mile_nb.model.building import DECODERS, ENCODERS
from mile_nb.model.losses import LOSSES
from mile_nb.model.plugins import LOADED_PLUGINS
from mile_nb.solver import _shipped

ROOT = Path(__file__).parent.parent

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
    tables = [(table, dict(table)) for table in (OPERATORS, LOSSES, ENCODERS, DECODERS)]
    yield
    for table, before in tables:
        table.clear()
        table.update(before)
    LOADED_PLUGINS.clear()
    read_equation.cache_clear()  # reading a story's equation is what adds its operators to the table
    _shipped.cache_clear()  # and so does loading a model


@pytest.fixture
def copy(tmp_path):
    """A copy of the project's sources."""
    for name in ("nbs", "mile_nb"):
        shutil.copytree(ROOT / name, tmp_path / "copy" / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("settings.ini", "setup.py", "pyproject.toml", "MANIFEST.in", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "copy")
    return tmp_path / "copy"


@pytest.fixture
def mile(capsys, tmp_path, monkeypatch):
    """Runs the command line in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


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
    return str(miniature_bert(tmp_path_factory.mktemp("bert") / "model", starter.train))


def pytest_collection_modifyitems(items):
    """The longest test goes first, so that the other process is not left waiting for it at the end."""
    items.sort(key=lambda item: item.name != "test_the_site")
