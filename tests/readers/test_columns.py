"""Columns are found by the names that the field uses, or by the user's choice."""

import json

import pytest

from mile_nb import MileError, read_problems

BODY = "Ada has 9 rolls, and sells 4."
QUESTION = "How many are left?"
TEXT = f"{BODY} {QUESTION}"
LAYOUTS = {
    "math23k": {"id": "7", "segmented_text": "cut up", "original_text": TEXT, "equation": "x=9-4", "ans": "5"},
    "mawps": {"iIndex": 7, "sQuestion": TEXT, "lEquations": ["X=(9.0-4.0)"], "lSolutions": [5.0]},
    "svamp": {"ID": "7", "Body": BODY, "Question": QUESTION, "Equation": "( 9.0 - 4.0 )", "Answer": 5.0},
    "asdiv": {"id": 7, "Body": BODY, "Question": QUESTION, "Formula": "9-4=5", "Answer": "5 (rolls)"},
    "mawps-cv": {
        "id": 7,
        "Question": f"Ada has number0 rolls, and sells number1. {QUESTION}",
        "Body": "Ada has number0 rolls, and sells number1.",
        "Numbers": "9.0 4.0",
        "Equation": "- number0 number1",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_file_in_a_public_sets_layout_needs_no_option(saved, layout):
    (problem,) = read_problems(saved("a.json", json.dumps([LAYOUTS[layout]])))
    assert problem.id == "7"
    assert problem.text == TEXT
    assert problem.formula.to_infix() == "9 - 4"
    assert problem.answer == 5


@pytest.fixture
def german(saved):
    return saved("a.csv", f'Aufgabe,Weg\n"{TEXT}",9-4\n')


def test_unknown_columns_are_listed_with_the_option_that_names_them(german):
    with pytest.raises(MileError, match=r"Aufgabe, Weg.*--text-column"):
        read_problems(german)


def test_a_chosen_column_that_the_file_lacks_is_refused(german):
    with pytest.raises(MileError, match="'Way'"):
        read_problems(german, text="aufgabe", equation="Way")


def test_columns_can_be_named_in_any_case(german):
    (problem,) = read_problems(german, text="aufgabe", equation="WEG")
    assert problem.answer == 5


def test_without_a_header_columns_can_be_counted(saved):
    (problem,) = read_problems(saved("a.csv", f'9-4,"{TEXT}"\n'), text=2, equation=1)
    assert problem.answer == 5
