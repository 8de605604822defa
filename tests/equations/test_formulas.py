"""A formula with unknowns is read, written, mutated and solved, and what has no answer is refused."""

import math
import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest

from mile_nb import Formula, MileError
from mile_nb.formulas.mutation import canonical_form
from mile_nb.formulas.targets import regroup
from mile_nb.formulas.terms import UNKNOWNS, Num, Ref, Term

X, Y, Z = UNKNOWNS
THREE = Formula.from_infix("x + y + z = 6; x - y = 1; x + z = 4")


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("2x+3=11", "2 * x + 3 = 11"),
        ("3(t-1)=t/2", "3 * (t - 1) = t / 2"),
        ("(x+1)(x−2)=x²", "(x + 1) * (x - 2) = x ^ 2"),
        ("m+n=7 and mn=12", "m + n = 7 ; m * n = 12"),
        ("X+y=10，x-y=2", "x + y = 10 ; x - y = 2"),
        ("x+y=1,200, x=2y", "x + y = 1200 ; x = 2 * y"),
        ("x+y=12,200x=100y", "x + y = 12 ; 200 * x = 100 * y"),
        ("{x+y=10\nx-y=2", "x + y = 10 ; x - y = 2"),
        (r"\begin{cases}\frac{x}{2}=y\\y=2\end{cases}", "x / 2 = y ; y = 2"),
        ("x+y=2x=10", "x + y = 2 * x ; 2 * x = 10"),
        ("x=2x-3", "x = 2 * x - 3"),
        ("n = 3+4", "3 + 4"),
    ],
)
def test_what_is_typed_is_written_plainly_and_reads_back(typed, written):
    formula = Formula.from_infix(typed)
    assert formula.to_infix() == written
    assert Formula.from_infix(written) == Formula.from_prefix(formula.to_prefix()) == formula


@pytest.mark.parametrize(
    ("equations", "solutions"),
    [
        ("3x = 1", ["1/3"]),
        ("0.1x + 0.2y = 0.3; x = y", ["1 1"]),
        ("x + y = 3; x - y = 1; 2x = 4", ["2 1"]),
        ("x^2 = 9", ["3", "-3"]),
        ("(3x - 1)^2 = 0", ["1/3"]),
        ("x^3 - 6x^2 + 11x = 6", ["1", "2", "3"]),
        ("1/x + 1/(x + 5) = 1/6", ["10", "-3"]),
        ("x^2/(x - 1) = 1/(x - 1)", ["-1"]),
        ("x^-2 = 4", ["1/2", "-1/2"]),
        ("6/x + 6/y = 1; 4/x + 9/y = 1", ["10 15"]),
        ("x + y = 7; xy = 12", ["3 4", "4 3"]),
        ("xy = 0; x^2 + y^2 = 1", ["0 1", "1 0", "0 -1", "-1 0"]),
    ],
)
def test_solutions_are_exact(equations, solutions):
    assert Formula.from_infix(equations).solutions == tuple(tuple(map(Fraction, each.split())) for each in solutions)


def test_irrational_roots_are_rounded_once_and_paired_rightly():
    root = math.sqrt(2)
    assert Formula.from_infix("x^2 = 2; y = -x").solutions == ((-root, root), (root, -root))
    assert Formula.from_infix("x^2 = 2/10^40").solutions[0][0] == pytest.approx(root * 1e-20, rel=1e-15, abs=0)
    assert Formula.from_infix("x^3 = -2").value() == pytest.approx(-(2 ** (1 / 3)), rel=1e-15)


