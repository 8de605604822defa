"""Whatever looks like a quantity is read, or the solution says that it is a guess."""

from fractions import Fraction

import pytest
from helpers import json_cases
from hypothesis import given
from hypothesis import strategies as st

from mile_nb import Problem, Solver, find_numbers, solve
from mile_nb.data.unread import reading_doubts


@pytest.mark.parametrize("case", json_cases("spellings.jsonl"), ids=lambda case: case["text"][:25])
def test_the_spellings_that_people_use(case):
    assert [float(number.value) for number in find_numbers(case["text"])] == case["values"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Two dozen eggs, 1 1/2 dozen buns and 2.5 billion ants", "24 18 2500000000"),
        ("It has 2 million 500 thousand bolts, a quarter of a million nuts, and $5k", "2500000 250000 5000"),
        ("She runs 4 and a quarter miles, then 2-1/2 miles, then one and a half miles", "4.25 2.5 1.5"),
        ("The sum of 2 and 1/2", "2 .5"),
        ("Ben has 12 and 1/3 of them are red.", "12 1/3"),
        ("He eats 3 eighths, or seven twentieths, or 12 1/2 percent", "3/8 7/20 .125"),
        ("It falls to minus 7, or 3 degrees below zero, or –2. What is 9 minus 4?", "-7 -3 -2 9 4"),
        ("Q3. On the 2nd day the bigger one costs 5, and a plain one costs 4.", "5 4"),
        ("12) A bag of thirty\u00a0two nuts weighs 1\u2009200 g and covers 9 cm^2", "32 1200 9"),
        (r"Add $2\frac{1}{2}$ to \dfrac{3}{4}, -\frac12 and 10\,000", "2.5 .75 -.5 10000"),
        ("It takes 2 hours and 30 minutes, and costs 3 dollars 5 cents.", "2.5 3.05"),
        ("人口1亿2000万，面积3.5万平方米，用电2万5度，运来3千克", "120000000 35000 25000 3"),
        ("去年产值120万元，今年150万元，多了多少万元？", "120 150"),
        ("打八五折，增产一成五，浓度百分之12.5，用去4分之3", ".85 .15 .125 .75"),
        ("把120个苹果分成3份，有4成人", "120 3 4"),
        ("铅笔2元3角5分，绳长1米20厘米，用时2小时半，休息半小时", "2.35 1.2 2.5 .5"),
        ("气温零下5度，第3天卖了三十二箱，上半年有十八户", "-5 32 18"),
        ("小禾从前数是第6名，从后数排第5", "6 5"),
        ("（1）收据写着壹佰贰拾元，退了20元", "120 20"),
        ("two-hundred-and-five cars, a two-and-a-half-hour film, and half-a-dozen eggs", "205 2.5 6"),
        ("twenty-five-thousand ants walk three-point-five km on one-and-three-quarters cups", "25000 3.5 1.75"),
        ("two five-hundred-gram bags, two three-point shots and twenty-five hundredths", "2 500 2 3 .25"),
        ("She works out 3/4÷3/8 for 2 days.", "3/4 3/8 2"),
        ("商队有三峰骆驼、八床被子和二十三抔土，又买了五扎啤酒", "3 8 23 5"),
        ("十二月三日去九寨沟，三十五号有五名三好学生", "5"),
        ("原价200元，打八折（即80%）出售", "200 .8"),
        ("打8折，也就是按原价的80%出售；按原价的75%（七五折）出售", ".8 .75"),
        ("打八折(优惠20%)，增产二成（即20%）", ".8 .2"),
        ("打8折出售（8折就是80%），原价200元", ".8 200"),
        ("打8折，原价200元，按80%付款是多少元？（8折=80%）", ".8 200"),
        ("八折就是80%。原价200元，打八折", "200 .8"),
        ("先打八折，再按80%出售", ".8 .8"),
        ("打五折出售，亏50%。打八折，80%的人买了", ".5 .5 .8 .8"),
    ],
)
def test_other_cases_of_the_same_kinds(text, values):
    assert [number.value for number in find_numbers(text)] == [Fraction(value) for value in values.split()]


@pytest.mark.parametrize("case", json_cases("right_or_flagged.jsonl"), ids=lambda case: case["question"][:25])
def test_an_answer_is_right_or_called_a_guess(case):
    solution = solve(case["question"])
    assert solution.answer == case["answer"] or solution.doubts


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Ada has 5 plums and buys a couple more.", "a couple"),
        ("Ada has 5 plums and Ben has triple that.", "triple"),
        (r"A side is \sqrt{9} and another 4.", "sqrt"),
        ("She ran the lap in 3:15 and rested for 20.", "3:15"),
        ("Ben is 5th in line, with 3 behind him.", "5th"),
        ("A rope of 3 metres loses 40 cm.", "converts neither"),
        ("She buys 3 250 bolts.", "may be two"),
        ("小明有12个苹果，小红比他多七八个。", "七八"),
        ("一根绳子长3米，剪去40厘米。", "converts neither"),
    ],
)
def test_what_was_not_understood_is_named(text, named):
    assert named in " ".join(reading_doubts(text, find_numbers(text), constants=[]))


@pytest.mark.parametrize(
    ("text", "constants"),
    [
        ("Ada works 8 hours a day for 5 days, and the two of them share one.", []),
        ("Ben has twice as many as Ada's 4.", [Fraction(2)]),
        ("How many minutes are 3 hours?", [Fraction(60)]),
        ("三年级有40人，第一天来了百分之几？一共有3元5角，还剩多少元？", []),
    ],
)
def test_a_text_that_was_understood_raises_no_doubt(text, constants):
    assert not reading_doubts(text, find_numbers(text), constants)


PIECES = r"3|12|500|0| |.|/|-|%|$|\frac|{|}|and|a|half|million|dozen|twelfths|one|minus|is|hours|minutes"
PIECES += "|万|千|百|分之|折|成|半|负|元|角|分|又|个|三|十|零|点|拾"


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map("".join))
def test_no_text_raises_and_spans_never_overlap(text):
    numbers = find_numbers(text)
    bounds = [bound for number in numbers for bound in (number.start, number.end)]
    assert bounds == sorted(bounds)
    reading_doubts(text, numbers, constants=[])


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("What is 12 * 7 + 3?", 87),
        ("(1,200 − 200) ÷ 8 =", 125),
        ("what is 15% of 80", 12),
        ("计算：3乘以4加5等于多少？", 17),
    ],
)
def test_bare_arithmetic_is_computed_and_says_so(text, answer, mile):
    solution = solve(text)
    assert (solution.answer, solution.guess, solution.to_dict()["computed"]) == (answer, False, True)
    assert "no model was used" in mile("solve", text)[1]


def test_stories_and_benchmark_problems_are_left_to_the_model():
    problems = ["Ada has 9 plums and eats 2. How many are left?", "4/0+1", Problem.from_text("3+4", words=False)]
    solutions = Solver.load("en").solve(problems)
    assert [solution.computed for solution in solutions] == [False, True, False]
    assert solutions[1].error == "division by zero"
