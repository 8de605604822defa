"""Equations and answers are read as people write them."""

from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mile_nb import read_problems
from mile_nb.readers.labels import make_problem, point_at_percents


@pytest.mark.parametrize(
    ("text", "equation", "answer", "value"),
    [
        ("1,250 bolts and 5 nuts", "1,250+5", "1,255", 1255),
        ("$1,000 for 4 clubs", "share = 1,000/4", "250", 250),
        ("2,5 kg in 2 bags", "2,5/2", "1,25", 1.25),
        ("5 kg in 4 bags", "5:4", "1,250", 1.25),
        ("1,250 bolts in 4 bags", "1250/4", "312,5", 312.5),
        ("10 kg in 3 bags", "10/3", "3.33", Fraction(10, 3)),
        ("3 pens at $1.50", "3 x $1.50", "$4.50", 4.5),
        ("8 % of 50", "50*8/100", "4e0", 4),
    ],
)
def test_commas_units_and_rounding_leave_a_label_sound(text, equation, answer, value):
    (problem,) = read_problems(pd.DataFrame([{"text": text, "equation": equation, "answer": answer}]))
    assert not problem.defect
    assert problem.answer == value
    assert problem.formula.value() == value


@pytest.mark.parametrize(
    ("equation", "rewritten"),
    [
        ("x=80*8.0*0.01", "x=80*8.0%"),
        ("x=80/(1-0.01*8)", "x=80/(1-8%)"),
        ("x=(100-8)*80", "x=(100-(8%*100))*80"),
        ("x=80*0.01*18", "x=80*0.01*18"),
    ],
)
def test_an_equations_percentages_point_at_the_text(equation, rewritten):
    assert point_at_percents("8 % off 80 rolls", equation) == rewritten


PIECE = st.sampled_from([*"0159.,%/*^()-=xe$ ", "number0", "- ", "٣"])
CELL = st.lists(PIECE, max_size=10).map("".join) | st.text(max_size=6)


@given(st.fixed_dictionaries(dict.fromkeys(["text", "equation", "answer", "numbers"], CELL)))
@settings(max_examples=500)
def test_any_row_gives_a_sound_problem_or_a_defect(cells):
    problem = make_problem(cells)
    if problem.formula and not problem.defect:
        assert abs(problem.formula.value() - problem.answer) < 1e-4
