import copy
import math
from random import Random

import pytest
from helpers import DECODERS, network, tiny

from mile_nb import MileError, Solver, find_numbers, solve
from mile_nb.course.examples import BAKER, CLUB, course_vocabulary
from mile_nb.viz.playground import add_stray, playground


@pytest.mark.parametrize("decoders", [1, 2])
@pytest.mark.parametrize("decoder", DECODERS)
def test_the_steps_are_those_of_the_real_search(decoder, decoders):
    settings = {"decoder": decoder, "decoders": decoders}
    solution = Solver(tiny(**settings), course_vocabulary(), network(**settings).float()).solve(CLUB)
    explanation, winner = solution.explain(), solution.candidates[0]
    steps = explanation.steps[winner.decoder]
    assert sum(math.log(step.probabilities[step.chosen]) for step in steps) == pytest.approx(
        winner.log_probability, abs=1e-3
    )
    assert all(step.written in [names for names, _, kept in step.beam if kept] for step in steps)
    assert any(not kept for step in steps for _, _, kept in step.beam) and sum(steps[0].attention) == pytest.approx(1)
    assert len(explanation.steps) == decoders and ("The vote" in explanation._repr_html_()) == (decoders == 2)


def test_the_pool_grows_and_operands_have_gates(trained):
    solution = Solver.load(trained).solve(BAKER)
    (steps,) = solution.explain().steps
    assert [len(step.pool) for step in steps] == [7, 7, 7, 8, 8, 8, 9] and steps[-1].terms == solution.formula.terms
    assert [bool(step.gate) for step in steps] == [False, True, True, False, True, True, False]


def test_a_users_text_stays_text():
    html = solve("<img src=x onerror=alert(1)> $a$ Ada has 9 rolls and sells 4.").explain()._repr_html_()
    assert "<img" not in html and "$a$" not in html


def test_there_must_be_a_decoding():
    for solution in (solve("no digits"), copy.deepcopy(solve(BAKER.text))):
        with pytest.raises(MileError, match="no decoding"):
            solution.explain()


@pytest.mark.parametrize("text", [BAKER.text, "有48个面包，卖出19个，还剩多少个？", ""])
def test_a_stray_number_is_one_more(text):
    assert len(find_numbers(add_stray(text, Random(0)))) == len(find_numbers(text)) + 1


def test_the_playground_follows_its_controls():
    box, row, screen = playground("Ada has 9 rolls and sells 4. How many are left?").children
    _, model, button = row.children

    def page():
        return screen.outputs[0]["data"]["text/html"]

    assert "9 - 4 = 5" in page()
    button.click()
    assert len(find_numbers(box.value)) == 3 and "N2" in page()
    model.value = "zh"
    assert "another language" in page()
    model.value = "nowhere"
    assert "no model at nowhere" in page()
