"""What worked in a release goes on working, and gives the same results."""

import json

import pytest
from helpers import INPUTS
from released import RUNS, digest, losses

PINNED = INPUTS / "released"
LOSSES = json.loads((PINNED / "losses.json").read_bytes())
DATASETS = json.loads((PINNED / "datasets.json").read_bytes())


@pytest.mark.parametrize("run", RUNS)
def test_a_seeded_run_has_the_losses_of_the_release(run):
    assert losses(RUNS[run]) == pytest.approx(LOSSES[run], rel=1e-4)


@pytest.mark.parametrize("entry", DATASETS)
def test_a_data_set_has_the_problems_of_the_release(entry, request):
    name, _, fold = entry.partition(" ")
    if not name.startswith(("starter", "reuse")):
        request.getfixturevalue("public_data")
    assert digest(name, int(fold) if fold else None) == DATASETS[entry]
