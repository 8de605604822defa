"""What worked in a release goes on working, and gives the same results."""

import json
from importlib import import_module
from pkgutil import resolve_name

import pytest
from helpers import INPUTS
from released import RUNS, digest, losses, parameters

PINNED = INPUTS / "released"
SIGNATURES = json.loads((PINNED / "signatures.json").read_bytes())
LOSSES = json.loads((PINNED / "losses.json").read_bytes())
DATASETS = json.loads((PINNED / "datasets.json").read_bytes())


def accepts_every_old_call(new, old):
    for place, word in enumerate(old):
        name = word.strip("*=")
        spellings = [f"{name}="] if word.endswith("=") else [name, f"{name}="]
        if word.startswith("*"):
            found = any(other.lstrip("*") in spellings for other in new)
        else:
            found = place < len(new) and new[place] in spellings
        if not found:
            return False
    old_names = {word.strip("*=") for word in old}
    return all(word.endswith("=") for word in new if word.strip("*=") not in old_names)


def test_every_name_that_the_released_notebooks_import_still_imports():
    for line in (PINNED / "imports.txt").read_text("utf-8").split():
        module, name = line.split(":")
        assert hasattr(__import__(module, fromlist=[name]), name), line


def test_every_released_function_and_class_takes_its_old_arguments():
    broken = {}
    for name, old in SIGNATURES.items():
        item = resolve_name(name)
        if old is not None and not accepts_every_old_call(parameters(item), old):
            broken[name] = parameters(item)
    assert not broken


def test_a_star_import_of_a_released_module_gives_its_old_names():
    for entry in SIGNATURES:
        module, name = entry.split(":")
        assert name.partition(".")[0] in import_module(module).__all__, entry


@pytest.mark.parametrize("run", RUNS)
def test_a_seeded_run_has_the_losses_of_the_release(run):
    assert losses(RUNS[run]) == pytest.approx(LOSSES[run], rel=1e-4)


@pytest.mark.parametrize("entry", DATASETS)
def test_a_data_set_has_the_problems_of_the_release(entry, request):
    name, _, fold = entry.partition(" ")
    if not name.startswith(("starter", "reuse")):
        request.getfixturevalue("public_data")
    assert digest(name, int(fold) if fold else None) == DATASETS[entry]
