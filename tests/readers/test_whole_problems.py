"""No column that holds a part of a problem is passed over in silence."""

import json
from fractions import Fraction

import pandas as pd
import pytest
from helpers import INPUTS

from mile_nb import MileError, read_problems
from mile_nb.readers.reading import read_quietly

pytestmark = pytest.mark.filterwarnings("error")

STORY = "Ola has 31 shells. Per has 14 shells."
QUESTION = "How many more has Ola?"
TEXT = f"{STORY} {QUESTION}"


def values(problem):
    return [number.value for number in problem.numbers]


@pytest.fixture(params=["jsonl", "csv", "frame", "parquet"])
def read(request, tmp_path):
    """Reads some rows through each kind of source."""

    def read_rows(*rows):
        frame = pd.DataFrame(rows)
        path = tmp_path / f"rows.{request.param}"
        if request.param == "frame":
            return read_quietly(frame)
        if request.param == "csv":
            frame.to_csv(path, index=False)
        elif request.param == "parquet":
            frame.to_parquet(path)
        else:
            path.write_text("\n".join(json.dumps(row) for row in rows))
        return read_quietly(path)

    return read_rows


@pytest.mark.parametrize(
    ("name", "numbers", "answers"),
    [
        ("table.json", [7, 12, 3], [19]),
        ("options.jsonl", [6, 9], [54]),
        ("indexed_names.csv", [31, 14], [17]),
        ("input_target.jsonl", [4096, 1024], [3072]),
        ("answers_only.csv", [9, 4], [36, 34]),
    ],
)
def test_the_sample_files_are_read_whole(name, numbers, answers):
    problems = read_problems(INPUTS / "files" / name)
    assert values(problems[0]) == numbers
    assert [problem.answer for problem in problems] == answers


TABLES = {
    "bars": "kite | 7 | 120\ndrum | 12 | 300",
    "markdown": "| toy | price | sold |\n|---|:--|--:|\n| kite | 7 | 120 |\n| drum | 12 | 300 |",
    "commas": "toy,price,sold\nkite,7,120\ndrum,12,300",
    "tabs": "kite\t7\t120\ndrum\t12\t300",
    "html": "<table><tr><td>kite</td><td>7</td><td>120</td></tr>\n<tr><td>top</td><td>12</td><td>300</td></tr></table>",
    "lists": [[7, 120], [12, 300]],
    "objects": [{"price": 7, "sold": 120}, {"price": 12, "sold": 300}],
    "columns": {"kite": [7, 120], "drum": [12, 300]},
    "with an id": {"uid": "3f9", "header": ["price", "sold"], "rows": [["7", "120"], ["12", "300"]]},
}


@pytest.mark.parametrize("shape", TABLES)
def test_a_tables_numbers_are_part_of_the_problem(read, shape):
    (problem,) = read({"question": "What do both cost?", "table": TABLES[shape], "equation": "7+12"})
    assert values(problem) == [7, 120, 12, 300]
    assert problem.text.endswith("What do both cost?")
    assert (problem.answer, problem.defect) == (19, None)


@pytest.mark.parametrize(
    "row",
    [
        {"Question": QUESTION, "Text": TEXT},
        {"Question": QUESTION, "Text": STORY},
        {"Problem": QUESTION, "Question": STORY},
        {"Problem": "Q7", "Question": TEXT},
        {"Problem": "Ola has [NUM] shells. Per has [NUM] shells. " + QUESTION, "Question": QUESTION, "Text": TEXT},
        {"context": "Ola has 31 shells.", "story": "Per has 14 shells.", "question": QUESTION},
        {"context": ["Ola has 31 shells.", "Per has 14 shells."], "question": QUESTION},
        {"original_text": TEXT, "text": "ola has 31.0 shells , per has 14.0 shells"},
        {"instruction": QUESTION, "input": STORY},
        {"question": "Ola has [NUM] shells. Per has [NUM] shells. " + QUESTION, "numbers": [31, 14]},
        {"question": TEXT, "rationale": "Take 14 from 31 to get 17.", "grade": "Year 2 or 3", "seen": 17},
    ],
    ids=lambda row: "+".join(row),
)
def test_parts_are_joined_and_copies_are_dropped(read, row):
    (problem,) = read(row)
    assert problem.text == TEXT


