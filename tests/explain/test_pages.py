"""The HTML of a solution and of its stepper."""

import re

import pytest
from browser import Html

from mile_nb import solve
from mile_nb.course.examples import BAKER
from mile_nb.solution import remarks


def pages(text):
    solution = solve(text)
    return [Html(solution._repr_html_()), Html(solution.explain()._repr_html_())]


def test_markup_in_a_problem_stays_text():
    for page in pages("<marquee>Ada</marquee> has 9 rolls and sells 4."):
        assert "marquee" not in page.tags
        assert "<marquee>Ada</marquee>" in page.text


def test_no_run_of_text_holds_a_pair_of_dollar_signs():
    for page in pages("Ada has $5 and $3. How much has she?"):
        assert "$5" in page.text
        assert max(run.count("$") for run in page.runs) == 1


def test_chinese_stays_text_and_is_not_drawn():
    for page in pages("有48个面包，卖出19个，还剩多少个？"):
        assert "个面包，卖出" in page.text


def test_pictures_are_images_that_an_untrusted_notebook_keeps():
    for page in pages(BAKER.text):
        assert "img" in page.tags
        assert "svg" not in page.tags


def test_the_printed_probabilities_are_those_of_the_steppers_last_frame():
    solution = solve(BAKER.text)
    printed = re.findall(r"probability,? ([\d.]+%)", "\n".join(remarks(solution)))
    last_frame = Html(solution.explain()._repr_html_().rpartition("<details>")[2])
    assert len(printed) >= 2
    assert float(printed[0].removesuffix("%")) == pytest.approx(100 * solution.probability, abs=0.06)
    assert set(printed) <= set(last_frame.runs)
    assert "confidence" in last_frame.text


def test_a_stepper_is_small_enough_for_a_lesson_to_show_several():
    assert len(solve(BAKER.text).explain()._repr_html_()) < 60_000


@pytest.mark.parametrize(("model", "verified"), [("en", True), ("en-1", False)])
def test_the_last_frame_shows_the_verifiers_part_if_there_is_one(model, verified):
    last_frame = Html(solve(BAKER.text, model=model).explain()._repr_html_().rpartition("<details>")[2])
    assert ("after the verifier" in last_frame.text) == verified
