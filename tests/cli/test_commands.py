"""Each command does its job."""

import json
from dataclasses import replace

from helpers import tiny

from mile_nb import Solver, train
from mile_nb.bench.benchmark import describe
from mile_nb.course.examples import BAKER

BOOKS = "学校买来120本书，平均分给5个班，每班分到多少本？"


def test_solve_prints_the_answer_or_its_json(mile, trained):
    assert mile("solve", BOOKS)[1].splitlines()[0] == "120 / 5 = 24"
    record = json.loads(mile("solve", BAKER.text, "--model", trained, "--json")[1])
    assert (record["answer"], record["numbers"]) == (27, [6, 12, 45]) and 0 < record["confidence"] <= 1
    status, out, _ = mile("solve", "没有数字", "--json")
    assert status == 2 and json.loads(out)["answer"] is None and "no number" in json.loads(out)["error"]


def test_data_counts_the_problems(mile):
    assert "(synthetic): 4800 problems, 4800 usable" in mile("data", "starter")[1]


def test_data_accounts_for_all_of_math23k(mile, public_data):
    record = json.loads(mile("data", "math23k", "--json")[1])
    assert record["problems"] == 23162 == record["usable"] + len(record["skipped"])
    assert all(entry["id"] and entry["reason"] for entry in record["skipped"])


def test_a_trained_model_can_teach_and_its_student_be_scored(mile):
    small = ["--preset", "quick", "--epochs", 1, "--set", "limit=64", "--set", "beam=1"]
    status, out, progress = mile("train", "--data", "starter", "--encoder", "gru", "--decoder", "tree", *small)
    teacher = out.split()[-1]
    assert status == 0 and "test accuracy" in out and "training" in progress
    assert mile("train", "--teacher", teacher, "--decoders", 2, "--out", "student", *small)[0] == 0
    config = Solver.load("student").config
    assert (config.data, config.encoder, config.decoder, config.decoders) == ("starter", "gru", "tree", 2)
    record = json.loads(mile("evaluate", "student", "--data", "starter", "--split", "valid", "--json")[1])
    assert record["total"] == 300 and record["interval"][0] <= record["answer_accuracy"] <= record["interval"][1]


def test_a_model_is_scored_on_its_own_fold_however_the_data_was_altered(mile, public_data):
    train(replace(tiny(limit=32, beam=1), data="mawps+enriched", fold=3), "model", progress=False)
    flags = [], ["--fold", 3], ["--fold", 0]
    unnamed, own, first = [mile("evaluate", "model", "--data", "mawps", "--json", *fold)[1] for fold in flags]
    assert unnamed == own != first


def test_bench_measures_every_model(mile):
    record = json.loads(mile("bench", "--data", "starter", "--preset", "quick", "--json")[1])
    assert len(record["models"]) == 5 and [row["problems"] for row in record["growth"]] == [64, 640]
    assert all(row[key] > 0 for row in record["models"].values() for key in row if key != "terms_found")
    assert "GTS, quick size" in describe(record)
