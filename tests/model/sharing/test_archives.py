"""A zip file serves wherever a model does, tells nothing of its author's machine, and is refused if it is bad."""

import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
import torch
from helpers import INPUTS, tiny

from mile_nb import Config, MileError, Solver, compare, ensemble, solve, train
from mile_nb.course.examples import BAKER

RUN = INPUTS / "format4/finished"


def answer_of(solver):
    return solver.solve(BAKER.text).to_dict()


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, files, compression=ZIP_DEFLATED):
    with ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def files_of(folder, top=""):
    return {top + path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def test_one_file_serves_wherever_a_model_does(trained, tmp_path, mile):
    solver = Solver.load(trained)
    solver.save("model.zip")
    assert [path.is_file() for path in tmp_path.iterdir()] == [True]
    assert set(contents("model.zip")) == {"README.md", "model.json", "result.json", "weights.safetensors"}
    assert solve(BAKER.text, model="model.zip").to_dict() == answer_of(solver)
    assert compare("model.zip", trained).difference == 0
    assert mile("compare", "model.zip", trained)[0] == 0

    vote = ensemble(["model.zip", ensemble([trained, "model.zip"])])
    vote.save("vote.ZIP")
    assert answer_of(Solver.load("vote.ZIP")) == answer_of(vote)


def test_nothing_is_overwritten_and_a_run_needs_a_folder(tmp_path, mile):
    Path("taken.zip").write_text("mine")
    shutil.copytree(RUN, "folder.zip")
    solver = Solver.load("folder.zip")
    for name in ("taken.zip", "folder.zip"):
        with pytest.raises(MileError, match="exists"):
            solver.save(name)
    assert Path("taken.zip").read_text() == "mine"
    for name in ("new.zip", "hf://ada/sums"):
        with pytest.raises(MileError, match="a run needs a folder"):
            train(tiny(), name)
        assert "a run needs a folder" in mile("train", "--data", "starter", "--seeds", 2, "--out", name)[2]
    assert len(list(tmp_path.iterdir())) == 2


def test_a_new_file_of_the_same_name_is_the_one_that_is_loaded(trained, tmp_path):
    for folder in (RUN, trained):
        Solver.load(folder).save(tmp_path / "model.zip")
        assert answer_of(Solver.load(tmp_path / "model.zip")) == answer_of(Solver.load(folder))
        (tmp_path / "model.zip").unlink()


def test_changed_weights_lose_their_score(trained, tmp_path):
    solver = Solver.load(trained)
    with torch.no_grad():
        next(solver.network.parameters()).add_(1)
    solver.save(tmp_path / "model.zip")
    files = contents(tmp_path / "model.zip")
    assert "result.json" not in files
    assert b"No score" in files["README.md"]


def test_a_shared_model_names_no_file_and_holds_no_problem(few, tmp_path, mile):
    data = tmp_path / "secret class.jsonl"
    rows = [
        {"id": f"secret pupil {place}", "text": problem.text, "equation": problem.formula.to_infix()}
        for place, problem in enumerate(few.usable())
    ]
    data.write_text("\n".join(map(json.dumps, rows)))
    train(replace(tiny(), data=str(data)), "secret teacher", progress=False).save("secret parent.zip")
    config = Config(str(data), start_from="secret parent.zip", teacher=str(tmp_path / "secret teacher"), epochs=1)
    train(config, "run", progress=False).save("model.zip")

    files = contents("model.zip")
    for private in ("secret", str(tmp_path), *(row["text"][:25] for row in rows)):
        assert private.encode() not in b"".join(files.values())
    assert b"test problems." in files["README.md"]
    assert "only its test part is scored" in mile("evaluate", "model.zip", "--data", data)[2]
    assert mile("compare", "model.zip", "secret parent.zip", "--data", data)[0] == 0
    assert "name a file with --data" in mile("compare", "model.zip", "secret parent.zip")[2]
    assert "say what to train on" in mile("train", "--teacher", "model.zip")[2]
    assert "has seen the test problems" in mile("train", "--teacher", "model.zip", "--data", data, "--fold", 3)[2]
    assert mile("train", "--teacher", "model.zip", "--data", data, "--preset", "quick", "--epochs", 1)[0] == 0


@pytest.mark.parametrize("path", ["/home/ada/words.txt", "~/words.txt", r"C:\Users\ada", r"\\server\ada"])
def test_a_path_among_a_readers_own_settings_is_not_sent(tmp_path, path):
    solver = Solver.load(RUN)
    solver.config = replace(solver.config, extra={"operator": "/", "lists": [path]})
    with pytest.raises(MileError, match="extra holds the path"):
        solver.save(tmp_path / "model.zip")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("settings", [{"frozen": False}, {"frozen": True}, {"frozen": True, "trained_layers": 1}])
def test_a_pretrained_model_from_a_folder_goes_along(tiny_bert, few, tmp_path, settings):
    source = shutil.copytree(tiny_bert, tmp_path / "secret")
    (source / "notes.txt").write_text("secret")
    data = replace(few, train=few.train[:8], valid=[], test=[])
    solver = train(tiny("bert", pretrained=str(source), **settings), data=data, progress=False)
    expected = answer_of(solver)
    solver.save(tmp_path / "model.zip")
    shutil.rmtree(source)
    assert b"secret" not in b"".join(contents(tmp_path / "model.zip").values())
    received = Solver.load(tmp_path / "model.zip")
    assert answer_of(received) == expected

    received.save(tmp_path / "folder")
    tuned = train(Config(start_from=tmp_path / "model.zip", epochs=1), tmp_path / "run", data=data, progress=False)
    expected_of_tuned = answer_of(tuned)
    shutil.rmtree(received._home)  # as when the program ends
    assert answer_of(Solver.load(tmp_path / "folder")) == expected
    assert answer_of(Solver.load(tmp_path / "run")) == expected_of_tuned


@pytest.mark.parametrize("top", ["", "my model/", "runs/模型/", "runs\\mine\\"])
@pytest.mark.parametrize("folder", [RUN, INPUTS / "format1/gru-mile"])
def test_a_folder_zipped_by_hand_opens(tmp_path, folder, top):
    litter = {f"__MACOSX/{top}._model.json": b"\0", ".DS_Store": b"\0", "./notes.txt": b"hello"}
    path = zipped(tmp_path / "model.zip", files_of(folder, top) | litter)
    assert answer_of(Solver.load(path)) == answer_of(Solver.load(folder))


def damaged(path, change):
    path.write_bytes(change(zipped(path, files_of(RUN)).read_bytes()))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: damaged(path, lambda content: content[:-99]), "damaged"),
        (lambda path: damaged(path, lambda content: content[:500] + bytes(50) + content[550:]), "damaged"),
        (lambda path: zipped(path, files_of(RUN) | {"../out.txt": b"x"}), "leave its folder"),
        (lambda path: zipped(path, {"a\\..\\..\\out.txt": b"x"}), "leave its folder"),
        (lambda path: zipped(path, {str(path.with_name("out.txt")): b"x"}), "leave its folder"),
        (lambda path: zipped(path, {"C:out.txt": b"x"}), "leave its folder"),
        (lambda path: zipped(path, {"a/" * 1500 + "b": b"x"}), "levels of folders"),
        (lambda path: zipped(path, {"model.json": bytes(10**7)}), "100 times its size"),
        (lambda path: zipped(path, {"model.json": b"{}"}, ZIP_BZIP2), "unusual compression"),
        (lambda path: zipped(path, {"a": b"x", "a/b": b"x"}), "cannot unpack"),
        (lambda path: zipped(path, {}), "no model.json"),
        (lambda path: zipped(path, files_of(RUN, "a/") | files_of(RUN, "b/")), "2 models"),
        (lambda path: zipped(path, files_of(INPUTS / "format4/interrupted")), "not finished"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(tmp_path, monkeypatch, write, cause):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    write(tmp_path / "model.zip")
    with pytest.raises(MileError, match=rf"model\.zip.*{cause}|{cause}.*model\.zip"):
        Solver.load(tmp_path / "model.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["model.zip"]
