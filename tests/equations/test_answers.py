"""Bare equations are solved without a model, and several answers are marked, voted on and shown."""

import csv
import json
import math
from fractions import Fraction
from pathlib import Path

import pytest
from helpers import json_cases

from mile_nb import Formula, Problem, score, solve
from mile_nb.data.problems import reason_to_skip
from mile_nb.decoders.search import Candidate
from mile_nb.formulas.equations.questions import bare_equations
from mile_nb.ranking.voting import vote
from mile_nb.scoring.marking import is_right
from mile_nb.viz.playground import _page

PAIR = "Two numbers add up to 50 and differ by 12."


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        *[(case["question"], case["answers"]) for case in json_cases("equations.jsonl") if "=" in case["question"]],
        ("x²=9", [3, -3]),
        ("Solve 5t = 20 for t.", [4]),
        ("Solve for y: 2x + y = 11, x - y = 1", [3]),
        ("What value of n makes 4n - 2 = 10 true?", [3]),
        ("x plus 5 equals 12", [7]),
        ("2x+3=11 x=?", [4]),
        ("(2) x+3=11", [8]),
        ("x+y=10 (1), x-y=2 (2)", [6, 4]),
        (r"$\frac{x}{2}+\frac{x}{3}=5$", [6]),
        ("解方程：２ｘ＋３＝１１", [4]),
        ("解方程组{x+y=10,x-y=2}", [6, 4]),
        ("求x：2x+3=11", [4]),
        ("20% of x = 8", [40]),
        ("8除以x的2倍等于1", [4]),
        ("x+y=10①x-y=2②", [6, 4]),
        (r"\begin{aligned} x+y &= 10 \\ x-y &= 2 \end{aligned}", [6, 4]),
        ("解比例：x：1/2=6：3", [1]),
        ("已知x+y=7，xy=12，求x²+y²的值。", [25]),
        ("若3a+2=11，那么a等于多少？", [3]),
    ],
)
def test_bare_equations_are_solved_without_a_model(text, answers):
    solution = solve(text)
    assert solution.computed and solution.answers == tuple(answers) and solution.answer == answers[0]


@pytest.mark.parametrize(
    "text",
    [
        "A pen is x = 2 dollars. What do 3 cost?",
        "x=9, find the root of x",
        "x=3，y=4，求x与y的和",
        "If x=3, what is y?",
    ],
)
def test_a_text_that_says_more_is_left_to_the_model(text):
    assert bare_equations(text) is None


@pytest.mark.parametrize(("text", "cause"), [("y = 2x + 3", "endlessly many"), ("Solve √x = 3", "cannot read")])
def test_bare_equations_without_an_answer_get_no_guess(text, cause):
    solution = solve(text)
    assert solution.answers == () and cause in solution.error


def test_a_label_gets_the_usual_unknowns_and_keeps_the_order_of_its_key():
    problem = Problem.from_text(PAIR, "m + n = 50; m - n = 12", [19, 31])
    assert (problem.formula.to_infix(), problem.answers) == ("x + y = 50 ; x - y = 12", (19, 31))
    assert reason_to_skip(problem) is None
    assert Problem.from_text(PAIR, "m + n = 50; m - n = 12").answers == (31, 19)
    assert "disagrees" in Problem.from_text(PAIR, "m + n = 50; m - n = 12", [31, 31]).defect
    assert "several answers" in reason_to_skip(Problem.from_text(PAIR, answer=[31, 19]))


@pytest.mark.parametrize(
    ("key", "given", "right"),
    [
        ([31, 19], "19 31", True),
        ([31, 19], "31", False),
        ([31, 19], "31 31", False),
        ([31, 19], "31 19 5", False),
        ([5, 5], "5 7", False),
        (["3.33", "25%"], "1/4 10/3", True),
        ([31], "31 19", False),
    ],
)
def test_the_values_must_be_the_keys_in_any_order(key, given, right):
    assert is_right(Problem.from_text(PAIR, answer=key), [Fraction(value) for value in given.split()]) is right


def test_a_key_may_name_one_unknown_of_its_own_system():
    problem = Problem.from_text(PAIR, "x + y = 50; x - y = 12", 31)
    assert score([31, (19, 31), 19, (31, 20)], [problem] * 4).correct == [True, True, False, False]


def test_systems_with_the_same_values_pool_their_votes():
    candidates = []
    for text, probability in [("x+y=50; x=12", 0.4), ("x+y=50; x-y=12", 0.3), ("x+y=50; y-x=12", 0.3)]:
        formula = Formula.from_infix(text)
        first, *others = formula.answers()
        candidates.append(Candidate(formula, first, math.log(probability), other_values=tuple(others)))
    assert vote(candidates, "pool")[0].answers == (31, 19)


def test_every_surface_shows_every_value(mile):
    text = "Solve 2x + y = 11 and x - y = 1."
    assert mile("solve", text)[1].startswith("2 * x + y = 11 ; x - y = 1 → x = 4, y = 3\n")
    assert str(solve("x²=9")) == "x ^ 2 = 9 → x = 3 or x = -3"
    assert json.loads(mile("solve", text, "--json")[1])["answers"] == [4, 3]
    assert "x = 4, y = 3" in _page(text, "", {})

    Path("texts.txt").write_text(f"{text}\nWhat is 3 - 5?\n")
    rows = csv.DictReader(mile("solve", "--file", "texts.txt")[1].splitlines())
    assert [(row["answer"], row["answers"]) for row in rows] == [("4", "4; 3"), ("-2", "-2")]

    frame = score([[19, 31]], [Problem.from_text(PAIR, answer=[31, 19])]).to_frame()
    assert frame.loc[0, ["gold_answers", "answers", "correct"]].tolist() == [[31, 19], [19, 31], True]


def test_another_systems_text_may_list_its_values():
    problem = Problem.from_text(PAIR, answer=[31, 19])
    assert score(["x = 19, y = 31", "31 and 20", "31"], [problem] * 3).correct == [True, False, False]
