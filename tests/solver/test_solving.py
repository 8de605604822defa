"""Solving many texts at once."""

import pytest

from mile_nb import MileError, Problem, Solver, evaluate, solve
from mile_nb.course.examples import BAKER, CLUB


def test_a_list_keeps_its_order_and_one_bad_text_stops_nothing(trained):
    solver, texts = Solver.load(trained), [CLUB.text, "", BAKER.text, "no digits", "1 " * 99, "7"]
    together = solver.solve(iter(texts))
    assert [solution.problem.text for solution in together] == texts
    assert [solution.answer for solution in together] == [solver.solve(text).answer for text in texts]
    assert [bool(solution.error) for solution in together] == [False, True, False, True, True, False]
    assert solver.solve([]) == []


def test_a_wrong_argument_gets_our_error(trained):
    solver = Solver.load(trained)
    for call in (
        lambda: solver.solve(None),
        lambda: solver.solve("1", beam=0),
        lambda: evaluate(solver, []),
        lambda: solve([]),
    ):
        with pytest.raises(MileError):
            call()


@pytest.mark.parametrize("short_texts", [127, 3])
def test_one_long_text_does_not_make_the_short_ones_long(trained, short_texts):
    solver = Solver.load(trained)
    masks = []
    solver.network.encoder.register_forward_pre_hook(lambda encoder, inputs: masks.append(inputs[0].mask))
    long = Problem.from_text("Ada has 9 rolls. " + "It is a fine day. " * 105 + "She sells 4. How many are left?")
    solutions = solver.solve([long] + [BAKER] * short_texts)
    assert solutions[0].problem is long and all(solution.answer is not None for solution in solutions)
    assert sum(mask.numel() for mask in masks) <= 1.5 * sum(mask.sum() for mask in masks)
    assert len(masks) == 2
