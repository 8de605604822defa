"""A bad row loses only itself, and a bad file gets an error that names the cause."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mile_nb import MileError, read_problems
from mile_nb.readers.reading import read_quietly

TEXT = "Ada has 9 rolls, and sells 4. How many are left?"
GOOD_ROW = f'"{TEXT}",9-4,5'
ROWS_AND_CAUSES = [
    (f"{TEXT},9-4,5", "cells"),
    (f'"{TEXT}",9-,5', "missing operand"),
    (f'"{TEXT}",9-4,6', "disagrees"),
    (f'"{TEXT}",9-4,#DIV/0!', "not a number"),
    (",1,1", "no problem text"),
    (f'"{TEXT},9-4,5', "cells"),
    (GOOD_ROW, None),
    (GOOD_ROW.replace("Ada", "A\0a"), "bytes"),
    (GOOD_ROW, None),
]


def test_each_bad_row_has_its_place_and_reason(saved):
    lines = ["question,equation,answer", *(row for row, _ in ROWS_AND_CAUSES)]
    with pytest.warns(UserWarning, match="7 of 9 rows.*line 2: it has 4 cells"):
        problems = read_problems(saved("a.csv", "\n".join(lines)))
    assert [problem.place for problem in problems] == [f"line {line}" for line in range(2, 11)]
    for problem, (_, cause) in zip(problems, ROWS_AND_CAUSES, strict=True):
        if cause:
            assert cause in problem.defect
        else:
            assert not problem.defect


def test_broken_json_loses_one_entry(saved):
    good = json.dumps({"text": TEXT})
    problems = read_quietly(saved("a.jsonl", "\n".join([good, '{"text": "cut', "17", good])))
    assert [problem.place for problem in problems] == ["line 1", "line 2", "line 4"]
    assert [bool(problem.defect) for problem in problems] == [False, True, False]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no problem"),
        (b"PK\3\4 cut", "xlsx"),
        (bytes(range(256)), "not text"),
        (b"text,text\n1,2", "two columns"),
    ],
    ids=["empty", "damaged xlsx", "binary", "one column twice"],
)
def test_an_unreadable_file_is_refused_with_its_name_and_the_cause(saved, content, cause):
    with pytest.raises(MileError, match=rf"a\.csv.*{cause}"):
        read_problems(saved("a.csv", content))


PIECES = [*',;\t"\n{}[]: ', "text", "equation", "answer", "body", "9", "9-4", "½", "null", "\ufeff", "\0", "é", "题目"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(TEXTS.map(str.encode) | st.binary(max_size=30))
@settings(max_examples=300)
def test_any_file_gives_problems_or_our_error(tmp_path_factory, content):
    for suffix in ("csv", "json", "txt"):
        path = tmp_path_factory.getbasetemp() / f"fuzz.{suffix}"
        path.write_bytes(content)
        with suppress(MileError):
            for problem in read_quietly(path):
                assert problem.place
                assert problem.numbers or problem.defect
