"""A reader's cells become runs and claims of their own."""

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


def test_any_setting_gives_a_name_that_every_disk_accepts():
    choices = [{"pretrained": "a/b"}, {"pretrained": "a:b"}, {"extra": {"gamma": 2}}, {"extra": {"gamma": 3}}]
    names = {runs_of(Cell("bert", "mile", "../my file.csv", settings), "laptop")[0].name for settings in choices}
    assert len(names) == 4
    assert not set("".join(names)) & set('/\\:*?"<>| ')