def test_several_questions_share_their_story(saved):
    questions = [{"question": QUESTION, "answer": 17}, {"question": "How many have both?", "answer": 45}]
    problems = read_problems(saved("a.json", json.dumps({"data": [{"context": STORY, "questions": questions}]})))
    assert [(values(problem), problem.answer) for problem in problems] == [([31, 14], 17), ([31, 14], 45)]


def test_paragraphs_beside_a_table_are_no_problems(saved):
    entry = {"table": [[7, 120]], "paragraphs": [{"order": 1, "text": STORY}], "questions": [{"question": QUESTION}]}
    (problem,) = read_problems(saved("a.json", json.dumps([entry])))
    assert values(problem) == [31, 14, 7, 120]


@pytest.mark.parametrize(
    "row",
    [
        {"question": "Per has 14. How many more has Ola?", "intro": "Ola has 31 shells."},
        {"text": STORY, "ask": QUESTION},
        {"question": "Per has 14. How many more has Ola?", "ola": 31, "equation": "31-14"},
    ],
)
def test_an_unknown_column_with_a_part_of_the_problem_is_named(read, row):
    with pytest.warns(UserWarning, match=f"column '{list(row)[1]}' was not read"):
        read(row)


def test_a_row_with_a_picture_is_a_defect_that_names_the_column(read):
    first, second = read({"question": TEXT, "image": "shells.png"}, {"question": TEXT, "image": None})
    assert "'image'" in first.defect
    assert not second.defect


@pytest.mark.parametrize(
    "row",
    [
        {"options": ["A)45", "B)17", "C)2"], "correct": "B"},
        {"options": "a ) 45 , b ) 17 , c ) none of these", "correct": "b"},
        {"choices": [45, 17, 2], "answer": "(B)"},
        {"choices": [45, 17, 2], "answer": 17},
        {"choices": ["45", "17", "2"], "answer_index": 1},
        {"choices": ["45", "2", "17"], "answer": 3},
        {"choices": ["17 shells", "45 shells"], "answer": 0},
        {"choices": "45; 17; 2", "answer": "B. 17"},
        {"choices": "45,17,2", "answer": "Ｂ"},
        {"choices": {"B": "17", "A": "45"}, "answer": "B"},
        {"choices": {"text": ["45", "17"], "label": ["A", "B"]}, "answerKey": "B"},
        {"choices": [{"label": "A", "text": "45"}, {"label": "B", "text": "17"}], "label": "B"},
        {"A": 45, "B": 17, "C": 2, "Answer": "B"},
        {"Option 1": 45, "Option 2": 17, "Correct option": "B"},
        {"question": f"{TEXT} (A) 45 (B) 17 (C) 2", "answer": "B"},
        {"question": f"{TEXT}\nA. 45\nB. 17\nC. 2", "answer": 17},
    ],
    ids=str,
)
def test_a_multiple_choice_key_gives_its_options_value(read, row):
    (problem,) = read({"question": TEXT} | row)
    assert (problem.text, problem.answer, problem.key, problem.defect) == (TEXT, 17, "17", None)


def test_letters_in_a_problem_are_no_options(read):
    text = "if p ( a ) = 0.6 and p ( b ) = 0.5 , find p ( both )"
    (problem,) = read({"question": text, "options": "a ) 0.3 , b ) 1.1", "correct": "a"})
    assert (problem.text, problem.key) == (text, "0.3")


def test_the_whole_file_shows_whether_keys_are_places(read):
    rows = [{"question": TEXT, "choices": [1, 2, 17], "answer": 2}, {"question": TEXT, "choices": [17, 5], "answer": 0}]
    assert [problem.answer for problem in read(*rows)] == [17, 17]


