"""Each kind of line in a story file does what the format says, and a new kind of problem needs no code."""

import re
from collections import Counter
from fractions import Fraction
from random import Random
from textwrap import dedent

import pytest

from mile_nb.data.problems import constants_in
from mile_nb.datasets.storybook.questions import read_questions
from mile_nb.datasets.storybook.telling import tell
from mile_nb.errors import DataError
from mile_nb.formulas.operators import NO_ANSWER, register_operator


@pytest.fixture
def told(tmp_path):
    def tell_file(text, count=60, language="en"):
        path = tmp_path / "mine.txt"
        path.write_text(dedent(text), "utf-8")
        return tell(read_questions(path, language), count, Random(0))

    return tell_file


def before(word, problem):
    "The number that stands before a word."
    return int(re.search(rf"(\d+) {word}", problem.text)[1])


def test_each_question_of_a_story_gets_its_own_label(told):
    problems = told("""
        # A comment.
        there are {a} newts. there are {b} toads

          a+b :: how many amphibians are there
          # Another.
          a-b :: how many more newts are there
    """)
    assert problems[0].id == "mine-0"
    assert sum("amphibians" in problem.text for problem in problems) == 30
    for problem in problems:
        newts, toads = before("newts", problem), before("toads", problem)
        assert problem.answer == (newts + toads if "amphibians" in problem.text else newts - toads)


@pytest.mark.parametrize(("joint", "orders"), [(". ", {True}), (" & ", {True, False})])
def test_only_facts_joined_by_an_ampersand_change_places(told, joint, orders):
    problems = told(f"we saw {{a}} newts{joint}we saw {{b}} toads\n  a+b :: how many is that")
    assert {problem.text.index("newts") < problem.text.index("toads") for problem in problems} == orders


def test_a_dash_is_no_story_and_facts_may_stand_before_the_question(told):
    for problem in told("-\n  s*t :: how much is {s} times {t}"):
        assert re.fullmatch(r"How much is \d+ times \d+\?", problem.text)
    for problem in told("we saw {a} newts\n  a-b :: then {b} hid. how many stayed"):
        assert problem.answer == before("newts", problem) - before("hid", problem)


def test_a_further_fact_is_always_told_if_it_is_needed_and_otherwise_now_and_then(told):
    problems = told("""
        we saw {a} newts
          + we saw {b} toads
          + we saw {c} herons
          a+b :: how many amphibians did we see
    """)
    assert {"herons" in problem.text for problem in problems} == {True, False}
    for problem in problems:
        assert problem.answer == before("newts", problem) + before("toads", problem)


def test_numbers_differ_divide_evenly_and_meet_their_conditions(told):
    for problem in told("of {a} newts {b} hid in {s} ponds\n  need b > 2*s > 6\n  (a-b)/s :: how many is that"):
        a, b, s = before("newts", problem), before("hid", problem), before("ponds", problem)
        assert a > b > 2 * s > 6
        assert (a - b) % s == 0


def test_marks_allow_uneven_and_negative_answers(told):
    story = "we have {s} figs and {t} guests\n  "
    assert any(problem.answer.denominator > 1 for problem in told(story + "~s/t :: how many does each get"))
    assert any(problem.answer < 0 for problem in told(story + "±s-t :: how many are over"))


def test_a_slot_holds_for_its_story_or_for_the_rest_of_the_file(told):
    problems = told("""
        let beast, sound = newts / hiss | toads / croak
        first {a} {beast} {sound}
          let beast, sound = owls / hoot
          a*2 :: how many eyes is that
        second {a} {beast} {sound}
          a*2 :: how many eyes is that
    """)
    found = {re.search(r"(first|second) \d+ (\w+ \w+)", problem.text.lower()).groups() for problem in problems}
    assert found == {("first", "owls hoot"), ("second", "newts hiss"), ("second", "toads croak")}


def test_a_weight_gives_a_question_more_turns(told):
    problems = told(
        """
        weight 2
        we saw {a} newts
          a*2 :: how many eyes is that
          weight 3
          a*4 :: how many legs is that
        we saw {a} owls
          a*2 :: how many wings is that
    """,
        count=70,
    )
    asked = Counter(re.search("eyes|legs|wings", problem.text)[0] for problem in problems)
    assert asked == {"eyes": 20, "legs": 30, "wings": 20}


def test_a_shared_choice_agrees_in_the_story_and_the_equation(told):
    problems = told("of {a} newts {b} [=hid|hatched]\n  a[=-|+]b :: how many are there")
    signs = {("hatched" in problem.text, *problem.formula.operators) for problem in problems}
    assert signs == {(False, "-"), (True, "+")}


def test_a_system_has_whole_positive_answers(told):
    for problem in told("we saw {m} animals, with {s} extra newts\n  x+y=m; x=y+s :: how many of each are there"):
        toads, newts = sorted(problem.answers)
        assert (newts + toads, newts - toads) == (before("animals", problem), before("extra", problem))
        assert toads > 0
        assert toads.denominator == 1


def test_a_question_that_the_story_does_not_answer_is_labelled_so(told):
    for problem in told("we saw {a} newts\n  ? :: how heavy is the pond"):
        assert set(problem.formula.operators) == {NO_ANSWER}


def test_a_chinese_story_is_told_in_chinese(told):
    for problem in told("池里有{m}只蝌蚪。游走了{s}只\n  m-s :: 还剩几只", language="zh"):
        assert re.search("[？。]$", problem.text)
        assert problem.answer == int(re.search(r"(\d+)只蝌蚪", problem.text)[1]) - int(
            re.search(r"游走了(\d+)", problem.text)[1]
        )


def test_a_new_operator_and_a_new_kind_of_number_need_only_a_file(told):
    problems = told("""
        one hen lays {a} eggs & another lays {m} eggs
          let a = <2..9> dozen
          max(a,m) :: how many does the better hen lay
    """)
    for problem in problems:
        assert problem.answer == max(12 * before("dozen", problem), before("eggs", problem))
        assert not constants_in(problem.formula)


def test_a_story_may_use_a_registered_operator(told):
    register_operator("mean", 2, lambda first, second: (first + second) / 2)
    for problem in told("we saw {m} newts and {n} toads\n  mean(m,n) :: how many is that on average"):
        assert problem.answer == Fraction(before("newts", problem) + before("toads", problem), 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("we saw {s} newts\n  needs s > 3", "mine.txt.*needs s > 3"),
        ("we saw {s} newts and {l} toads\n  s-l :: how many more newts is that", "s-l"),
        ("we saw some newts\n  l*2 :: how many eyes is that", "never has the numbers"),
        ("we saw {a} newts\n  let a = many\n  a*2 :: how many eyes is that", "one number.*many"),
    ],
)
def test_a_faulty_story_is_refused_with_the_cause(told, text, cause):
    with pytest.raises(DataError, match=cause):
        told(text)
