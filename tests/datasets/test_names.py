"""A data name is parsed once, into a data set or file and its alteration."""

import subprocess
import sys

import pytest

from mile_nb.datasets.names import ALTERATIONS, DataName


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_an_altered_name_is_parsed_and_written_back(alteration):
    name = DataName.parse(f"mawps-cv+{alteration}")
    assert name == DataName("mawps-cv", alteration)
    assert name.is_named
    assert str(name) == f"mawps-cv+{alteration}"


@pytest.mark.parametrize("text", ["a+b.csv", "math23k+", "math23k+mine.csv", "c++/number-0.2", "+", ""])
def test_any_other_text_stays_whole(text):
    name = DataName.parse(text)
    assert name == DataName(text)
    assert not name.is_named
    assert str(name) == text


@pytest.mark.parametrize(
    ("text", "size"),
    [("math23k+number-0.2", "number"), ("math23k+formula-0.4", "formula"), ("mawps+replace-2x", ""), ("mawps", "")],
)
def test_only_the_harder_splits_change_the_split(text, size):
    name = DataName.parse(text)
    assert name.hardest_by == size
    assert name.changes_split == bool(size)


def test_parsing_a_name_imports_neither_torch_nor_the_generators():
    code = "import sys, mile_nb.datasets.names; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "torch" not in loaded
    assert "mile_nb.datasets.storybook" not in loaded