@pytest.mark.parametrize(("key", "cause"), [(1, "from 0 or from 1"), ("E", "none of its 3 options"), ("C", "number")])
def test_a_key_that_marks_no_one_value_is_a_defect(read, key, cause):
    (problem,) = read({"question": TEXT, "choices": ["45", "17", "neither"], "answer": key})
    assert cause in problem.defect
    assert problem.answer is None


def test_options_and_tables_in_xml_keep_their_numbers_apart(saved):
    table = "<table><row><c>7</c><c>120</c></row></table>"
    options = "<options><o>113</o><o>127</o></options><correct>B</correct>"
    (problem,) = read_problems(saved("a.xml", f"<s><p><question>What is the sum?</question>{table}{options}</p></s>"))
    assert (values(problem), problem.answer) == ([7, 120], 127)


@pytest.mark.parametrize(
    "row",
    [
        {"equation": "n0 - n1"},
        {"equation": "x=N0-N1"},
        {"equation": "- N_0 N_1"},
        {"equation": "n1 - n2"},
        {"equation": ["-", "number0", "number1"]},
        {"equation": "n1 - n0", "numbers": [14, 31]},
        {"equation": "n0 - n2", "numbers": "31 1,200 14"},
        {"formula": "subtract(n0,n1)"},
    ],
    ids=str,
)
def test_an_equation_may_name_numbers_by_their_places(read, row):
    (problem,) = read({"question": TEXT} | row)
    assert (problem.formula.to_infix(), problem.defect) == ("31 - 14", None)


def test_a_named_fraction_is_one_number_and_a_missing_one_is_a_defect(read):
    text = "How many cups of 3/4 litre does a jug of 6 litres fill?"
    first, second = read({"text": text, "equation": "n1/n0"}, {"text": text, "equation": "n2/n0"})
    assert first.answer == 8
    assert "'n2'" in second.defect


@pytest.mark.parametrize(
    ("equation", "cell", "key", "answer"),
    [
        ("", "3.30 kg", "3.30", "3.3"),
        ("10/3", "3.33", "3.33", "10/3"),
        ("3/12", "25%", "25%", "1/4"),
        ("3/12*100", "25 %", "25%", "25"),
        ("2/3*100=66.67%", "66.67%", "66.67%", "200/3"),
        ("10/3", "", "", "10/3"),
    ],
)
def test_the_key_keeps_its_decimals_and_percent_sign(read, equation, cell, key, answer):
    (problem,) = read({"text": "Take 10, 3, 12 and 2.", "equation": equation, "answer": cell})
    assert (problem.key, problem.answer, problem.defect) == (key, Fraction(answer), None)


def test_a_program_must_agree_with_the_marked_option(read):
    row = {"Problem": TEXT, "linear_formula": "subtract(n0,n1)|", "options": "a ) 45 , b ) 17"}
    right, wrong = read(row | {"correct": "b"}, row | {"correct": "a"})
    assert (right.key, right.defect) == ("17", None)
    assert "disagrees" in wrong.defect


@pytest.mark.parametrize("depth", [500, 980, 20_000])
@pytest.mark.parametrize("nesting", [("[", "]"), ('{"text":', "}"), ('[{"questions":', "}]")], ids=str)
@pytest.mark.parametrize("column", ["question", "answer", "table", "options"])
def test_deep_nesting_loses_only_its_row(saved, column, nesting, depth):
    nested = nesting[0] * depth + "7" + nesting[1] * depth
    lines = [f'{{"text": "{TEXT}", "{column}": {nested}}}', json.dumps({"text": TEXT})]
    deep, *_, plain = read_quietly(saved("a.jsonl", "\n".join(lines)))
    assert deep.defect
    assert (plain.text, plain.defect) == (TEXT, None)


def test_deep_nesting_in_a_dataframe_or_a_whole_document_is_named(saved):
    endless = []
    endless.append(endless)
    (problem,) = read_quietly(pd.DataFrame({"question": [TEXT], "answer": [endless]}))
    assert "nested too deeply" in problem.defect
    with pytest.raises(MileError, match="--text-column"):
        read_problems(saved("a.json", '{"a":' * 500 + "1" + "}" * 500))
