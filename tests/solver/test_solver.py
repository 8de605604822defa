import json
import math
import shutil
from pathlib import Path
from random import Random

import pytest
from helpers import network, tiny

from mile_nb import Formula, MileError, Solution, Solver, evaluate, load_dataset, register_operator, solve
from mile_nb.course.examples import BAKER, CLUB, course_vocabulary
from mile_nb.decoders.search import Candidate
from mile_nb.formulas.formula import OPERATORS
from mile_nb.model.calibration import Calibration, fit_calibration, reliability
from mile_nb.model.storage import SHIPPED
from mile_nb.scoring.results import read_result

BOOKS = "学校买来120本书，平均分给5个班，每班分到多少本？"
FORMAT_1 = Path(__file__).parents[1] / "inputs" / "format1"


def test_the_shipped_model_solves_and_draws():
    solution = solve(BOOKS)
    assert (solution.answer, solution.formula.to_infix()) == (24, "120 / 5") and 0.5 < solution.confidence <= 1
    assert "<svg" in solution._repr_html_()


@pytest.mark.parametrize("name", ["en", "zh"])
def test_a_shipped_model_is_small_and_calibrated_and_has_a_card(name):
    assert sum(path.stat().st_size for path in (SHIPPED / name).iterdir()) <= 8_000_000
    accuracy = read_result(SHIPPED / name / "result.json")["test"]["answer_accuracy"]
    assert f"{accuracy:.1%}" in (SHIPPED / name / "README.md").read_text("utf-8") and Solver.load(name).calibration


def test_the_english_model_scores_what_its_card_says(public_data):
    accuracy = evaluate(Solver.load("en"), load_dataset("svamp").test).answer_accuracy
    assert accuracy == pytest.approx(read_result(SHIPPED / "en/result.json")["test"]["answer_accuracy"], abs=0.002)
    assert accuracy >= 0.35


def test_the_shipped_model_scores_what_its_card_says(math23k):
    accuracy = evaluate(Solver.load("zh"), math23k.test).answer_accuracy
    assert accuracy == pytest.approx(read_result(SHIPPED / "zh/result.json")["test"]["answer_accuracy"], abs=0.002)
    assert accuracy >= 0.72


def test_a_list_keeps_its_order_and_one_bad_text_stops_nothing(trained):
    solver, texts = Solver.load(trained), [CLUB.text, "", BAKER.text, "no digits", "1 " * 99, "7"]
    together = solver.solve(iter(texts))
    assert [solution.problem.text for solution in together] == texts
    assert [solution.answer for solution in together] == [solver.solve(text).answer for text in texts]
    assert [bool(solution.error) for solution in together] == [False, True, False, True, True, False]
    assert solver.solve([]) == []


def test_wrong_arguments(trained):
    solver = Solver.load(trained)
    for call in (
        lambda: solver.solve(None),
        lambda: solver.solve("1", beam=0),
        lambda: evaluate(solver, []),
        lambda: solve([]),
    ):
        with pytest.raises(MileError):
            call()


def test_the_language_picks_the_model():
    solution = solve("A baker bakes six trays of 12 rolls and sells 45. How many rolls are left?")
    assert solution.answer == 27 and not solution.text_doubts


@pytest.mark.parametrize(
    ("text", "model", "doubt"),
    [
        (BAKER.text, "zh", "another language"),
        (BOOKS, "en", "another language"),
        ("Une boulangère cuit 48 petits pains et en vend 19. Combien lui reste-t-il?", None, "unknown"),
        ("3 4", None, "no words"),
        ("Ada has 2,5 cakes and eats 1. How many are left?", None, "two numbers"),
    ],
)
def test_a_guess_is_called_one(text, model, doubt):
    solution = solve(text, model=model)
    assert solution.guess and doubt in " ".join(solution.doubts) and "this is a guess" in solution._repr_html_()


def test_runners_up_and_unused_numbers():
    formulas = [Formula.from_infix(text, [6, 12, 45]) for text in ("6*12", "12*6", "6*12-45", "12*6-45", "45")]
    solution = Solution(BAKER, tuple(Candidate(formula, formula.value(), math.log(0.2)) for formula in formulas))
    record = solution.to_dict()
    assert [entry["answer"] for entry in record["runners_up"]] == [27, 45] and record["unused"] == [45]
    assert record["confidence"] == pytest.approx(0.4) and record["doubts"] == ["the confidence is low"]


def test_calibration_recovers_a_known_distortion():
    rng, truth = Random(0), Calibration(0.5, -1.0)
    said = [rng.random() for _ in range(4000)]
    right = [rng.random() < truth(probability) for probability in said]
    fitted = fit_calibration(said, right)
    assert (fitted.slope, fitted.bias) == pytest.approx((0.5, -1.0), abs=0.1)
    bands = [band for band in reliability([fitted(p) for p in said], right) if band["total"] > 300]
    assert bands and all(abs(band["right"] / band["total"] - band["confidence"]) < 0.06 for band in bands)
    assert fit_calibration(said[:9], right[:9]) is None and fit_calibration(said, [True] * 4000)(0.5) > 0.99


def test_a_users_text_stays_text():
    html = solve("<script>alert(1)</script>$x$" + BOOKS)._repr_html_()
    assert "<script>" not in html and "&lt;script&gt;" in html and "$x$" not in html


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("weights.safetensors", lambda content: content[:-99], "damaged"),
        ("model.json", lambda content: content[:-99], "damaged"),
        ("model.json", lambda content: content.replace(b'"format_version": 2', b'"format_version": 99'), "upgrade"),
        ("model.json", lambda content: content.replace(b'"memory_size": 48', b'"memory_size": 4'), "damaged"),
        ("model.json", lambda content: b"[]", "no format_version"),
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
    expected, solution = (
        json.loads((FORMAT_1 / "expected.json").read_text())[name],
        Solver.load(FORMAT_1 / name).solve(BAKER),
    )
    assert [found.formula.to_infix() for found in solution.candidates] == expected["formulas"]
    assert [found.log_probability for found in solution.candidates] == pytest.approx(
        expected["log_probabilities"], abs=1e-3
    )
    assert read_result(FORMAT_1 / name / "result.json")["valid"]["total"] == 15
