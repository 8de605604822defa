"""The models that come with the package do what their cards say."""

from dataclasses import asdict

import huggingface_hub.constants
import pytest

from mile_nb import MileError, Solver, evaluate, load_dataset, read_problems, solve
from mile_nb.model.description import read_description
from mile_nb.model.storage import SHIPPED, weights_checksum
from mile_nb.scoring.records import RESULTS
from mile_nb.scoring.results import read_result

BOOKS = "学校买来120本书，平均分给5个班，每班分到多少本？"


def test_the_shipped_model_solves_and_draws():
    solution = solve(BOOKS)
    assert (solution.answer, solution.formula.to_infix()) == (24, "120 / 5") and 0.5 < solution.confidence <= 1
    assert "<img" in solution._repr_html_()


@pytest.mark.parametrize("name", ["en", "zh"])
def test_a_shipped_model_is_small_and_calibrated_and_has_a_card(name):
    assert sum(path.stat().st_size for path in (SHIPPED / name).iterdir()) <= 10_000_000
    accuracy = read_result(SHIPPED / name / "result.json")["test"]["answer_accuracy"]
    assert f"{accuracy:.1%}" in (SHIPPED / name / "README.md").read_text("utf-8") and Solver.load(name).calibration


@pytest.mark.parametrize("name", ["en", "zh"])
def test_a_shipped_calibration_is_the_measured_one_for_these_weights(name):
    record = read_result(RESULTS / f"confidence_{name}.json")
    assert record["weights_checksum"] == weights_checksum(name)
    assert asdict(Solver.load(name).calibration) == record["calibration"]


@pytest.mark.parametrize("name", ["en", "en-1", "zh", "zh-1"])
def test_a_card_gives_the_score_in_fresh_wording(name):
    solver = Solver.load(name)
    problems = read_problems(RESULTS.parent / f"fresh_{name[:2]}.csv")
    assert not [problem.id for problem in problems if problem.defect]
    unseen = [problem for problem in problems if problem not in solver.trained_on]
    right = sum(evaluate(solver, unseen).correct)
    assert f"{right} of the {len(unseen)} " in (SHIPPED / name / "README.md").read_text("utf-8")


@pytest.mark.parametrize("text", ["Write me a poem about 3 cats and 4 dogs", "写一首关于3只猫和4只狗的诗"])
def test_a_text_that_is_no_problem_gets_a_guess(text):
    assert solve(text).confidence < 0.2


def test_the_english_model_scores_what_its_card_says(public_data):
    accuracy = evaluate(Solver.load("en"), load_dataset("svamp").test).answer_accuracy
    assert accuracy == pytest.approx(read_result(SHIPPED / "en/result.json")["test"]["answer_accuracy"], abs=0.002)
    assert accuracy >= 0.35


def test_the_chinese_model_scores_what_its_card_says(math23k):
    accuracy = evaluate(Solver.load("zh"), math23k.test).answer_accuracy
    assert accuracy == pytest.approx(read_result(SHIPPED / "zh/result.json")["test"]["answer_accuracy"], abs=0.002)
    assert accuracy >= 0.72


def test_the_language_picks_the_model():
    solution = solve("A baker bakes six trays of 12 rolls and sells 45. How many rolls are left?")
    assert solution.answer == 27 and not solution.text_doubts


def test_zh_bert_ships_the_weights_that_were_scored_and_pins_its_bert():
    record = read_result(RESULTS / "ensemble_bert.json")
    assert record["weights_checksum"] == weights_checksum("zh-bert")
    assert record == read_result(SHIPPED / "zh-bert/result.json")
    card = (SHIPPED / "zh-bert/README.md").read_text("utf-8")
    assert f"{record['test']['answer_accuracy']:.1%}" in card
    for member in ("member-0", "member-1"):
        assert f"revision={read_description(SHIPPED / 'zh-bert' / member)['config']['revision']}" in card


def test_zh_bert_says_what_to_do_when_its_bert_cannot_be_fetched(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(MileError, match=r"bert-base-chinese.*connection to the Hugging Face Hub"):
        Solver.load("zh-bert")


def test_zh_bert_solves_the_problems_that_its_result_lists(math23k):
    problems = math23k.test[:30]
    listed = read_result(RESULTS / "ensemble_bert.json")["test"]["right"]
    assert evaluate(Solver.load("zh-bert"), problems).correct == [problem.id in listed for problem in problems]


def test_zh_bert_is_compared_by_its_result(mile):
    status, output, _ = mile("compare", "zh-bert", "zh")
    assert status == 0
    assert f"{read_result(RESULTS / 'ensemble_bert.json')['test']['answer_accuracy']:.1%}" in output
