"""Finding the numbers of a text, in digits and in words."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest
from helpers import INPUTS
from hypothesis import given, settings
from hypothesis import strategies as st

from mile_nb import MileError, Problem, Solver, evaluate, find_numbers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("3/4 of $1,200", "3/4 1200"),
        ("It costs $4.50, or 15 percent less, or 20%.", "4.5 .15 .2"),
        ("Mia drinks 1 1/2 litres.", "1.5"),
        ("It was -4 degrees, and pages 9-12.", "-4 9 12"),
        ("The rope is 12m long and the post is .5m tall.", "12 .5"),
        ("Pick 2,3,4 or 5 cards.", "2 3 4 5"),
        ("What is 480/16, or 6/2+1, or 3/0?", "480 16 6 2 1 3 0"),
        ("一箱有１２瓶水，喝掉２５％，重１．５千克", "12 .25 1.5"),
        ("一根绳长2(1/2)米，用去（3/5），又用去1/4", "2.5 .6 .25"),
        ("甲数是5．3个乙数是120，300是丙数", "5 3 120 300"),
        ("A debt of -$5, 1\u202f200 km, 3 million ants and 1 ¾ cups", "-5 1200 3000000 1.75"),
        ("Two thirds of a dozen eggs, and two and a half pies", "2/3 12 2.5"),
        ("Twelve thousand three hundred and six, or ninety nine", "12306 99"),
        ("Ten percent of negative four point two five", ".1 -4.25"),
        ("She has one cat and three quarters, and two third graders have none.", "1 3 2"),
        ("One day each one of the two met someone. How much does one pay?", ""),
        ("一个三角形，第三天，三年级，星期五，千克，一共，十分高兴，三四个", ""),
        ("小禾有三个苹果，吃了一个，又买来两千克，共一百零五元", "3 1 2 105"),
        ("三万五千人的百分之二十，一又二分之一米，三点五吨，两百五个", "35000 .2 1.5 3.5 250"),
        ("甲乙两车3小时行了一段路，又运来五吨", "3 5"),
    ],
)
def test_the_quantities_of_a_text_are_found_with_their_exact_values(text, values):
    assert [number.value for number in find_numbers(text)] == [Fraction(value) for value in values.split()]


def test_numbers_are_found_as_people_type_them():
    for line in (INPUTS / "numbers.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        values = [float(number.value) for number in find_numbers(case["text"])]
        assert values == case["numbers"], case["text"]


def test_a_number_has_its_span_in_the_original_text_and_its_kind():
    text = "3/4 of １２ cost $1.50, less 20%, for 2.5 million"
    found = [(text[number.start : number.end], number.kind) for number in find_numbers(text)]
    assert found == [
        ("3/4", "fraction"),
        ("１２", "integer"),
        ("1.50", "decimal"),
        ("20%", "percent"),
        ("2.5 million", "integer"),
    ]


def test_number_words_can_be_left_unread():
    assert [number.value for number in find_numbers("six trays of 3 million seeds", words=False)] == [3]


def test_something_that_is_no_text_is_refused():
    with pytest.raises(MileError, match="bytes"):
        find_numbers(b"12 rolls")


WORDS = "one|two|twenty|hundred|million|a|and|half|third|dozen|point|percent|of|negative| |-|3|½"
WORDS += "|一|两|十|百|千|万|零|点|个|分之|又"


@given(st.lists(st.sampled_from(WORDS.split("|") + [" "] * 12), max_size=14).map("".join))
@settings(max_examples=500)
def test_numbers_in_words_never_overlap(text):
    bounds = [bound for number in find_numbers(text) for bound in (number.start, number.end)]
    assert bounds == sorted(bounds)


def test_reading_number_words_seldom_costs_the_chinese_model_an_answer_unannounced(math23k):
    with_digits = []
    with_words = []
    for problem in math23k.valid:
        typed = replace(problem, numbers=Problem.from_text(problem.text).numbers)
        if typed != problem:
            with_digits.append(problem)
            with_words.append(typed)
    assert len(with_words) < 40
    solver = Solver.load("zh")
    before = evaluate(solver, with_digits)
    after = evaluate(solver, with_words)
    lost = []
    outcomes = zip(before.correct, after.correct, before.solutions, after.solutions, strict=True)
    for was_right, is_right, old, new in outcomes:
        # 万 is read into a number, so the same formula may give the labelled amount in a smaller unit.
        same_reasoning = new.formula.terms == old.formula.terms and len(new.problem.numbers) == len(old.problem.numbers)
        if was_right and not is_right and not same_reasoning:
            lost.append(new)
    assert len(lost) <= 5
    assert len([solution for solution in lost if not solution.guess]) <= 1
