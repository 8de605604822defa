"""A label is read whole, or it is a defect."""

from fractions import Fraction

import pytest
from helpers import INPUTS, json_cases

from mile_nb import Formula, read_problems
from mile_nb.readers.labels import make_problem

TEXT = "Kai has 5 bags of 8 nuts, and eats 6 of them."


def test_labels_as_people_write_them():
    with pytest.warns(UserWarning, match="1 of 13 rows"):
        problems = read_problems(INPUTS / "labels.jsonl")
    for problem, case in zip(problems, json_cases("labels.jsonl"), strict=True):
        if isinstance(case.get("answer"), list) and len(case["answer"]) > 1:
            assert (list(problem.answers), problem.defect) == (case["answer"], None)
            continue
        expected = case["right_answer"]
        assert problem.answer == (None if expected is None else Fraction(str(expected))), case
        assert bool(problem.defect) == (expected is None), case


@pytest.mark.parametrize("case", json_cases("more_formulas.jsonl"), ids=lambda case: case["infix"])
def test_mixed_numbers_signs_and_percentages_parse(case):
    assert Formula.from_infix(case["infix"]).value() == case["value"]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (r"$\boxed{\frac{3}{4}}$", "3/4"),
        (r"9\pi cm^2", "28.26"),
        ("60 km/h", "60"),
        ("x = −2.5", "-2.5"),
        ("答：十二", "12"),
        ("2 1/2 cups", "2.5"),
        ("1.2 million", "1200000"),
        ("12 marbles", "12"),
    ],
)
def test_an_answer_may_have_markup_and_a_unit(cell, value):
    assert make_problem({"text": TEXT, "answer": cell}).answer == Fraction(value)


@pytest.mark.parametrize(
    "cell", ["2√3", "3 or 4", "3-4", "<5", "[300,200]", "7 r5", "3:4", "5!", "2e", "#DIV/0!", "Mar-04"]
)
def test_an_answer_with_more_in_it_is_a_defect(cell):
    problem = make_problem({"text": TEXT, "answer": cell})
    assert (problem.answer, bool(problem.defect)) == (None, True)


@pytest.mark.parametrize(
    ("cell", "formula"),
    [
        ("5×8=40（个），40－6=34（个）", "5 * 8 - 6"),
        ("5*8=40-6=34", "5 * 8 - 6"),
        ("a=5*8; x=a-6", "5 * 8 - 6"),
        ("5+8=13\n13*13=169", "(5 + 8) * (5 + 8)"),
        ("x+6=5*8", "5 * 8 - 6"),
        ("8-x=6", "8 - 6"),
        ("x/5=8", "8 * 5"),
        (r"\frac{x}{5} \times 6=8", "8 / (1 / 5 * 6)"),
        ("x: the nuts; 5x-6=8", "(8 + 6) / 5"),
        ("LCM[5,8,6]=120", "lcm(lcm(5, 8), 6)"),
        ("max(min(5, 8), min(6, 8))", "max(min(5, 8), min(6, 8))"),
        ("max((5+6)*2, 8)=22, 22-6", "max((5 + 6) * 2, 8) - 6"),
    ],
)
def test_steps_and_linear_equations_become_one_formula(cell, formula):
    problem = make_problem({"text": TEXT, "equation": cell})
    assert (problem.formula.to_infix(), problem.defect) == (formula, None)


@pytest.mark.parametrize(
    "cell", ["6 ÷ 2/3", "x=6÷2/3=9", r"6 \div 2/3", "6 : 2/3", "2×3=6; 6 ÷ 2/3=9", "x ÷ 3/2 = 6", "6 ÷ ⅔", "2 x 4½"]
)
def test_a_fraction_beside_a_division_sign_is_one_number(cell):
    problem = make_problem({"text": "How many cups of 2/3 litre do 6 litres fill?", "equation": cell})
    assert (problem.answer, problem.defect) == (9, None)


@pytest.mark.parametrize(("answer", "formula"), [("3", "mod(8, 5)"), ("1", "floor(8 / 5)"), ("2", "ceil(8 / 5)")])
def test_the_answer_says_what_a_remainder_is_for(answer, formula):
    assert make_problem({"text": TEXT, "equation": "8/5=1 r3", "answer": answer}).formula.to_infix() == formula


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("5*8=41", "disagrees"),
        ("x*x=8", "not linear"),
        ("5*8=40; 40-", "missing"),
        ("1+1=2;" + "2*2=4;4/2=2;" * 99, ""),
    ],
)
def test_a_bad_equation_is_a_defect_and_leaves_the_answer(cell, cause):
    problem = make_problem({"text": TEXT, "equation": cell, "answer": "34"})
    assert cause in problem.defect
    assert problem.answer == 34


def test_a_program_keeps_its_references_and_drops_its_dead_steps():
    text = "a field of 20 % more than 1,000 m , split in 4"
    program = "add(n0,const_100)|sqrt(n2)|square_area(#0)|divide(#2,#0)|multiply(#3,n1)|"
    problem = make_problem({"text": text, "program": program})
    assert problem.answer == 120_000
    assert [term.operator for term in problem.formula.terms] == ["+", "^", "/", "*"]
    for broken in ("fly(n0)", "add(n0)", "add(n0,n7)", "add(#0,n0)", "factorial(const_99999999)"):
        assert make_problem({"text": text, "program": broken}).defect, broken