@pytest.mark.parametrize(
    ("equations", "cause"),
    [
        ("x + 1 = x + 2", "no solution"),
        ("x + y = 1; x + y = 2", "no solution"),
        ("x^2 = -4", "no real solution"),
        ("2x = x + x", "endlessly many"),
        ("x + y = 1; 2x + 2y = 2", "endlessly many"),
        ("x/(x - x) = 1", "division by zero"),
        ("x^5 = 32", "the limit is 4"),
        ("x^(9^9) = 2", "the limit is 4"),
        ("x^2 = 1; y^2 = 1; z^2 = 1", "the limit is 4"),
        ("10^70 * x = 1", "60 digits"),
        ("x=1; x=1; x=1; x=1; x=1", "too many equations"),
        ("a + b + c + d = 4", "too many unknowns"),
        ("2^x = 8", "whole powers"),
        ("x + y = 1; x", "needs an equals sign"),
        ("(x = 1) + 2", "bracket"),
        ("2x = 4 cm", "missing operator"),
    ],
)
def test_what_has_no_answer_is_refused_with_its_cause(equations, cause):
    with pytest.raises(MileError, match=cause):
        Formula.from_infix(equations).value()


@pytest.mark.parametrize(
    ("equations", "text", "answers"),
    [
        ("x(x + 2) = 168", "", "12"),
        ("x^2 = 49", "The square of a negative number is 49.", "-7"),
        ("x + 9 = 4", "", "-5"),
        ("150(1 - x)^2 = 96", "", "0.2"),
        ("(20 + 2x)(40 - x) = 1200", "", "10 20"),
        ("(20 + 2x)(40 - x) = 1200", "为了尽快卖完，每件应降价多少元？", "20"),
        ("(20 + 2x)(40 - x) = 1200", "为了让顾客得到实惠，每件应涨价多少元？", "10"),
        ("x + y = 7; xy = 12", "", "3 4"),
    ],
)
def test_a_story_keeps_the_roots_that_it_can_mean(equations, text, answers):
    assert Formula.from_infix(equations).answers(text) == tuple(map(Fraction, answers.split()))


def test_sides_and_equations_commute():
    variants = {variant.to_infix() for variant in Formula.from_infix("x - y = 2; y = 4").mutations()}
    assert len(variants) == 8 and "4 = y ; 2 = x - y" in variants
    regrouped = [regroup(THREE, Random(seed)) for seed in range(20)]
    assert {variant.solutions for variant in [*THREE.mutations(), *regrouped]} == {((3, 2, 1),)}
    assert canonical_form(THREE) == canonical_form(Formula.from_infix("1 = x - y; z + x = 4; x + y + z = 6"))
    assert canonical_form(THREE) != canonical_form(Formula.from_infix("1 = y - x; z + x = 4; x + y + z = 6"))


def test_the_graph_shows_the_solution():
    picture = Formula.from_infix("x - 5 = 12")._repr_svg_()
    assert ">x<" in picture and ">17<" in picture and "?" not in picture
    assert ">?<" in Formula.from_infix("x - y = 12")._repr_svg_()


def random_terms(rng):
    "What an untrained model might write."
    terms = []
    for _ in range(rng.randrange(1, 8)):
        operands = [X, X, Y, Num(0), Num(1), Num(2), *map(Ref, range(len(terms)))]
        terms.append(Term(rng.choice([*"+-*/+-*^;", "=="]), (rng.choice(operands), rng.choice(operands))))
    terms.append(Term("==", (Ref(len(terms) - 1), Num(0))))
    if rng.random() < 0.5:
        terms += [Term("==", (Ref(0), Y)), Term(";", (Ref(len(terms) - 1), Ref(len(terms))))]
    return tuple(terms)


def test_nonsense_is_refused_or_truly_solved():
    rng = Random(0)
    solved = 0
    for _ in range(600):
        formula = Formula(random_terms(rng), (Fraction(7), Fraction(2), Fraction(3, 10)))
        try:
            formula.answers()
        except MileError:
            continue
        solved += 1
        for solution in formula.solutions:
            values = formula.values_for(solution)
            assert float(values[-3 if formula.terms[-1].operator == ";" else -1]) == pytest.approx(7)
    assert solved > 50


def test_sympy_is_imported_only_for_equations():
    program = "import sys, mile_nb; mile_nb.solve('Ada has 9 rolls and sells 2. How many now?'); print(*sys.modules)"
    assert "sympy" not in subprocess.check_output([sys.executable, "-c", program], text=True).split()
