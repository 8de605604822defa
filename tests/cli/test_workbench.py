"""`mile compare`, `mile evaluate --out` and `--plugin`."""

import csv
import json
from pathlib import Path

from mile_nb.model.building import DECODERS
from mile_nb.model.storage import weights_checksum

TINY = ["--data", "starter", "--preset", "quick", "--epochs", "1", "--set", "limit=64", "--set", "beam=1"]
PLUGIN = """
from pathlib import Path
from mile_nb import register_decoder
from mile_nb.model.building import DECODERS

Path("it_ran").touch()
register_decoder("mine", DECODERS["tree"])
"""


def test_compare_takes_stored_results_or_scores_both_on_a_file(mile, trained):
    _, printed, _ = mile("train", *TINY, "--seeds", "2", "--out", "weak")
    assert "mean test accuracy of 2 runs" in printed
    status, printed, _ = mile("compare", trained, "weak", "--json")
    found = json.loads(printed)
    assert status == 0
    assert found["interval"][0] < found["difference"] < found["interval"][1]
    assert round(found["difference"], 6) == round(100 * (found["accuracies"][0] - found["accuracies"][1]), 6)

    Path("mine.csv").write_text("question,answer\nAda has 9 plums and eats 2. How many are left?,7\n")
    status, printed, _ = mile("compare", "en", "weak", "--data", "mine.csv")
    assert status == 0
    assert printed.endswith("too close to tell\n")
    status, _, said = mile("compare", "zh", trained)
    assert (status, "different problems" in said) == (2, True)


def test_evaluate_writes_a_row_for_each_problem_as_text_and_replaces_nothing(mile):
    Path("mine.csv").write_text(
        "question,answer,=topic\nAda has 9 plums and eats 2. How many are left?,7,=1+1\nNo digits?,3,\n"
    )
    status, printed, _ = mile("evaluate", "en", "--data", "mine.csv", "--out", "rows.csv")
    assert status == 0
    assert "not available" in printed
    first, second = csv.DictReader(Path("rows.csv").read_text("utf-8-sig").splitlines())
    assert (first["formula"], first["correct"], first["'=topic"]) == ("9 - 2", "True", "'=1+1")
    assert (second["answer"], second["correct"]) == ("", "False")
    status, _, said = mile("evaluate", "en", "--data", "mine.csv", "--out", "rows.csv")
    assert (status, "exists" in said) == (2, True)


def test_a_plugin_reaches_the_workers_and_a_model_names_it_without_running_it(mile):
    Path("parts.py").write_text(PLUGIN)
    words = ["--decoder", "mine", "--plugin", "parts.py", "--seeds", "2", "--jobs", "2", "--out", "runs"]
    assert mile("train", *TINY, *words)[0] == 0
    del DECODERS["mine"]
    Path("it_ran").unlink()
    solving = ["solve", "Add 3 and 4.", "--model", next(Path("runs").glob("*seed0"))]
    status, _, said = mile(*solving)
    assert (status, "--plugin parts.py" in said) == (2, True)
    assert not Path("it_ran").exists()
    assert mile(*solving, "--plugin", "parts.py")[0] == 0


def test_a_missing_or_broken_plugin_is_one_line(mile):
    Path("broken.py").write_text("import os\nos.nothing\n")
    for file, cause in [("broken.py", "line 2"), ("absent.py", "no plugin")]:
        status, _, said = mile("solve", "Add 3 and 4.", "--plugin", file)
        assert (status, cause in said, len(said.splitlines())) == (2, True, 1)


def test_a_students_result_names_its_teachers_weights(mile, trained):
    assert mile("train", *TINY, "--teacher", trained, "--out", "student")[0] == 0
    student = json.loads(Path("student/result.json").read_text("utf-8"))
    teacher = json.loads((trained / "result.json").read_text("utf-8"))
    assert student["teacher_checksum"] == teacher["weights_checksum"] == weights_checksum(trained)
    assert student["weights_checksum"] != teacher["weights_checksum"]
