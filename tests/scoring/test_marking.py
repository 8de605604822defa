"""A user's answer key is read as a teacher would read it, and the public sets keep the field's rule."""

import json
from fractions import Fraction

import pytest
from helpers import INPUTS

from mile_nb import Problem
from mile_nb.scoring.marking import is_right

GIVEN = [tuple(json.loads(line).values()) for line in (INPUTS / "marking.jsonl").read_text().splitlines()]
MORE = [
    ("10/3", "3.3", True),
    ("-10/3", "-3.33", True),
    ("10/3", "-3.33", False),
    ("25/8", "3.13", True),
    ("91/30", "3.0", False),
    ("2.47", "2.5", False),
    ("38/15", "2.50", False),
    ("0.047", "0.05", False),
    ("1/300", "0.00", False),
    ("0.00005", "0", False),
    ("0.00012", "0.00006", False),
    ("0.00006", "0.00006", True),
    ("3/10", "0.30000000000000004", True),
    ("1/3", "0.3333333333333333", True),
    ("2/3", "0.6666", True),
    ("2/3", "66.7%", True),
    ("1/3", "33%", True),
    ("25.4", "25%", False),
    ("2500", "25%", False),
    ("1/4", "25", False),
    ("3.33", "10/3", True),
    ("3.34", "10/3", False),
    ("3.3", "10/3", False),
    ("0.2533", "1/4", False),
    ("1000001", "1000000", False),
]


@pytest.mark.parametrize(("given", "key", "right"), GIVEN + MORE)
def test_an_answer_is_marked_against_its_key(given, key, right):
    answer = Fraction(key.removesuffix("%")) / (100 if key.endswith("%") else 1)
    assert is_right(Problem("1", "How much is 7?", answer=answer, key=key), Fraction(given)) is right


def test_without_a_key_an_answer_is_right_within_a_ten_thousandth():
    assert not is_right(Problem("1", "", answer=Fraction("3.33")), Fraction(10, 3))
    assert is_right(Problem("1", "", answer=Fraction("0.00006")), Fraction(0))
    assert not is_right(Problem("1", ""), Fraction(0))
