"""Stored models open whole, and damaged ones are refused."""

import json
import re
import shutil
from pathlib import Path

import pytest
from helpers import flip_a_byte, network, tiny

from mile_nb import MileError, Solver, register_operator
from mile_nb.course.examples import BAKER, course_vocabulary
from mile_nb.formulas.operators import OPERATORS
from mile_nb.model.storage import SHIPPED
from mile_nb.scoring.results import read_result

FORMAT_1 = Path(__file__).parents[1] / "inputs" / "format1"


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
    # These folders were written by the first release. Never write them again: migrate on loading.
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
