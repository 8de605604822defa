"""A user's file may have a system as its equation, and a list as its answer."""

import json
from fractions import Fraction

import pandas as pd
import pytest

from mile_nb import read_problems
from mile_nb.readers.reading import read_quietly

TEXT = "Two numbers add up to 10 and differ by 2. What are they?"
SYSTEM = "x+y=10; x-y=2"


def read_row(equation="", answer="", text=TEXT, **options):
    (problem,) = read_quietly(pd.DataFrame([{"question": text, "equation": equation, "answer": answer}]), **options)
    return problem


LISTS = [
    *("6, 4", "6; 4", "[6, 4]", "[6,4]", "(6, 4)", "(6,4)", "{6, 4}", "[6 4]", "['6', '4']", "[[6, 4]]", "6\n4"),
    *("x=6, y=4", "x=6,y=4", "x = 6 and y = 4", "x=6 y=4", "(x, y) = (6, 4)", "x₁=6，x₂=4", "$x_1=6, x_2=4$"),
    *("6 and 4", "6 or 4", "6或4", "6和4", "6、4", "6，4", "甲6个，乙4个", "6 pens and 4 cups", "length: 6, width: 4"),
    *(r"\boxed{6, 4}", "The numbers are 6 and 4.", "$6 and $4", '{"x": 6, "y": 4}', "6.0, 4.0"),
]


@pytest.mark.parametrize("cell", LISTS)
def test_a_list_is_read_with_and_without_its_system(cell):
    for equation in (SYSTEM, ""):
        problem = read_row(equation, cell)
        assert (problem.answers, problem.defect) == ((6, 4), None)


@pytest.mark.parametrize(
    "cell",
    [
        *(SYSTEM, "x+y=10, x-y=2", "x+y=10,x-y=2", "x+y=10\nx-y=2", "x+y=10 and x-y=2", "m+n=10；m-n=2"),
        *('["x+y=10", "x-y=2"]', "{x+y=10, x-y=2}", "x+y=10,2x-2y=2*2", "x=y+2; x+y=10", "x+2=10-2; x-y=2"),
        *("Let x be the larger. x+y=10; x-y=2", "解：设大数为x，小数为y。x+y=10，x-y=2", "(1) x+y=10 (2) x-y=2"),
    ],
)
def test_a_system_gives_its_answers_with_and_without_a_key(cell):
    for answer in ("4, 6", ""):
        problem = read_row(cell, answer)
        assert (sorted(problem.answers), problem.defect) == ([4, 6], None)
        assert len(problem.formula.unknowns) == 2


@pytest.mark.parametrize(
    ("equation", "cell", "answers"),
    [
        ("", "1,200", (1200,)),
        ("", "1,200; 800", (1200, 800)),
        ("", "1,200, 800", (1200, 800)),
        ("", "6 and 1/2", (Fraction(13, 2),)),
        ("", "6,4", (Fraction("6.4"),)),
        ("2/4", "1/2 or 0.5", (Fraction(1, 2),)),
        ("x+y=10; x=y", "5, 5", (5, 5)),
        ("", "[6, -4]", (6, -4)),
        ("", "x=±3", (3, -3)),
        ("", "1/2, 25%", (Fraction(1, 2), Fraction(1, 4))),
        ("", "1,5; 2,5", (Fraction("1.5"), Fraction("2.5"))),
        (SYSTEM, "6,4", (6, 4)),
        (SYSTEM, "6 4", (6, 4)),
        (SYSTEM, "6", (6,)),
        ("x+y=201; y-x=199", "1,200", (1, 200)),
        ("x+y=1,210; y=10", "1,200", (1200,)),
        ("x+y=10; x-y=2,8", "6,4; 3,6", (Fraction("6.4"), Fraction("3.6"))),
        ("x(x+2)=24", "4 or -6", (4, -6)),
        ("3x=10; x+y=10", "3.33, 6.67", (Fraction(10, 3), Fraction(20, 3))),
    ],
)
def test_commas_and_signs_keep_their_meaning(equation, cell, answers):
    problem = read_row(equation, cell)
    assert (problem.answers, problem.defect) == (answers, None)


@pytest.mark.parametrize(
    ("equation", "cell", "cause"),
    [
        (SYSTEM, "7, 3", "disagrees"),
        ("x+y=10", "6, 4", "endlessly many"),
        ("x+y=10; x+y=2", "", "no solution"),
        ("10+2", "12, 4", "the equation gives one"),
        ("", "between 3 and 5", "not a number"),
        ("", "3, remainder 2", "not a number"),
        ("", "7 and 3 left", "not a number"),
        ("x+y=10; x-y", "6,4", "equals sign"),
        ("", "6 or more", "not a number"),
        ("", "2x=4", "not a number"),
    ],
)
def test_a_bad_system_or_list_is_a_defect(equation, cell, cause):
    assert cause in read_row(equation, cell).defect


def test_a_fault_of_the_text_is_not_blamed_on_the_list():
    assert "text has no number" in read_row(SYSTEM, "6, 4", text="Find them.").defect


def test_a_linear_equation_and_named_steps_stay_one_formula():
    assert read_row("x-2=10").formula.to_infix() == "10 + 2"
    assert read_row("a=10+2; b=a/2").formula.to_infix() == "(10 + 2) / 2"


def test_a_bare_comma_is_ambiguous_in_a_file_with_lists():
    frame = pd.DataFrame({"question": [TEXT, TEXT], "answer": ["6; 4", "6,4"]})
    assert "one number or two" in read_quietly(frame)[1].defect
    assert read_quietly(frame, decimal=".")[1].answers == (6, 4)
    assert read_quietly(frame, decimal=",")[1].answers == (Fraction("6.4"),)


def test_a_systems_commas_do_not_change_the_files_decimal_mark():
    rows = [[TEXT, SYSTEM, "6,4"], ["Add 1.250 and 2.", "", "3.250"]]
    problems = read_problems(pd.DataFrame(rows, columns=["question", "equation", "answer"]))
    assert problems[1].numbers[0].value == Fraction("1.25")


@pytest.mark.parametrize("name", ["a.csv", "semicolons.csv", "a.xlsx", "a.json", "a.parquet"])
def test_every_format_holds_a_system(name, tmp_path):
    path = tmp_path / name
    typed = pd.DataFrame([{"question": TEXT, "equation": SYSTEM, "answer": "6, 4"}] * 2)
    listed = [{"question": TEXT, "equations": SYSTEM.split("; "), "answers": [6, 4]}] * 2
    if path.suffix == ".csv":
        typed.to_csv(path, index=False, sep="," if name == "a.csv" else ";")
    elif path.suffix == ".xlsx":
        typed.to_excel(path, index=False)
    elif path.suffix == ".json":
        path.write_text(json.dumps(listed))
    else:
        pd.DataFrame(listed).to_parquet(path)
    problems = read_problems(path)
    assert [(problem.formula.to_infix(), problem.answers) for problem in problems] == [
        ("x + y = 10 ; x - y = 2", (6, 4))
    ] * 2
