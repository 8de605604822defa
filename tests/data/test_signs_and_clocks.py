"""Signs and times of day are read rightly or doubted, and a time serves as a label, a key and an answer."""

from fractions import Fraction

import pytest

from mile_nb.arithmetic import bare_arithmetic
from mile_nb.data.negatives import allows_negative
from mile_nb.data.numbers import find_numbers
from mile_nb.data.problems import Problem, constants_in
from mile_nb.data.times.answers import as_clock, asks_for_time
from mile_nb.data.unread import reading_doubts
from mile_nb.decoders.search import Candidate
from mile_nb.readers.labels import make_problem
from mile_nb.scoring.answers import score
from mile_nb.scoring.marking import is_right
from mile_nb.solution import Solution, remarks

TIMES = {
    "7:40": "7:40",
    "7.40 am": "7:40",
    "7:40 p.m.": "19:40",
    "10am": "10:00",
    "12:30 am": "0:30",
    "12 noon": "12:00",
    "seven thirty pm": "19:30",
    "He left at 6 in the evening.": "18:00",
    "half past three": "3:30",
    "a quarter to one": "12:45",
    "ten past six in the evening": "18:10",
    "It is 20 to 9.": "8:40",
    "from 2 to 5 pm": "14:00 17:00",
    "from 10 to 2 pm": "10:00 14:00",
    "open 9-5 pm": "9:00 17:00",
    "from noon till 7 pm": "12:00 19:00",
    "from 11:30 to 1:15": "11:30 1:15",
    "She slept at 9 pm and woke at 6 o'clock.": "21:00 6:00",
    "They shared a taxi at 7:40.": "7:40",
    "It opens at 7:30 and closes at 9 pm.": "7:30 21:00",
    "It starts at 7:30 and ends at 9 pm.": "19:30 21:00",
    "It leaves at 8.15 and arrives at 9.05. How long is that?": "8:15 9:05",
    "差一刻八点": "7:45",
    "8点差5分": "7:55",
    "8时": "8:00",
    "8：20": "8:20",
    "两点半": "2:30",
    "八点三刻": "8:45",
    "八点零五分": "8:05",
    "下午3时20分": "15:20",
    "中午1点": "13:00",
    "周一8点上课": "8:00",
    "时间：18:45—19:20": "18:45 19:20",
    "下午2点出发，5点到达": "14:00 17:00",
    "上午8点到2点": "8:00 14:00",
    "比赛7:40开始": "7:40",
}
NO_TIMES = [
    "It was 4 degrees at noon.",
    "He sold 5 in the morning and 6 in the evening.",
    "The temperature rose from 3 in the morning to 12 in the afternoon.",
    "One afternoon, 5 birds came.",
    "One Sunday morning, 5 birds came.",
    "They are in a ratio of 2:15.",
    "Share 260 sweets 3:10.",
    "They won 21:15.",
    "Pens sell at 2.50 each. How long will $20 last?",
    "The odds are 10 to 1.",
    "3:10=x:20",
    "甲乙的比是5:12",
    "按1:20配制药水",
    "三点一四",
    "3点5",
    "骰子掷出5点",
    "A、B两点相距50米，要走几分钟？",
    "汽车行了3时到达",
    "当x=3时，y是多少？",
    "除以5时，余数是2",
    "2时30分=多少分",
]


@pytest.mark.parametrize("text", TIMES)
def test_a_time_is_one_number(text):
    numbers = find_numbers(text)
    assert " ".join(as_clock(number.value) for number in numbers) == TIMES[text]
    assert {number.kind for number in numbers} == {"time"}
    assert not reading_doubts(text, numbers, constants=[])


@pytest.mark.parametrize("text", NO_TIMES)
def test_what_only_looks_like_a_time_is_read_as_it_is_without_times(text):
    assert find_numbers(text) == find_numbers(text, times=False)


def test_the_part_of_the_day_stays_a_word():
    problem = Problem.from_text("It closes at 6:30 pm")
    assert [piece.text for piece in problem.pieces][-2:] == ["<time>", "pm"]
    assert [number.value for number in find_numbers(problem.text, words=False)] == [6, 30]


