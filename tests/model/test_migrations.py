"""What any release has stored still opens. The files in tests/inputs are pinned, and never written again."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from helpers import INPUTS

from mile_nb import Config, Solver, train
from mile_nb.model import migrations
from mile_nb.model.config import stored_config
from mile_nb.model.realignment import resized, word_orders
from mile_nb.scoring.results import read_run
from mile_nb.training.checkpoints import read_checkpoint
from mile_nb.training.earlier_runs import replaced_model


@pytest.mark.parametrize(
    ("pattern", "read", "newest"),
    [
        ("model.json", migrations.read_model_file, migrations.MODEL_FORMAT),
        ("run.json", migrations.read_run_file, migrations.RUN_FORMAT),
        ("result.json", migrations.read_result_file, migrations.RESULT_FORMAT),
        ("checkpoint.safetensors", lambda path: read_checkpoint(path).header, migrations.CHECKPOINT_FORMAT),
    ],
    ids=["model", "run", "result", "checkpoint"],
)
def test_every_format_has_a_pinned_example_that_opens(pattern, read, newest):
    assert {read(path)["format_version"] for path in INPUTS.rglob(pattern)} == set(range(1, newest + 1))


@pytest.mark.parametrize("pinned", ["first_edition/interrupted", "run1/mile", "run1/sequence", "run1/student"])
def test_a_run_of_format_1_goes_on_with_its_corrected_problems(pinned, tmp_path, monkeypatch, capsys):
    shutil.copytree((INPUTS / pinned).parent, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    folder = Path(Path(pinned).name)
    config = stored_config(migrations.read_run_file(folder / "run.json")["config"])
    before = read_checkpoint(folder / "checkpoint.safetensors")

    with pytest.raises(ZeroDivisionError):
        train(config, folder, progress=False, callbacks=[lambda event: 1 / 0])
    assert "goes on with the corrected ones" in capsys.readouterr().err
    Path("class.csv").unlink()
    solver = train(config, folder, progress=False)

    assert [point["epoch"] for point in solver.history] == list(range(1, config.epochs + 1))
    assert solver.history[0]["loss"] == before.header["history"][0]["loss"]
    kept = read_checkpoint(folder / "checkpoint-before-correction.safetensors")
    torch.testing.assert_close(kept.tensors, before.tensors)


def as_format_1(folder, **settings):
    record = json.loads((folder / "run.json").read_bytes())
    record = {"format_version": 1, "config": record["config"] | settings, "data": record["data"]}
    (folder / "run.json").write_text(json.dumps(record))
    (folder / "problems.json").unlink()
    shutil.rmtree(folder / "origin")


AS_IN_FORMAT_1 = {"mutation": "none", "dropout": 0.1, "token_dropout": 0.1, "smoothing": 0.0, "weight_decay": 0.1}
AS_IN_FORMAT_1["rehearsal"] = 0


def interrupt(config, folder, data):
    with pytest.raises(ZeroDivisionError):
        train(config, folder, data=data, progress=False, callbacks=[lambda event: 1 / 0])


@pytest.mark.parametrize("model", ["en-1", "zh-1"])
@pytest.mark.parametrize("role", ["start_from", "teacher"])
def test_a_run_of_format_1_goes_on_from_the_model_that_then_had_the_name(role, model, few, tmp_path):
    constants = Solver.load(model).network.decoder.actions.constants
    data = replace(few, train=few.train[:16], valid=[], test=[], constants=constants)
    config = Config(preset="quick", epochs=2, **AS_IN_FORMAT_1 | {role: model})
    interrupt(config, tmp_path, data)
    as_format_1(tmp_path, **{role: model[:2]})

    resumed = train(replace(config, **{role: model[:2]}), tmp_path, data=data, progress=False)
    unbroken = train(config, data=data, progress=False)
    assert resumed.config == unbroken.config
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict())


@pytest.mark.parametrize(("role", "name"), [("start_from", "en"), ("start_from", "zh"), ("teacher", "en")])
def test_a_run_of_format_1_goes_on_although_its_shipped_model_was_replaced(role, name, few, tmp_path, capsys):
    replaced = replaced_model(name)
    replaced.save(tmp_path / "model")
    data = replace(few, train=few.train[:16], valid=[], test=[], constants=replaced.network.decoder.actions.constants)
    config = Config(preset="quick", epochs=2, alpha=0, **AS_IN_FORMAT_1 | {role: tmp_path / "model"})
    interrupt(config, tmp_path / "run", data)
    as_format_1(tmp_path / "run", **{role: name})

    resumed = train(replace(config, **{role: name}), tmp_path / "run", data=data, progress=False)
    unbroken = train(config, data=data, progress=False)
    assert ("no longer shipped" in capsys.readouterr().err) == (role == "teacher")
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict())


def test_a_run_whose_file_is_split_anew_does_not_call_its_test_problems_unseen(few, tmp_path):
    path = tmp_path / "own.jsonl"
    rows = [json.dumps({"text": each.text, "equation": each.formula.to_infix()}) for each in few.train]
    path.write_text("\n".join(rows), "utf-8")
    config = Config(path, preset="quick", epochs=2, encoder_size=8, decoder_size=8, beam=1)
    interrupt(config, tmp_path / "run", None)
    as_format_1(tmp_path / "run")
    path.write_text("\n".join(rows[3:]), "utf-8")
    train(config, tmp_path / "run", progress=False)
    test = read_run(tmp_path / "run/result.json")["test"]
    assert test["seen"] == test["total"]


def test_words_find_their_rows_again():
    counts = torch.tensor([1, 1, 900, 2, 1, 300, 3, 700, 1, 50, 2, 400.0])
    with_a_word_gone = torch.cat([counts[:4], counts[5:]])
    assert (0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11) in word_orders(counts * 1e-6, with_a_word_gone, known=2)


def test_a_sequence_decoders_numbers_keep_their_rows_when_a_constant_goes():
    old = torch.arange(80.0)
    assert resized(old, torch.zeros(79), numbers_last=True).tolist() == [*range(15), *range(16, 80)]
