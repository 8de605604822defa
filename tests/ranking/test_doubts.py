"""A text with no single answer gets a guess that says why, and a sound one does not."""

import pytest
from helpers import json_cases

from mile_nb import Formula, Problem, Solution, solve
from mile_nb.datasets.storybook.validation import written_problems
from mile_nb.decoders.search import Candidate
from mile_nb.ranking.facts import missing_fact
from mile_nb.ranking.questions import asks_several

WITHOUT_ANSWER = [case["question"] for case in json_cases("everyday.jsonl") if case["answer"] is None]
REASONS = ["says “some”", "amount of money", "several values", "amount of money"]


def sure_solution(text, equation="1+1"):
    "What a model would give that is certain of this equation."
    formula = Formula.from_infix(equation)
    first, *others = formula.answers(text)
    return Solution(Problem.from_text(text), (Candidate(formula, first, 0.0, other_values=tuple(others)),))


@pytest.mark.parametrize(("text", "reason"), list(zip(WITHOUT_ANSWER, REASONS, strict=True)))
def test_a_shipped_model_says_why_there_is_no_single_answer(text, reason):
    solution = solve(text)
    assert solution.guess
    assert reason in " ".join(solution.doubts)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("A van has 4 wheels and 2 doors. How heavy is it?", "a weight"),
        ("书包里有6本书和3支笔，书包重多少千克？", "a weight"),
        ("Una has 9 pears and eats 2. How many lemons has she?", "“lemons”"),
        ("Una has 9 pears and Vic has 2. How many pears has Walt?", "“Walt”"),
        ("树上有9只麻雀，飞走2只，有多少只兔子？", "“兔子”"),
        ("Una has 9 pears and Vic has 2. Who is hungry?", "not ask for a number"),
        ("Una has 9 pears and 2 figs. What is Una's favourite fruit?", "not ask for a number"),
        ("Una has 9 cats and 2 dogs. What did she call them?", "not ask for a number"),
        ("Una is 9 cm taller than Vic. How tall is Una?", "only compares"),
        ("Una ate 3 pears and sold 5. How many are left?", "how much there was"),
        ("篮子里有一些鸡蛋，又放进8个，奶奶70岁，现在有多少个？", "“一些”"),
        ("Una has 9 pears and Vic 2. Find the total and the difference.", "several values"),
        ("A pear is $2. What do 3 cost? And 5?", "several values"),
        ("每箱8瓶，3箱有几瓶，5箱有几瓶", "several values"),
    ],
)
def test_any_model_gets_the_doubt_and_keeps_its_confidence(text, reason):
    solution = sure_solution(text)
    assert reason in " ".join(solution.doubts)
    assert solution.confidence == 1


@pytest.mark.parametrize(
    "text",
    [
        "Una had some pears. She ate 3 and has 5 left. How many did she have?",
        "Una has 3 pears and buys 5. She wonders how many she has. How many has she? Can you help?",
        "Una has 9 pears and Vic has 2. Who has more? How many more?",
        "How far does a car go in 3 hours at 50 km an hour?",
        "A band has 3 violins and 4 flutes. How many instruments has it in all?",
        "Each level gives 5 points. Una wins 3 levels. How many points does she earn?",
        "What is the difference between 9 and 4?",
        "全班40人，男生18人，男生占全班的几分之几？",
        "甲数是12，乙数是9，求甲数和乙数的差。",
    ],
)
def test_a_sound_problem_that_looks_like_those_gets_no_doubt(text):
    assert sure_solution(text).doubts == ()


def test_two_unknowns_are_one_question_for_a_model_that_gives_both():
    text = "A pen has 20 hens and goats, with 56 legs. How many hens and how many goats are there?"
    assert sure_solution(text, "x+y=20; 2*x+4*y=56").doubts == ()
    assert "several values" in sure_solution(text).doubts[0]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_most_texts_without_an_answer_are_seen_and_few_others(language):
    def share_seen(problems):
        seen = [asks_several(problem.text) or missing_fact(problem.text, problem.numbers) for problem in problems]
        return sum(map(bool, seen)) / len(problems)

    assert share_seen([problem for problem in written_problems(language, "everyday") if not problem.answers]) >= 0.7
    assert share_seen(written_problems(language, "valid")) <= 0.02
