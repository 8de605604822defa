"""A result file whose lists were edited is used or refused in one line, and never ends in a traceback."""

import json
from contextlib import suppress

import pytest
from matplotlib import pyplot

from mile_nb import MileError, compare
from mile_nb.scoring.records import RESULTS, committed, run_table
from mile_nb.scoring.results import read_result
from mile_nb.viz.run_charts import errors_by_length, learning_curves, reliability_chart

NAME = "math23k-lstm-mile-best"
LISTS = ["curve", "test.right", "test.interval", "test.by_terms", "test.reliability", "probes.twins.right"]
EDITS = {
    "emptied": lambda entries: [],
    "shortened": lambda entries: entries[1:],
    "repeated": lambda entries: entries * 20,
    "nested": lambda entries: [entries],
    "null": lambda entries: None,
    "a null entry": lambda entries: [None, *entries[1:]],
    "an empty entry": lambda entries: [{}, *entries[1:]],
    "other entries": lambda entries: [f"x{place}" for place in range(len(entries))],
    "one entry": lambda entries: entries[:1] * len(entries),
}


def edited(folder, key, edit):
    record = committed(NAME)
    *parents, last = key.split(".")
    holder = record
    for parent in parents:
        holder = holder[parent]
    holder[last] = EDITS[edit](holder[last])
    path = folder / "result.json"
    path.write_text(json.dumps(record))
    return path


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_list_of_right_problems_is_refused(tmp_path, edit):
    with pytest.raises(MileError):
        compare(edited(tmp_path, "test.right", edit), RESULTS / f"{NAME}.json")


@pytest.mark.parametrize("key", LISTS)
def test_what_still_opens_can_be_shown(tmp_path, key):
    opened = []
    for edit in EDITS:
        with suppress(MileError):
            opened.append(read_result(edited(tmp_path, key, edit)))
    assert len(opened) <= 4
    for result in opened:
        run_table({"run": result})
        learning_curves({"run": result})
        errors_by_length(result)
        reliability_chart({"test": result["test"]})
        pyplot.close("all")
