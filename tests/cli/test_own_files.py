"""Solving, training and scoring from a user's file."""

import csv
import io
import json
from pathlib import Path

import pytest
from helpers import INPUTS

from mile_nb import Solver
from mile_nb.cli import answer_files
from mile_nb.course.examples import BAKER

CLASS = INPUTS / "class_excel.csv"
TEXTS = ["=1+1 Ada has 9 rolls and sells 4.", "no digits", "面包房做了48个面包，卖出19个，还剩多少个？", BAKER.text]


def test_answers_keep_their_order_and_text_stays_text(mile, monkeypatch):
    monkeypatch.setattr(answer_files, "_CHUNK", 3)
    Path("in.txt").write_text("\n".join(TEXTS), "utf-8")
    status, out, errors = mile("solve", "--file", "in.txt", "--json")
    records = [json.loads(line) for line in out.splitlines()]
    assert status == 0 and [record["text"] for record in records] == TEXTS and "skipped line 2" in errors
    assert [record["answer"] for record in records[1:]] == [None, 29, 27]
    assert mile("solve", "--file", "in.txt", "--out", "out.jsonl")[1] == "" and Path("out.jsonl").read_text() == out
    mile("solve", "--file", "in.txt", "--out", "out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["text"] for row in rows] == ["'" + TEXTS[0], *TEXTS[1:]] and rows[2]["answer"] == "29"
    assert mile("solve", "--file", "in.txt", "--out", "out.csv")[0] == 2


def test_five_problems_train_and_their_constant_is_added(mile):
    record = json.loads(mile("data", CLASS, "--json")[1])
    assert (record["problems"], record["usable"], record["skipped"]) == (5, 5, [])
    status, _, said = mile("train", "--data", CLASS, "--preset", "quick", "--out", "own")
    assert status == 0 and "added as constants" in said and 60 in Solver.load("own").network.decoder.actions.constants
    _, out, said = mile("evaluate", "own", "--data", CLASS, "--json")
    assert json.loads(out)["total"] == 5 and "trained on this file" in said


def test_a_file_without_equations_or_answers_is_refused_with_the_cause(mile):
    Path("in.txt").write_text(BAKER.text)
    status, _, said = mile("train", "--data", "in.txt", "--out", "run")
    assert status == 2 and "no equation" in said
    assert mile("train", "--data", CLASS, "--preset", "quick", "--out", "run")[0] == 0


@pytest.mark.parametrize("line_break", ["\r", "\n", "\r\n"], ids=repr)
def test_a_line_break_in_a_cell_stays_in_its_row(mile, line_break):
    name = f"a{line_break}=1+1"
    Path("in.json").write_text(json.dumps([{"id": name, "question": BAKER.text}]))
    assert mile("solve", "--file", "in.json", "--out", "out.csv")[0] == 0
    written = io.StringIO(Path("out.csv").read_bytes().decode("utf-8-sig"), newline="")
    assert [(row["id"], row["answer"]) for row in csv.DictReader(written)] == [(name, "27")]


def test_json_has_null_in_place_of_nan():
    (line,) = answer_files.json_lines([{"confidence": float("nan"), "numbers": [float("inf")], "text": "NaN"}])
    assert json.loads(line) == {"confidence": None, "numbers": [None], "text": "NaN"}
