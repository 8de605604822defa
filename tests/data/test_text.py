import json
from dataclasses import replace
from fractions import Fraction

import pytest
from helpers import INPUTS
from hypothesis import given, settings
from hypothesis import strategies as st

from mile_nb import Problem, Solver, evaluate, find_numbers, load_dataset
from mile_nb.data.batches import prepare
from mile_nb.data.problems import reason_to_skip
from mile_nb.data.tokens import Vocabulary, language


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary.learn([problem.pieces for problem in load_dataset("starter-zh").train[:600]], 200)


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
def test_numbers(text, values):
    assert [number.value for number in find_numbers(text)] == [Fraction(value) for value in values.split()]


def test_typed_numbers():
    for line in (INPUTS / "numbers.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        assert [float(number.value) for number in find_numbers(case["text"])] == case["numbers"], case["text"]


WORDS = "one|two|twenty|hundred|million|a|and|half|third|dozen|point|percent|of|negative| |-|3|½"
WORDS += "|一|两|十|百|千|万|零|点|个|分之|又"


@given(st.lists(st.sampled_from(WORDS.split("|") + [" "] * 12), max_size=14).map("".join))
@settings(max_examples=500)
def test_numbers_in_words_never_overlap(text):
    bounds = [bound for number in find_numbers(text) for bound in (number.start, number.end)]
    assert bounds == sorted(bounds)


def test_reading_number_words_costs_the_chinese_model_nothing(math23k):
    solver, typed = Solver.load("zh"), [replace(p, numbers=Problem.from_text(p.text).numbers) for p in math23k.valid]
    changed = [pair for pair in zip(math23k.valid, typed, strict=True) if pair[0] != pair[1]]
    before, after = (evaluate(solver, side).answer_accuracy * len(side) for side in zip(*changed, strict=True))
    assert len(changed) < 20 and after >= before - 1


@given(st.text("0123456789０５.．,/()%- a面包<>²", max_size=20) | st.text(max_size=12))
def test_any_text_tokenises_with_one_token_for_each_number(vocabulary, text):
    problem = Problem.from_text(text)
    example = prepare(problem, vocabulary)
    spans = [(token.start, token.end) for token in example.tokens]
    assert [spans[place] for place in example.positions] == [(number.start, number.end) for number in problem.numbers]
    bounds = [bound for span in spans for bound in span]
    assert bounds == sorted(bounds) and len(example.ids) == len(spans)


def test_raw_chinese_is_cut_into_learned_words(vocabulary):
    tokens = [token.text for token in prepare(Problem.from_text("商店运来6盒铅笔，还剩多少？"), vocabulary).tokens]
    assert "".join(tokens) == "商店运来<integer>盒铅笔,还剩多少?" and len(tokens) < 11


def test_ways_of_typing_do_not_change_the_tokens(vocabulary):
    texts = ["还剩(3/4)本书．有12个?", "\ufeff还剩3/4本书。\u3000有１２个？\r\n"]
    first, second = (prepare(Problem.from_text(text), vocabulary).ids for text in texts)
    assert first == second


def test_language():
    assert [language(text) for text in ("Ada 有 6 个面包", "Ada has 6 包子 left", "12")] == ["zh", "en", "en"]


@pytest.mark.parametrize(
    ("text", "equation", "terms"),
    [
        ("72 rolls, (3/4) sold", "x=72*(1-(3/4))", "((-, 1, N1), (*, N0, M0))"),
        ("72 rolls, 3/4 sold", "72*3/4", "((*, N0, N1),)"),
        ("3 rolls, 4 friends", "(3/4)", "((/, N0, N1),)"),
        ("12 rolls, 3 days, 4 friends, 3/4 kg", "12/3/4", "((/, N0, N1), (/, M0, N2))"),
        ("20% of 30", "30*0.2", "((*, N1, N0),)"),
        ("just 7", "x=7", "((=, N0),)"),
    ],
)
def test_alignment(text, equation, terms):
    assert str(Problem.from_text(text, equation).formula.terms) == terms


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("3 hours", "3*60"), "needs 60"),
        (("3 and 4", "3+4", "8"), "disagrees"),
        (("3 and 4", "3+"), "missing operand"),
        (("3 and 4",), "no equation"),
        (("some and more", "3+4"), "no number"),
        (("1 " * 65, "1"), "limit is 64"),
        (("1" + "a" * 2000, "1"), "limit is 2000"),
        (("1" * 101, "1"), "limit is 100"),
        (("just 3", "3" + "+3" * 33), "more than 32"),
    ],
)
def test_each_skipped_problem_has_its_reason(arguments, reason):
    assert reason in reason_to_skip(Problem.from_text(*arguments))
