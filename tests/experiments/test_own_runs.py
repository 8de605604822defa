"""A reader's cells become runs and claims of their own."""

import pytest

from mile_nb import MileError
from mile_nb.experiments.cells import Cell, runs_of
from mile_nb.experiments.own_runs import cost_table, own_study
from mile_nb.experiments.study import open_study


def test_our_claims_stay_and_a_new_cell_is_set_against_the_first(monkeypatch, tmp_path):
    monkeypatch.setenv("MILE_RUNS", str(tmp_path))
    cells = {
        "LSTM / MILE": Cell("lstm", "mile"),
        "LSTM / LSTM": Cell("lstm", "lstm"),
        "longer": Cell("lstm", "mile", settings={"epochs": 30}),
    }
    yours = own_study(open_study("pairs"), cells, "laptop")
    assert yours.experiment.claims == [("LSTM / MILE", "LSTM / LSTM"), ("longer", "LSTM / MILE")]
    assert cost_table(yours)["epochs"].tolist() == [15, 15, 30]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "settings",
    [{"encoder"}, "epochs=3", None, {"encoder": "gru"}, {"preset": "best"}, {"data": "mawps"}, {"epoch": 3}, {1: 2}],
    ids=str,
)
def test_settings_that_a_cell_cannot_take_are_refused(settings):
    with pytest.raises(MileError, match="setting"):
        runs_of(Cell("lstm", "mile", settings=settings), "laptop")


def test_a_seed_or_fold_that_would_make_all_of_a_cells_runs_the_same_is_refused():
    for cell in (Cell("lstm", "mile", settings={"seed": 1}, seeds=3), Cell("lstm", "mile", "mawps", {"fold": 1})):
        with pytest.raises(MileError, match="leave"):
            runs_of(cell, "laptop")


def test_any_setting_gives_a_name_that_every_disk_accepts():
    choices = [{"pretrained": "a/b"}, {"pretrained": "a:b"}, {"extra": {"gamma": 2}}, {"extra": {"gamma": 3}}]
    names = {runs_of(Cell("bert", "mile", "../my file.csv", settings), "laptop")[0].name for settings in choices}
    assert len(names) == 4
    assert not set("".join(names)) & set('/\\:*?"<>| ')