def test_bare_arithmetic_has_no_times():
    assert bare_arithmetic("half past three plus 2") is None


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("冷藏室4℃，冷冻室-18℃，相差多少？", [4, -18]),
        ("盆地海拔-155米，山顶海拔800米", [-155, 800]),
        ("账户余额-30元，又存入50元", [-30, 50]),
        ("五个人一共有20元", [5, 20]),
        ("三支笔12元", [3, 12]),
        ("三班有40人，这三天来了5人", [40, 5]),
    ],
)
def test_a_chinese_sign_or_count_is_read(text, values):
    numbers = find_numbers(text)
    assert [number.value for number in numbers] == values
    assert not reading_doubts(text, numbers, constants=[])


@pytest.mark.parametrize(
    ("text", "piece"),
    [
        ("甲数-30是50，甲数是多少？", "-30"),
        ("每根长3米-5米", "-5"),
        ("He finished in 2:35:10.", "2:35"),
        ("电影7点20分开始，放映90分钟，几点结束？", "converts neither"),
    ],
)
def test_an_unclear_sign_or_time_is_doubted(text, piece):
    assert any(piece in doubt for doubt in reading_doubts(text, find_numbers(text), constants=[]))


FILM = "A film starts at 7:40 and ends at 9:15. How many minutes long is it?"


@pytest.mark.parametrize(("equation", "count"), [("(9-7)*60+15-40", 4), ("(9.25-23/3)*60", 2), ("(9:15-7:40)*60", 2)])
def test_a_label_points_at_times_or_at_their_parts(equation, count):
    problem = make_problem({"text": FILM, "equation": equation, "answer": "95"})
    assert (problem.defect, len(problem.numbers)) == (None, count)
    assert constants_in(problem.formula) == {60}


ENDS = "A film starts at 7:40 and lasts 95 minutes. What time does it end?"
MEETING = "A meeting starts at 2 pm and takes 3 hours. When does it end?"


def test_a_label_may_count_on_the_dial():
    problem = make_problem({"text": MEETING, "equation": "2+3", "answer": "5 pm"})
    assert problem.defect is None
    assert not constants_in(problem.formula)


@pytest.mark.parametrize(
    ("text", "key", "value", "right"),
    [
        (ENDS, "9:15", "37/4", True),
        (ENDS, "9:15 pm", "37/4", True),
        (ENDS, "9:15", "3/5", False),
        (MEETING, "5 pm", "17", True),
        (MEETING, "5", "17", True),
        (MEETING, "5 pm", "5", False),
        ("晚上11点出发，走了3小时，几点到？", "凌晨2点", "26", True),
        ("It runs from 2 pm to 7 pm. How many hours is that?", "5", "17", False),
        (ENDS, "09:15:00", "37/4", True),
        ("There are 9 cats and 15 dogs. What is the ratio?", "9:15", "37/4", False),
    ],
)
def test_a_time_is_marked_as_a_time(text, key, value, right):
    for problem in (Problem.from_text(text, answer=key), make_problem({"text": text, "answer": key})):
        assert is_right(problem, Fraction(value)) == right


def test_another_system_may_answer_with_a_time():
    assert list(score(["9:15", "9:25"], 2 * [Problem.from_text(ENDS, answer="9:15 am")]).correct) == [True, False]


def test_a_solution_shows_its_times():
    problem = Problem.from_text(ENDS, "23/3+95/60")
    solution = Solution(problem, (Candidate(problem.formula, problem.answer, log_probability=0.0),))
    assert repr(solution).endswith("= 9.25, that is 9:15")
    assert solution.to_dict()["time"] == "9:15"
    assert "times count in hours: 7:40 is 23/3" in remarks(solution)
    assert not asks_for_time(FILM)


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("It was 4 degrees and fell by 9. What is the temperature?", True),
        ("Her balance is $20 and she pays $35. What is it now?", True),
        ("A number plus 9 is 4. Find it.", True),
        ("电梯从3楼下降5层，到几层？", True),
        ("It was -4 degrees and is 9 now. How much warmer is it?", False),
        ("Two angles of a triangle are 40 and 60 degrees. Find the third.", False),
        ("Tom has 4 apples and eats 9. Find the number of apples left.", False),
    ],
)
def test_some_stories_allow_a_negative_answer(text, allowed):
    problem = Problem.from_text(text, "4-9")
    solution = Solution(problem, (Candidate(problem.formula, problem.answer, log_probability=0.0),))
    assert allows_negative(problem) == allowed
    assert solution.signs["answer not positive"] == (not allowed)
