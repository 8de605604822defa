"""Any system's numbers are scored like ours, and an evaluation becomes a table."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from mile_nb import MileError, Problem, Solver, evaluate, read_problems, score

THIRD = Problem.from_text("Share 10 plums among 3.", "10/3")


@pytest.mark.parametrize("answer", [10 / 3, 3.33333, Fraction(10, 3), Decimal("3.33333"), np.float32(10 / 3), "10/3"])
def test_a_number_of_any_kind_is_right_within_the_tolerance(answer):
    assert score([answer, 3.33], [THIRD, THIRD]).correct == [True, False]


@pytest.mark.parametrize("answer", [None, math.nan, math.inf, pd.NA, ""])
def test_no_answer_counts_as_wrong(answer):
    assert score([answer, 10 / 3], [THIRD, THIRD]).answer_accuracy == 0.5


@pytest.mark.parametrize(
    ("answers", "cause"), [([1, 2], "2 answers for 1"), (["many"], "many"), ([[[3]]], "a number"), ({"a": 1}, "a list")]
)
def test_answers_that_do_not_fit_are_refused(answers, cause):
    with pytest.raises(MileError, match=cause):
        score(answers, [THIRD])


def test_without_formulas_on_either_side_formula_accuracy_is_not_available(trained):
    unlabelled = Problem.from_text("Ada has 9 plums and eats 2. How many are left?", answer="7")
    for evaluation in (score([1], [THIRD]), evaluate(Solver.load(trained), [unlabelled])):
        assert math.isnan(evaluation.formula_accuracy)
        assert evaluation.to_dict()["formula_accuracy"] is None
        assert "formulas not available" in str(evaluation)


@pytest.mark.parametrize("suffix", ["csv", "json", "xlsx"])
def test_the_frame_has_the_files_other_columns(tmp_path, suffix):
    table = pd.DataFrame(
        {
            "question": ["Add 1 and 2.", "Add 3 and 4.", "Add 5 and 6."],
            "answer": [3, 7, 11],
            "grade": [9, 10, 10],
            "code": ["007", "008", "9"],
            "correct": ["yes", "", "no"],
        }
    )
    path = tmp_path / f"class.{suffix}"
    if suffix == "json":
        table.to_json(path, orient="records")
    else:
        getattr(table, "to_csv" if suffix == "csv" else "to_excel")(path, index=False)
    frame = score([3, 8, None], read_problems(path)).to_frame()
    ours = ["id", "text", "gold", "answer", "formula", "correct", "confidence"]
    ours += ["gold_formula", "guess", "doubts", "seen"]
    assert list(frame.columns) == [*ours, "grade", "code", "correct (file)"]
    assert frame.groupby("grade")["correct"].mean().to_dict() == {9: 1, 10: 0}
    assert frame["code"].tolist() == ["007", "008", "9"]
    assert frame["gold"].tolist() == [3, 7, 11]
    assert frame["answer"].isna().tolist() == [False, False, True]
    assert frame[["guess", "doubts", "seen"]].isna().all(axis=None)


def test_a_solvers_frame_has_its_formulas_and_confidences(trained, few):
    evaluation = evaluate(Solver.load(trained), few.test)
    frame = evaluation.to_frame()
    assert frame["correct"].mean() == evaluation.answer_accuracy
    assert frame["formula"].tolist() == [solution.formula.to_infix() for solution in evaluation.solutions]
    assert frame["confidence"].between(0, 1).all()


@pytest.mark.parametrize("reply", ["**73**", "6 * 12 + 1 = 73. The answer is 73.", r"So we get \boxed{73}.", "#### 73"])
def test_what_a_language_model_writes_is_read(reply):
    assert score([reply], [Problem.from_text("Add 70 and 3.", "70+3")]).correct == [True]


def test_a_files_answers_are_marked_as_a_teacher_would(tmp_path):
    keys = ["3.33", "25%", "25", "0.00006", "0.5"]
    path = tmp_path / "key.csv"
    path.write_text(
        "\n".join(["question,answer", *(f"What is left of {size} plums?,{key}" for size, key in enumerate(keys))])
    )
    assert score([10 / 3, 25, "25%", 0, 0.47], read_problems(path)).correct == [True, True, True, False, False]
