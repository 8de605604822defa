"""A file of answers never replaces another, and keeps its characters."""

import sys

import pandas as pd
import pytest

from mile_nb import MileError, read_problems
from mile_nb.cli.answer_files import write_answers
from mile_nb.cli.program import main


def test_a_second_writer_of_one_name_is_refused_while_the_first_is_at_work(tmp_path):
    path = tmp_path / "out.jsonl"

    def slow_records():
        with pytest.raises(MileError, match="another command is writing"):
            write_answers(path, [{"answer": 2}])
        yield {"answer": 1}

    write_answers(path, slow_records())
    assert path.read_text() == '{"answer": 1}\n'
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_appears_in_the_meantime_is_kept(tmp_path):
    path = tmp_path / "out.jsonl"

    def slow_records():
        path.write_text("mine")
        yield {"answer": 1}

    with pytest.raises(MileError, match="exists"):
        write_answers(path, slow_records())
    assert path.read_text() == "mine"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("flags", [[], ["--json"]], ids=["CSV", "JSON Lines"])
def test_chinese_text_survives_redirection_where_the_system_is_not_utf8(tmp_path, monkeypatch, flags):
    text = "面包房做了48个面包，卖出19个，还剩多少个？"
    (tmp_path / "in.txt").write_text(text, "utf-8")
    path = tmp_path / ("out.jsonl" if flags else "out.csv")
    with path.open("w", encoding="cp1252") as redirected, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", redirected)
        assert main(["solve", "--file", str(tmp_path / "in.txt"), *flags]) == 0
    (problem,) = read_problems(path)
    assert (problem.text, problem.answer) == (text, 29)


def test_the_rows_of_an_evaluation_show_what_went_wrong_and_keep_text_as_text(mile, trained, few):
    known = few.usable()[0]
    strange = "=HYPERLINK(zork) blarg 3 frobnitz 8"
    table = {"text": [known.text, strange], "equation": [known.formula.to_infix(), "-3 + 8"], "seen": ["@home", "no"]}
    pd.DataFrame(table).to_csv("mine.csv", index=False)
    for name in ("rows.csv", "rows.jsonl"):
        assert mile("evaluate", trained, "--data", "mine.csv", "--out", name)[0] == 0
    records = pd.read_json("rows.jsonl", lines=True)
    assert records["gold_formula"][0] == known.formula.to_infix()
    assert records["seen"].tolist() == [True, False]
    assert records["guess"].tolist() == [bool(doubts) for doubts in records["doubts"]]
    rows = pd.read_csv("rows.csv")
    assert rows["guess"][1]
    assert rows["doubts"][1] == "; ".join(records["doubts"][1])
    assert rows["text"][1] == f"'{strange}"
    assert not rows["gold_formula"][1].startswith("-")
    assert rows["seen (file)"][0] == "'@home"
