"""A Chinese text's signs and times of day are read rightly, or doubted."""

import pytest

from mile_nb.data.numbers import find_numbers
from mile_nb.data.unread import reading_doubts


def test_a_minus_before_degrees_is_a_sign():
    text = "冷藏室4℃，冷冻室-18℃，相差多少？"
    numbers = find_numbers(text)
    assert [number.value for number in numbers] == [4, -18]
    assert not reading_doubts(text, numbers, constants=[])


@pytest.mark.parametrize(
    ("text", "piece"),
    [
        ("账户余额-30元，又存入50元，现在有多少元？", "-30"),
        ("他四点一刻出发，走了2小时，几点到？", "四点一刻"),
        ("电影7点20分开始，放映90分钟，几点结束？", "7点20分"),
    ],
)
def test_an_unclear_sign_or_time_is_doubted(text, piece):
    assert any(piece in doubt for doubt in reading_doubts(text, find_numbers(text), constants=[]))
