"""Every row of a file is read, or is named in a warning or a refusal."""

import pandas as pd
import pytest
from helpers import INPUTS

from mile_nb import MileError, load_dataset, read_problems
from mile_nb.readers import records
from mile_nb.readers.reading import read_quietly

FILES = INPUTS / "files"
TOM = "Tom has 48 apples and gives 19 to Ann. How many are left?"


def values(problem):
    return [float(number.value) for number in problem.numbers]


@pytest.mark.parametrize(
    ("name", "numbers", "answers"),
    [
        ("heading_midway.txt", [[48, 19], [12, 5], [12, 5]], None),
        ("comma_word.txt", [[48, 19], [3, 4], [12, 5]], None),
        ("numbered_zh.txt", [[12, 5]] * 3, None),
        ("noheader.txt", [[48, 19], [12, 5]], [29, 60]),
        ("answer_key.csv", [[48, 19]], [29]),
        ("context.csv", [[48, 19]], [29]),
        ("splits.json", [[48, 19], [12, 5]], [29, 60]),
        ("big5.csv", [[12, 5]], [17]),
        ("de.csv", [[1250, 50], [1.5, 3]], [1200, 4.5]),
        ("html.csv", [[12, 5]], [7]),
        ("open_quote.csv", [[48, 19], [12, 5], [12, 5]], [29, 60, 7]),
        ("mathqa_style.json", [[240, 8]], [30]),
        ("asdiv_style.xml", [[16, 5]], [21]),
    ],
)
def test_a_file_gives_all_its_problems(name, numbers, answers):
    problems = read_quietly(FILES / name)
    assert not any(problem.defect for problem in problems)
    assert [values(problem) for problem in problems] == numbers
    assert [problem.answer for problem in problems] == (answers or [None] * len(numbers))


def test_big5_and_named_parts_are_understood():
    assert read_problems(FILES / "big5.csv")[0].text.startswith("小明有12個蘋果")
    data = load_dataset(FILES / "splits.json")
    assert (len(data.train), len(data.test)) == (1, 1)


def test_dates_and_a_worksheets_other_lines_are_named():
    with pytest.warns(UserWarning, match="3 of 3 rows.*is a date"):
        read_problems(FILES / "date_cell.csv")
    with pytest.warns(UserWarning, match="no item of the numbered list"):
        problems = read_problems(FILES / "numbered_titles.txt")
    assert [values(problem) for problem in problems if not problem.defect] == [[48, 19], [12, 5]]


def test_a_problem_above_the_header_and_a_second_sheet_are_named(tmp_path, mile):
    (tmp_path / "late.csv").write_text(f"{TOM},29\nquestion,answer\n{TOM},29\n")
    with pytest.warns(UserWarning, match="line 1: it stands above the header"):
        assert len(read_problems(tmp_path / "late.csv")) == 2
    with pd.ExcelWriter(tmp_path / "two.xlsx") as workbook:
        for sheet in ("spring", "autumn"):
            pd.DataFrame({"question": [TOM]}).to_excel(workbook, sheet_name=sheet, index=False)
    assert "not autumn" in mile("data", "two.xlsx")[2]


def test_parquet_is_read_and_has_limits(tmp_path, monkeypatch):
    path = tmp_path / "train.parquet"
    pd.DataFrame({"question": [TOM] * 200, "answer": "48-19=<<48-19=29>>29\n#### 29", "grade": 2}).to_parquet(path)
    problem = read_problems(path)[0]
    assert (problem.formula.to_infix(), problem.answer, problem.columns) == ("48 - 19", 29, {"grade": "2"})
    monkeypatch.setattr(records, "_MOST_BYTES", 10_000)
    with pytest.raises(MileError, match="too large"):
        read_problems(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(MileError, match="Parquet"):
        read_problems(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE s [<!ENTITY n "48">]><s><p><question>Add &n; and 2.</question></p></s>', "entities"),
        ("<a>" * 500 + "</a>" * 500, "nested too deeply"),
        ("<s><p><question>Add 1 and 2.</p></s>", "line 1"),
        ("<s><p><name>Ada</name></p></s>", "--text-column"),
    ],
)
def test_bad_xml_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "set.xml").write_text(content)
    with pytest.raises(MileError, match=cause):
        read_problems(tmp_path / "set.xml")


def test_many_bad_rows_are_counted_by_kind(tmp_path, mile):
    rows = [f"Add {size} and 1.,,B{size}" for size in range(40)] + ["Add 2 and 1.,,"] * 30
    (tmp_path / "bad.csv").write_text("\n".join(["question,equation,answer", *rows]))
    _, printed, _ = mile("data", "bad.csv")
    assert len(printed.splitlines()) < 12
    assert "40 the answer … is not a number" in printed
    assert "30 it has no equation" in printed
