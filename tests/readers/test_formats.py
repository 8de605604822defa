"""Files as people save them read like clean ones."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import INPUTS
from openpyxl import Workbook

from mile_nb import MileError, read_problems

FRAME = pd.read_csv(INPUTS / "class.csv")
JSON_LINES = FRAME.to_json(orient="records", lines=True)
TEXT = "Ada has 9 rolls, and sells 4. How many are left?"


def essence(source):
    return [(problem.text, problem.formula, problem.answer, problem.defect) for problem in read_problems(source)]


def test_a_clean_file_gives_every_answer_and_no_defect():
    problems = read_problems(INPUTS / "class.csv")
    assert [problem.answer for problem in problems] == [29, 84, 0.5, 180, 6]
    assert not any(problem.defect for problem in problems)


@pytest.mark.parametrize("source", [INPUTS / "class_excel.csv", FRAME], ids=["European CSV", "DataFrame"])
def test_a_spreadsheets_csv_and_a_dataframe_read_like_the_clean_file(source):
    assert essence(source) == essence(INPUTS / "class.csv")


WAYS_TO_SAVE = {
    "tabs.tsv": FRAME.to_csv(sep="\t", index=False),
    "unicode_text.txt": FRAME.to_csv(sep="\t", index=False, lineterminator="\r\n").encode("utf-16"),
    "utf16_without_mark.csv": FRAME.to_csv().encode("utf-16-be"),
    "old_line_ends.csv": FRAME.to_csv(lineterminator="\r").encode("cp1252"),
    "titles.csv": "sep=|\nQuestions, week 3\n\n" + FRAME.rename(columns=str.upper).to_csv(sep="|") + "\n|||\n",
    "records.json": FRAME.to_json(orient="records", indent=2).encode("utf-8-sig"),
    "columns.json": FRAME.to_json(orient="columns"),
    "by_id.json": FRAME.to_json(orient="index"),
    "under_a_key.json": FRAME.to_json(orient="table"),
    "pasted.jsonl": "```json\n// ours\n" + JSON_LINES.replace("}", ",}") + "```",
    "one_after_another.dat": "".join(json.dumps(row, indent=4) + "\n" for row in FRAME.to_dict("records")),
}


@pytest.mark.parametrize("name", WAYS_TO_SAVE)
def test_other_ways_to_save_a_table_give_the_same_problems(saved, name):
    assert essence(saved(name, WAYS_TO_SAVE[name])) == essence(INPUTS / "class.csv")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{TEXT}\n\n{TEXT}"),
        ("a.txt", f"1. {TEXT}\n2. {TEXT}\n"),
        ("a.csv", f'question\n"{TEXT}"\n{TEXT}\n'),
        ("a.csv", f"{TEXT}\n{TEXT}\n"),
        ("a.json", json.dumps([TEXT, TEXT])),
    ],
    ids=["lines", "numbered", "one column", "no header", "json"],
)
def test_a_file_of_texts_alone_gives_a_problem_for_each(saved, name, content):
    assert [problem.text for problem in read_problems(saved(name, content))] == [TEXT, TEXT]


@pytest.fixture
def workbook(tmp_path):
    book = Workbook()
    book.active.append(["Notes for the teacher"])
    sheet = book.create_sheet("Week 3")
    for row in [["Title"], [], [None, "Problem", "Formula", "Result"], [None, TEXT, "=9-4", 5.0]]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    return tmp_path / "a.xlsx"


def test_a_workbook_is_read_from_its_first_sheet_with_a_header(workbook):
    (problem,) = read_problems(workbook)
    assert problem.place == "row 4"
    assert problem.formula.to_infix() == "9 - 4"
    assert problem.answer == 5


def test_an_unknown_sheet_is_refused_with_the_choices(workbook):
    with pytest.raises(MileError, match="Sheet, Week 3"):
        read_problems(workbook, sheet="Week 4")


def test_the_apostrophe_that_guards_a_cell_from_a_spreadsheet_is_dropped(saved):
    (problem,) = read_problems(saved("a.csv", "id,text,answer\n'=7,'-4 and 3 make what?,'-1\n"))
    assert (problem.id, problem.text, problem.answer) == ("=7", "-4 and 3 make what?", -1)


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]"])
@pytest.mark.parametrize("is_parquet", [False, True])
def test_a_float_of_32_bits_keeps_the_decimals_that_were_written(tmp_path, dtype, is_parquet):
    source = pd.DataFrame({"text": [TEXT] * 4, "answer": pd.Series([3.33, 12345.67, 5, None], dtype=dtype)})
    if is_parquet:
        source.to_parquet(tmp_path / "class.parquet")
        source = tmp_path / "class.parquet"
    assert [problem.key for problem in read_problems(source)] == ["3.33", "12345.67", "5", ""]


def test_floats_of_32_bits_keep_their_decimals_within_a_list(tmp_path):
    frame = pd.DataFrame({"text": [TEXT], "options": [np.float32([1.1, 3.33])], "answer": ["B"]})
    frame.to_parquet(tmp_path / "class.parquet")
    for source in (frame, tmp_path / "class.parquet"):
        assert read_problems(source)[0].key == "3.33"
