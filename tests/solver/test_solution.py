"""A solution says how far it can be trusted."""

import math

import pytest

from mile_nb import Formula, Solution, solve
from mile_nb.course.examples import BAKER
from mile_nb.decoders.search import Candidate

BOOKS = "学校买来120本书，平均分给5个班，每班分到多少本？"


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


def test_a_solution_lists_other_answers_and_unused_numbers():
    formulas = [Formula.from_infix(text, [6, 12, 45]) for text in ("6*12", "12*6", "6*12-45", "12*6-45", "45")]
    solution = Solution(BAKER, tuple(Candidate(formula, formula.value(), math.log(0.2)) for formula in formulas))
    record = solution.to_dict()
    assert [entry["answer"] for entry in record["runners_up"]] == [27, 45] and record["unused"] == [45]
    assert record["confidence"] == pytest.approx(0.4) and record["doubts"] == ["the confidence is low"]


def test_a_users_text_stays_text():
    html = solve("<script>alert(1)</script>$x$" + BOOKS)._repr_html_()
    assert "<script>" not in html and "&lt;script&gt;" in html and "$x$" not in html
