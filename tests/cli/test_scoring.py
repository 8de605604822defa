"""Which problems `mile evaluate` and `mile compare` score, and what they say of them."""

import json
import shutil
from itertools import product
from pathlib import Path

import pytest

from mile_nb import Config, Problem, Solver, evaluate, read_problems, train
from mile_nb.scoring.records import RESULTS

NOUNS = ["plums", "cups", "hats", "pens", "eggs", "keys", "maps", "nuts", "toys", "jars"]
VERBS = ["buys", "finds", "gets", "wins", "makes", "picks"]


def write_problems(path, question="How many are there now?"):
    rows = [f"Ada has 9 {noun} and {verb} 4 more. {question},9+4" for noun, verb in product(NOUNS, VERBS)]
    Path(path).write_text("\n".join(["text,equation", *rows]))


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """A folder with `mine.csv`, and with `model`, which is `en` fine-tuned on that file under its relative path."""
    folder = tmp_path_factory.mktemp("tuned")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        write_problems("mine.csv")
        train(Config("mine.csv", preset="quick", start_from="en", epochs=1), "model", progress=False)
    return folder


def test_the_training_file_is_known_by_its_problems_and_not_by_its_path(mile, tuned):
    shutil.copy(tuned / "mine.csv", "renamed.csv")
    _, printed, said = mile("evaluate", tuned / "model", "--data", "renamed.csv", "--json")
    assert (json.loads(printed)["total"], "trained on this file" in said) == (6, True)

    write_problems("mine.csv", question="What does she own?")
    _, printed, said = mile("evaluate", tuned / "model", "--data", "mine.csv", "--json")
    assert (json.loads(printed)["total"], "trained on this file" in said) == (60, False)


@pytest.mark.parametrize("with_data", [False, True])
def test_a_fine_tuned_model_is_compared_with_its_parent_on_what_was_held_out(mile, tuned, with_data):
    flags = ["--data", tuned / "mine.csv"] if with_data else []
    stored = json.loads((tuned / "model/result.json").read_text("utf-8"))["test"]
    status, printed, said = mile("compare", "en", tuned / "model", "--json", *flags)
    assert status == 0, said
    assert json.loads(printed)["accuracies"][1] == stored["answer_accuracy"]


def test_seeds_that_were_fine_tuned_are_compared_with_a_parent_in_a_folder(mile, tuned):
    write_problems("more.csv", question="What does she own?")
    assert (
        mile("train", "--from", tuned / "model", "--data", "more.csv", "--epochs", 1, "--seeds", 2, "--out", "again")[0]
        == 0
    )
    Path("more.csv").unlink()
    status, printed, said = mile("compare", tuned / "model", "again", "en")
    assert (status, len(printed.splitlines())) == (0, 4), said
    assert "test problems of again" in said
    assert "has trained on" not in said


def test_more_than_two_sides_are_each_set_against_the_first(mile):
    sides = [RESULTS / f"math23k-lstm-{decoder}.json" for decoder in ("lstm", "mile", "lstm")]
    status, printed, _ = mile("compare", *sides)
    assert (status, len(printed.splitlines())) == (0, 4)
    found = json.loads(mile("compare", *sides, "--json")[1])
    assert [row["verdict"] for row in found["comparisons"]] == ["better", "too close to tell"]
    assert found["comparisons"][0]["difference"] == pytest.approx(5.6)
    assert len(found["accuracies"]) == 3


def test_problems_in_another_language_are_counted_and_named(mile):
    rows = ["Ada has 9 plums and eats 2. How many are left?,7", "小明有9个苹果，吃了2个，还剩几个？,7", "9 - 2,7"]
    Path("mixed.csv").write_text("\n".join(["text,answer", *rows]), "utf-8")
    remark = "1 of these 3 problems are in Chinese"
    _, printed, said = mile("evaluate", "en", "--data", "mixed.csv")
    assert (printed + said).count(remark) == 1
    _, printed, said = mile("evaluate", "en", "--data", "mixed.csv", "--json")
    assert (json.loads(printed)["other_language"], remark in said) == (1, True)
    with pytest.warns(UserWarning, match="1 of these 3 problems are in English"):
        assert "reads Chinese" in str(evaluate(Solver.load("zh"), read_problems("mixed.csv")))


def test_letters_that_name_unknowns_are_no_other_language():
    assert evaluate(Solver.load("zh"), [Problem.from_text("A+B=9，B=2，A=．", answer=7)]).other_language == 0
