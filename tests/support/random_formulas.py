"""A Hypothesis strategy for formulas, with values that the package's calculator had no part in."""

import operator
from fractions import Fraction

import sympy
from hypothesis import assume
from hypothesis import strategies as st

from mile_nb.formulas.formula import Formula
from mile_nb.formulas.terms import Constant, Num, Ref, Term

FUNCTIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "=": operator.pos,
}
TWO = Constant(Fraction(2))


@st.composite
def formulas_with_values(draw):
    """A formula with shared results, and its value as SymPy finds it."""
    numbers = draw(st.lists(st.fractions(-20, 20, max_denominator=8), min_size=1, max_size=4))
    values = {Num(index): sympy.Rational(value) for index, value in enumerate(numbers)}
    values[TWO] = sympy.Integer(2)
    terms = []
    for index in range(draw(st.integers(1, 6))):
        symbol = draw(st.sampled_from("++**-/^="))
        left_choices = list(values)
        if index > 0:
            left_choices += [Ref(index - 1)] * 4  # so that most terms build on the one before
        operands = [draw(st.sampled_from(left_choices))]
        if symbol == "^":
            operands.append(TWO)
        elif symbol != "=":
            operands.append(draw(st.sampled_from(list(values))))
        arguments = [values[operand] for operand in operands]
        assume(symbol != "/" or arguments[1] != 0)
        values[Ref(index)] = FUNCTIONS[symbol](*arguments)
        terms.append(Term(symbol, tuple(operands)))
    return Formula(tuple(terms), tuple(numbers)), values[Ref(len(terms) - 1)]
