"""Files as people save them read like clean ones, and a bad row loses only itself."""

import json
from contextlib import suppress
from fractions import Fraction

import pandas as pd
import pytest
from helpers import INPUTS
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from mile_nb import MileError, load_dataset, read_problems
from mile_nb.data.splits import wording
from mile_nb.readers.labels import make_problem
from mile_nb.readers.reading import read_quietly

FRAME = pd.read_csv(INPUTS / "class.csv")
TEXT = "Ada has 9 rolls, and sells 4. How many are left?"


def essence(problems):
    return [(problem.text, problem.formula, problem.answer, problem.defect) for problem in problems]


CLEAN = essence(read_problems(INPUTS / "class.csv"))


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def test_the_class_files():
    assert [(answer, defect) for _, _, answer, defect in CLEAN] == [(a, None) for a in (29, 84, 0.5, 180, 6)]
    assert essence(read_problems(INPUTS / "class_excel.csv")) == essence(read_problems(FRAME)) == CLEAN
    assert [(p.text[:3], p.answer) for p in read_problems(INPUTS / "class_gbk.csv")] == [("面包房", 29), ("每层书", 84)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", FRAME.to_csv(sep="\t", index=False)),
        ("a.txt", FRAME.to_csv(sep="\t", index=False, lineterminator="\r\n").encode("utf-16")),
        ("a.csv", FRAME.to_csv().encode("utf-16-be")),
        ("a.csv", FRAME.to_csv(lineterminator="\r").encode("cp1252")),
        ("a.csv", "sep=|\nQuestions, week 3\n\n" + FRAME.rename(columns=str.upper).to_csv(sep="|") + "\n|||\n"),
        ("a.json", FRAME.to_json(orient="records", indent=2).encode("utf-8-sig")),
        ("a.json", FRAME.to_json(orient="columns")),
        ("a.json", FRAME.to_json(orient="index")),
        ("a.json", FRAME.to_json(orient="table")),
        ("a.jsonl", "```json\n// ours\n" + FRAME.to_json(orient="records", lines=True).replace("}", ",}") + "```"),
        ("a.dat", "".join(json.dumps(row, indent=4) + "\n" for row in FRAME.to_dict("records"))),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_other_ways_to_save_them(saved, name, content):
    assert essence(read_problems(saved(name, content))) == CLEAN


def test_a_workbook(tmp_path):
    book = Workbook()
    book.active.append(["Notes for the teacher"])
    sheet = book.create_sheet("Week 3")
    for row in [["Title"], [], [None, "Problem", "Formula", "Result"], [None, TEXT, "=9-4", 5.0]]:
        sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    (problem,) = read_problems(path)
    assert (problem.place, problem.formula.to_infix(), problem.answer) == ("row 4", "9 - 4", 5)
    with pytest.raises(MileError, match="choose from Sheet, Week 3"):
        read_problems(path, sheet="Week 4")


@pytest.mark.parametrize(
    "row",
    [
        {"id": "7", "segmented_text": "cut up", "original_text": TEXT, "equation": "x=9-4", "ans": "5"},
        {"iIndex": 7, "sQuestion": TEXT, "lEquations": ["X=(9.0-4.0)"], "lSolutions": [5.0]},
        {"ID": "7", "Body": TEXT[:29], "Question": TEXT[30:], "Equation": "( 9.0 - 4.0 )", "Answer": 5.0},
        {"id": 7, "Body": TEXT[:29], "Question": TEXT[30:], "Formula": "9-4=5", "Answer": "5 (rolls)"},
        {
            "id": 7,
            "Question": TEXT.replace("9", "number0").replace("4", "number1"),
            "Body": "Ada has number0 rolls, and sells number1.",
            "Numbers": "9.0 4.0",
            "Equation": "- number0 number1",
        },
    ],
    ids=["math23k", "mawps", "svamp", "asdiv", "mawps-cv"],
)
def test_the_fields_column_names(saved, row):
    (problem,) = read_problems(saved("a.json", json.dumps([row])))
    assert (problem.id, problem.text, problem.formula.to_infix(), problem.answer) == ("7", TEXT, "9 - 4", 5)


def test_other_columns_are_named_or_counted(saved):
    path = saved("a.csv", f'Aufgabe,Weg\n"{TEXT}",9-4\n')
    with pytest.raises(MileError, match=r"Aufgabe, Weg.*--text-column"):
        read_problems(path)
    with pytest.raises(MileError, match="no column 'Way'"):
        read_problems(path, text="aufgabe", equation="Way")
    assert read_problems(path, text="aufgabe", equation="WEG")[0].answer == 5
    assert read_problems(saved("b.csv", f'9-4,"{TEXT}"\n'), text=2, equation=1)[0].answer == 5


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{TEXT}\n\n{TEXT}"),
        ("a.txt", f"1. {TEXT}\n2. {TEXT}\n"),
        ("a.csv", f'question\n"{TEXT}"\n{TEXT}\n'),
        ("a.csv", f"{TEXT}\n{TEXT}\n"),
        ("a.json", json.dumps([TEXT, TEXT])),
    ],
)
def test_texts_alone(saved, name, content):
    assert [problem.text for problem in read_problems(saved(name, content))] == [TEXT, TEXT]


