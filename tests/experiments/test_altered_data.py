"""The altered and generated data sets ask what their experiments say they ask."""

import pytest
from helpers import tiny

from mile_nb import MileError, train
from mile_nb.datasets.alterations import SIZES, alter
from mile_nb.datasets.storybook.reuse import reuse_dataset, reuses


@pytest.mark.parametrize("size", ["number", "formula"])
def test_a_hard_split_tests_on_the_largest_problems_in_order(few, size):
    data = alter(few, f"{size}-0.3")
    test_sizes = [SIZES[size](problem) for problem in data.test]
    seen_sizes = [SIZES[size](problem) for problem in (*data.train, *data.valid)]
    assert len(test_sizes) == 36
    assert test_sizes == sorted(test_sizes)
    assert test_sizes[0] >= max(seen_sizes)
    assert len({problem.id for problem in (*data.train, *data.valid, *data.test)}) == 120


def test_a_teacher_from_another_split_is_refused(trained, few):
    with pytest.raises(MileError, match=r"seen the test problems of number-0\.2"):
        train(tiny(teacher=trained), data=alter(few, "number-0.2"), progress=False)


@pytest.mark.parametrize("times", [2, 3])
def test_stray_numbers_leave_the_formula_right(few, times):
    for clean, noisy in zip(few.test, alter(few, f"replace-{times}x").test, strict=True):
        numbers = len(clean.numbers)
        words = len(clean.pieces) - numbers
        assert len(noisy.numbers) == numbers + min(times * numbers, words // 2)
        assert len(noisy.pieces) == len(clean.pieces)
        assert noisy.formula.to_infix() == clean.formula.to_infix()
        written = [int(noisy.text[number.start : number.end]) for number in noisy.numbers]
        assert written == list(noisy.formula.numbers)


def test_a_removed_question_keeps_its_numbers(few):
    for whole, cut in zip(few.test, alter(few, "no-question").test, strict=True):
        assert "?" not in cut.text
        assert cut.text.startswith(whole.text.split(".")[0])
        assert cut.formula == whole.formula


def test_enriching_leaves_the_test_part_alone(few):
    data = alter(few, "enriched")
    real = [*few.train, *few.valid]
    assert data.train[: 6 * len(real)] == 6 * real and len(data.train) > 8 * len(real)
    assert data.valid == []
    assert data.test == few.test
    assert not set(data.train) & set(few.test)


def test_stories_join_the_training_part_alone(few):
    data = alter(few, "stories")
    assert (data.valid, data.test) == (few.valid, few.test)
    assert len(set(data.train) - set(few.train)) > len(few.train)
    assert not data.skipped()


@pytest.mark.parametrize("name", ["borrowed", "own-things", "questions", "distractors"])
def test_distractors_change_the_training_part_alone(few, name):
    data = alter(few, name)
    assert (data.valid, data.test) == (few.valid, few.test) and not data.skipped()
    assert (len(data.train) > len(few.train)) == (name in ("questions", "distractors"))
    assert any(problem.id.endswith("distracted") for problem in data.train) == (name != "questions")


def test_the_reuse_set_has_problems_with_and_without_reuse():
    data = reuse_dataset(100, 10, 10)
    assert not data.skipped()
    assert {min(reuses(problem), 2) for problem in data.train} == {0, 1, 2}
