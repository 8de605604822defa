"""Solving, training, fine-tuning and scoring from a user's file."""

import csv
import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
import torch
from helpers import DECODERS, INPUTS, tiny

from mile_nb import Problem, Solver, answer_files, train
from mile_nb.course.examples import BAKER, gold_of
from mile_nb.data.batches import collate, prepare
from mile_nb.training.fine_tuning import extend

CLASS = INPUTS / "class_excel.csv"
TEXTS = ["=1+1 Ada has 9 rolls and sells 4.", "no digits", "面包房做了48个面包，卖出19个，还剩多少个？", BAKER.text]


def test_answers_keep_their_order_and_text_stays_text(mile, monkeypatch):
    monkeypatch.setattr(answer_files, "_CHUNK", 3)
    Path("in.txt").write_text("\n".join(TEXTS), "utf-8")
    status, out, errors = mile("solve", "--file", "in.txt", "--json")
    records = [json.loads(line) for line in out.splitlines()]
    assert status == 0 and [record["text"] for record in records] == TEXTS and "skipped line 2" in errors
    assert [record["answer"] for record in records[1:]] == [None, 29, 27]
    assert mile("solve", "--file", "in.txt", "--out", "out.jsonl")[1] == "" and Path("out.jsonl").read_text() == out
    mile("solve", "--file", "in.txt", "--out", "out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["text"] for row in rows] == ["'" + TEXTS[0], *TEXTS[1:]] and rows[2]["answer"] == "29"
    assert mile("solve", "--file", "in.txt", "--out", "out.csv")[0] == 2


def test_five_problems_train_and_their_constant_is_added(mile):
    record = json.loads(mile("data", CLASS, "--json")[1])
    assert (record["problems"], record["usable"], record["skipped"]) == (5, 5, [])
    status, _, said = mile("train", "--data", CLASS, "--preset", "quick", "--out", "own")
    assert status == 0 and "added as constants" in said and 60 in Solver.load("own").network.decoder.actions.constants
    _, out, said = mile("evaluate", "own", "--data", CLASS, "--json")
    assert json.loads(out)["total"] == 5 and "trained on this file" in said


def test_a_shipped_model_learns_a_file(mile):
    assert mile("train", "--data", CLASS, "--from", "en", "--out", "tuned")[0] == 0
    tuned, shipped = Solver.load("tuned"), Solver.load("en")
    assert "zoë" in tuned.vocabulary.ids and "zoë" not in shipped.vocabulary.ids and tuned.calibration is None
    assert tuned.solve("A train runs for 7 hours. How many minutes is that?").answer == 420
    assert tuned.solve(BAKER.text).answer == 27


@pytest.mark.parametrize("decoder", DECODERS)
def test_new_words_and_constants_leave_the_old_preferences_alone(decoder, few):
    parent = train(tiny(decoder=decoder, cues=("echo",)), data=few, progress=False)
    novel = Problem.from_text("Quokkas nap for 3 hours.", "3*60")
    child = extend(parent, replace(parent.config, min_count=1), [novel], [Fraction(60)])

    def number_odds(solver):
        network, first = solver.network.eval(), solver.network.decoder.actions.first_number
        batch = collate([prepare(novel, solver.vocabulary)])
        log_probs = network.decoder(
            network.encoder(batch), gold_of(network.decoder, [Problem.from_text(novel.text, "3*2")])
        )
        return log_probs[0, 1, first] - log_probs[0, 1, solver.network.decoder.actions.first_operand]

    assert "quokkas" in child.vocabulary.ids
    torch.testing.assert_close(number_odds(child), number_odds(parent))


def test_a_file_without_equations_is_refused_with_the_cause(mile):
    Path("in.txt").write_text(BAKER.text)
    status, _, said = mile("train", "--data", "in.txt", "--out", "run")
    assert status == 2 and "no equation" in said
    assert mile("train", "--data", CLASS, "--preset", "quick", "--out", "run")[0] == 0
