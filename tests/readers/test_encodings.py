"""Text is read rightly in each usual encoding, however short, and any other can be named."""

import pytest
from helpers import INPUTS

from mile_nb import MileError, read_problems
from mile_nb.readers.decoding import decode
from mile_nb.readers.reading import read_quietly

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
WESTERN = [
    "What is 2×3?",
    "£3 × 4",
    "It is 5°C and falls by 3°C.",
    "Élève: 12 pommes à 3€",
    "Ada’s tin has 9 rolls and she sells 4 of them. How many are left in the tin?\n" * 60,
]
CHINESE = ["面包 12", "3×4等于几？", "12的一半是多少", "计算：24+63+52+17+49=", "有3㎏糖，每袋1㎏，装几袋？"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("text", WESTERN, ids=range(len(WESTERN)))
def test_western_text_needs_no_option(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", [*UNICODE, "gbk"])
@pytest.mark.parametrize("text", CHINESE, ids=range(len(CHINESE)))
def test_chinese_text_needs_no_option(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Halve 8.", "A pen costs £3. What do 4 cost?", *CHINESE], ids=range(2 + len(CHINESE)))
def test_utf16_needs_no_byte_order_mark(text, encoding):
    text = f"question\n{text}"
    assert decode(text.encode(encoding)) == text


def test_a_chinese_spreadsheets_file_is_read():
    problems = read_problems(INPUTS / "class_gbk.csv")
    assert [(problem.text[:3], problem.answer) for problem in problems] == [("面包房", 29), ("每层书", 84)]


def test_a_broken_byte_in_utf8_loses_only_its_row(saved):
    line = "面包房做了48个面包，卖出19个，还剩多少个？\n".encode()
    with pytest.warns(UserWarning, match="line 2"):
        problems = read_problems(saved("a.txt", line + b"\xe9" + line + line))
    assert [bool(problem.defect) for problem in problems] == [False, True, False]


def test_a_file_that_was_cut_within_a_character_loses_only_its_last_row(saved):
    text = "面包房做了48个面包，卖出19个，还剩多少个？"
    cut_short = saved("a.txt", f"{text}\n{text}".encode("gbk")[:-1])
    with pytest.warns(UserWarning, match="line 2"):
        assert read_problems(cut_short)[0].text == text


def test_any_other_encoding_can_be_named(saved):
    text = "りんごが12個あります。5個食べました。残りは何個？"
    (problem,) = read_problems(saved("a.txt", text.encode("shift_jis")), encoding="shift_jis")
    assert problem.text == text


def test_an_unknown_encoding_is_refused_by_name(saved):
    with pytest.raises(MileError, match="klingon"):
        read_problems(saved("a.txt", "Halve 8."), encoding="klingon")


def test_big5_needs_no_option():
    text = "媽媽買了12顆糖，吃了5顆，還剩幾顆？"
    assert decode(text.encode("big5")) == text


@pytest.mark.parametrize(
    "content",
    [
        "2×3".encode("cp1252"),
        "3×4等于几？".encode("utf-16-le"),
        "3×4等于几？".encode("utf-16-be"),
        "Zoë has 3 × 4 cups.".encode() + b" \xe9",
        "What is 3 × 4?".encode().decode("cp1252").encode(),
        "小明有12个苹果，又买了5个。".encode("gbk") + b"\xff",
        "У Маши 5 яблок и 3 груши.".encode("cp1251"),
        "りんごが12個あります。5個食べました。".encode("shift_jis"),
    ],
    ids=range(8),
)
def test_bytes_that_cannot_be_told_are_named_and_not_misread(saved, content):
    try:
        (problem,) = read_quietly(saved("a.txt", content))
        message = problem.defect
    except MileError as error:
        message = str(error)
    assert "encoding" in message
