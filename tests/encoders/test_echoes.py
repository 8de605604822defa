"""The cue that marks the words which a problem's facts and its question share."""

from mile_nb.encoders.cues import echoes


def test_each_word_is_marked_by_its_place_and_its_echo():
    words = ("one", "plum", "figs", ".", "how", "plums", "if", "figs", "?")
    assert echoes(words) == [1, 2, 1, 0, 3, 4, 1, 1, 0]