@pytest.mark.parametrize(
    ("text", "equation", "answer", "value"),
    [
        ("1,250 bolts and 5 nuts", "1,250+5", "1,255", 1255),
        ("$1,000 for 4 clubs", "share = 1,000/4", "250", 250),
        ("2,5 kg in 2 bags", "2,5/2", "1,25", 1.25),
        ("5 kg in 4 bags", "5:4", "1,250", 1.25),
        ("1,250 bolts in 4 bags", "1250/4", "312,5", 312.5),
        ("10 kg in 3 bags", "10/3", "3.33", Fraction(10, 3)),
        ("3 pens at $1.50", "3 x $1.50", "$4.50", 4.5),
        ("8 % of 50", "50*8/100", "4e0", 4),
    ],
)
def test_labels_as_people_write_them(text, equation, answer, value):
    (problem,) = read_problems(pd.DataFrame([{"text": text, "equation": equation, "answer": answer}]))
    assert problem.answer == value and not problem.defect and problem.formula.value() == value


def test_each_bad_row_has_its_place_and_reason(saved):
    good = f'"{TEXT}",9-4,5'
    rows = [f"{TEXT},9-4,5", f'"{TEXT}",9-,5', f'"{TEXT}",9-4,6', f'"{TEXT}",9-4,#DIV/0!', ",1,1", f'"{TEXT},9-4,5']
    content = "\n".join(["question,equation,answer", *rows, good, good.replace("Ada", "A\0a"), good])
    with pytest.warns(UserWarning, match="7 of 9 rows.*line 2: it has 4 cells"):
        problems = read_problems(saved("a.csv", content))
    causes = ["cells", "missing operand", "disagrees", "not a number", "no problem text", "cells", None, "bytes", None]
    for line, (problem, cause) in enumerate(zip(problems, causes, strict=True), 2):
        assert problem.place == f"line {line}" and (cause in problem.defect if cause else not problem.defect)


def test_broken_json_loses_one_entry(saved):
    lines = [json.dumps({"text": TEXT}), '{"text": "cut', "17", json.dumps({"text": TEXT})]
    problems = read_quietly(saved("a.jsonl", "\n".join(lines)))
    assert [(p.place, bool(p.defect)) for p in problems] == [("line 1", False), ("line 2", True), ("line 4", False)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no problem"),
        (b"PK\3\4 cut", "xlsx"),
        (bytes(range(256)), "not text|column"),
        (b"text,text\n1,2", "two col"),
    ],
)
def test_a_file_that_cannot_be_read(saved, content, cause):
    with pytest.raises(MileError, match=rf"a\.csv.*({cause})"):
        read_problems(saved("a.csv", content))


def test_constants_come_from_the_training_part_alone():
    rows = [("3 hours", "3*60", "train"), ("2 weeks", "2*7", "Test"), ("4 hours", "4*60", "dev"), ("5", "5", "later")]
    data = load_dataset(pd.DataFrame(rows, columns=["text", "equation", "split"]))
    assert 60 in data.constants and 7 not in data.constants and "60" in data.notes[0]
    assert [(entry["place"], entry["split"]) for entry in data.skipped()] == [("index 3", "train"), ("index 1", "test")]


def test_a_files_parts_share_no_twins(starter):
    data = load_dataset(
        pd.DataFrame([{"text": p.text, "equation": p.formula.to_infix()} for p in starter.train[:150] * 2])
    )
    train, valid, test = ({wording(p) for p in part} for part in (data.train, data.valid, data.test))
    assert (len(data.train), len(data.valid), len(data.test)) == (240, 30, 30) and not (train | valid) & test


PARTS = [*',;\t"\n{}[]: ', "text", "equation", "answer", "body", "9", "9-4", "½", "null", "\ufeff", "\0", "é", "题目"]


@given(
    st.lists(st.sampled_from(PARTS), max_size=25).map(lambda parts: "".join(parts).encode()) | st.binary(max_size=30)
)
@settings(max_examples=300)
def test_any_file_gives_problems_or_our_error(tmp_path_factory, content):
    for suffix in ("csv", "json", "txt"):
        (path := tmp_path_factory.getbasetemp() / f"fuzz.{suffix}").write_bytes(content)
        with suppress(MileError):
            assert all(problem.place and (problem.numbers or problem.defect) for problem in read_quietly(path))


CELL = st.lists(st.sampled_from([*"0159.,%/*^()-=xe$ ", "number0", "- ", "٣"]), max_size=10).map("".join) | st.text(
    max_size=6
)


@given(st.fixed_dictionaries(dict.fromkeys(["text", "equation", "answer", "numbers"], CELL)))
@settings(max_examples=500)
def test_any_row_gives_a_sound_problem_or_a_defect(cells):
    problem = make_problem(cells)
    assert problem.defect or not problem.formula or abs(problem.formula.value() - problem.answer) < 1e-4
