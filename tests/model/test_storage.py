"""Stored models open whole, and damaged ones are refused."""

import json
import re
import shutil

import pytest
from helpers import INPUTS, flip_a_byte, network, tiny

from mile_nb import MileError, Solver, register_operator
from mile_nb.course.examples import BAKER, course_vocabulary
from mile_nb.formulas.operators import OPERATORS
from mile_nb.model.storage import SHIPPED
from mile_nb.scoring.results import read_result

FORMAT_1 = INPUTS / "format1"


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("weights.safetensors", lambda content: content[:-99], "damaged"),
        ("model.json", lambda content: content[:-99], "damaged"),
        ("model.json", lambda content: content.replace(b'"format_version": 4', b'"format_version": 99'), "upgrade"),
        ("model.json", lambda content: content.replace(b'"memory_size": 48', b'"memory_size": 4'), "damaged"),
        ("model.json", lambda content: b"[]", "no format_version"),
        ("weights.safetensors", flip_a_byte, "checksum"),
        ("model.json", lambda content: b"[" * 100_000, "damaged"),
        ("model.json", lambda content: content.replace(b'["1", ', b'["1/0", '), "constants"),
        ("model.json", lambda content: content.replace(b'["1", ', b'["1e999999999", '), "constants"),
        ("model.json", lambda content: re.sub(rb'"slope": [^,]+', b'"slope": NaN', content), "slope"),
        ("model.json", lambda content: content.replace(b'"vocabulary": [', b'"vocabulary": [5, '), "vocabulary"),
    ],
)
def test_a_bad_model_gets_a_clear_error(trained, tmp_path, name, change, cause):
    folder = shutil.copytree(trained, tmp_path / "model")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(MileError, match=cause):
        Solver.load(folder)


def test_a_missing_operator_is_named(tmp_path):
    register_operator("neg", 1, lambda value: -value)
    Solver(tiny(operators=("+", "neg")), course_vocabulary(), network(operators=("+", "neg"))).save(tmp_path)
    del OPERATORS["neg"]
    with pytest.raises(MileError, match=r"neg.*register_operator"):
        Solver.load(tmp_path)


@pytest.mark.parametrize("name", ["gru-mile", "graph-tree", "lstm-lstm"])
def test_models_of_format_1_still_give_their_answers(name):
    # These folders are pinned. Never write them again: migrate on loading.
    expected = json.loads((FORMAT_1 / "expected.json").read_text())[name]
    solution = Solver.load(FORMAT_1 / name).solve(BAKER)
    assert [found.formula.to_infix() for found in solution.candidates] == expected["formulas"]
    assert [found.log_probability for found in solution.candidates] == pytest.approx(
        expected["log_probabilities"], abs=1e-3
    )
    assert read_result(FORMAT_1 / name / "result.json")["valid"]["total"] == 15


@pytest.mark.parametrize("name", ["en", "zh"])
def test_a_changed_copy_of_a_shipped_model_is_noticed(name, tmp_path):
    weights = shutil.copytree(SHIPPED / name, tmp_path / "copy") / "weights.safetensors"
    weights.write_bytes(flip_a_byte(weights.read_bytes()))
    with pytest.raises(MileError, match="checksum"):
        Solver.load(weights.parent)


def swap(entries, first, second):
    entries[first], entries[second] = entries[second], entries[first]


EDITS = {
    "vocabulary": lambda model: swap(model["vocabulary"], 8, 9),
    "constants": lambda model: swap(model["constants"], 0, 1),
    "config": lambda model: model["config"].update(beam=1),
    "calibration": lambda model: model.update(calibration={"slope": 9.0, "bias": 9.0}),
    "fingerprint": lambda model: model.update(trained_on=None),
    "checksum": lambda model: model.update(checksum=None),
}


def check_refused(source, edit, tmp_path):
    path = shutil.copytree(source, tmp_path / "model") / "model.json"
    model = json.loads(path.read_bytes())
    path.write_text(json.dumps(model, indent=4, sort_keys=True))
    Solver.load(path.parent)  # the layout of the file does not matter
    EDITS[edit](model)
    path.write_text(json.dumps(model))
    with pytest.raises(MileError, match="was altered"):
        Solver.load(path.parent)


@pytest.mark.parametrize("edit", EDITS)
def test_an_altered_model_is_refused(edit, tmp_path):
    check_refused(INPUTS / "format4/finished", edit, tmp_path)


@pytest.mark.parametrize("edit", ["vocabulary", "constants", "config"])
@pytest.mark.parametrize("source", [FORMAT_1 / "gru-mile", INPUTS / "format2/finished", INPUTS / "format3/finished"])
def test_an_altered_model_of_an_older_format_is_refused(source, edit, tmp_path):
    check_refused(source, edit, tmp_path)


@pytest.mark.parametrize("name", ["en", "zh"])
def test_a_shipped_model_with_a_reordered_vocabulary_is_refused(name, tmp_path):
    check_refused(SHIPPED / name, "vocabulary", tmp_path)


def test_a_changed_tokeniser_is_noticed(tiny_bert, tmp_path):
    settings = {"pretrained": tiny_bert, "frozen": False}
    Solver(tiny("bert", **settings), course_vocabulary(), network("bert", **settings).float()).save(tmp_path)
    path = tmp_path / "pretrained/tokenizer.json"
    path.write_bytes(path.read_bytes().replace(b'"apples"', b'"pears"'))
    with pytest.raises(MileError, match=r"tokenizer\.json fails its checksum"):
        Solver.load(tmp_path)


def test_two_saves_cannot_share_a_folder(trained, tmp_path, monkeypatch):
    first, second = Solver.load(trained), Solver.load("en-1")
    weights = first.network.state_dict

    def let_the_other_try():
        with pytest.raises(MileError, match="another process"):
            second.save(tmp_path)
        return weights()

    monkeypatch.setattr(first.network, "state_dict", let_the_other_try)
    first.save(tmp_path)
    assert Solver.load(tmp_path).config == first.config
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.json", "weights.safetensors"]
