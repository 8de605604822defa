import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from random import Random

import pytest

from mile_nb import MileError, load_dataset
from mile_nb.data.splits import split_fold
from mile_nb.datasets import downloads
from mile_nb.datasets.synthetic.starter import _sentences, wordings
from mile_nb.datasets.synthetic.stories import STORIES
from mile_nb.formulas.formula import Ref
from mile_nb.readers.labels import point_at_percents
from mile_nb.student.significance import used_numbers


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves one data file from this machine, in place of the real sources."""
    (tmp_path / "served.json").write_text("[1]")
    httpd = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
    source = (f"http://127.0.0.1:{httpd.server_port}/served.json", hashlib.sha256(b"[1]").hexdigest())
    monkeypatch.setattr(downloads, "SOURCES", dict.fromkeys([*downloads.SOURCES, "toy/a.json"], source))
    monkeypatch.delenv("MILE_DATA", raising=False)
    monkeypatch.setenv("MILE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield httpd
    httpd.shutdown()
    httpd.server_close()


def test_a_download_is_kept(server, tmp_path):
    (path,) = downloads.fetch("toy/a.json")
    (tmp_path / "served.json").unlink()
    assert downloads.fetch("toy/a.json") == [path] and path.read_text() == "[1]"


def test_a_bad_download_is_refused_and_not_kept(server, tmp_path):
    (tmp_path / "served.json").write_text("[2]")
    with pytest.raises(MileError, match="wrong checksum"):
        downloads.fetch("toy/a.json")
    assert not list((tmp_path / "cache").rglob("*.json"))


def test_without_the_files_the_error_says_which_to_put_where(server, tmp_path):
    (tmp_path / "served.json").unlink()
    with pytest.raises(MileError, match="MILE_DATA") as caught:
        load_dataset("math23k")
    for name in ("Math_23K.json", "valid23k_processed.json", "test23k_processed.json"):
        assert str(tmp_path / "cache" / "data" / "math23k" / name) in str(caught.value)


def test_a_given_folder_is_checked_and_never_changed(server, tmp_path, monkeypatch):
    monkeypatch.setenv("MILE_DATA", str(tmp_path))
    with pytest.raises(MileError, match="MILE_DATA has no toy"):
        downloads.fetch("toy/a.json")
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/a.json").write_text("mine")
    with pytest.raises(MileError, match="wrong checksum"):
        downloads.fetch("toy/a.json")
    assert (tmp_path / "toy/a.json").read_text() == "mine"


@pytest.mark.parametrize("name", ["starter", "starter-zh"])
def test_the_starter_sets(name):
    data = load_dataset(name)
    assert data.synthetic and not data.skipped()
    formulas = [problem.formula for problem in data.train]
    assert {len(formula.terms) for formula in formulas} == {1, 2, 3, 4, 5}
    assert any(not all(used_numbers(formula)) for formula in formulas)
    references = [[o for term in formula.terms for o in term.operands if isinstance(o, Ref)] for formula in formulas]
    assert any(len(set(used)) < len(used) for used in references)

    def masked(problems):
        return {tuple(token.text for token in problem.pieces) for problem in problems}

    assert not masked(data.test) & masked([*data.train, *data.valid])


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_test_problem_has_a_wording_that_no_training_problem_has(language):
    rng = Random(0)
    seen = {line for story in STORIES for _ in range(99) for line in _sentences(story, language, "train", rng)}
    for story in STORIES:
        assert all(len(ways) == 4 and ways[-1] not in seen for ways in wordings(story, language))
        assert all(set(_sentences(story, language, "test", rng)) - seen for _ in range(20))


def test_folds_test_every_problem_once(starter):
    problems, tested = starter.train[:103], []
    for fold in range(5):
        parts = split_fold(problems, fold)
        assert all(parts) and sorted(p.id for part in parts for p in part) == sorted(p.id for p in problems)
        tested += parts[2]
    assert tested == problems
    with pytest.raises(MileError, match="no fold 5"):
        split_fold(problems, 5)


@pytest.mark.parametrize(
    ("equation", "rewritten"),
    [
        ("x=80*8.0*0.01", "x=80*8.0%"),
        ("x=80/(1-0.01*8)", "x=80/(1-8%)"),
        ("x=(100-8)*80", "x=(100-(8%*100))*80"),
        ("x=80*0.01*18", "x=80*0.01*18"),
    ],
)
def test_mawps_percentages_point_at_the_text(equation, rewritten):
    assert point_at_percents("8 % off 80 rolls", equation) == rewritten


def test_math23k_is_accounted_for(math23k):
    assert [len(part) for part in (math23k.train, math23k.valid, math23k.test)] == [21162, 1000, 1000]
    reasons = {entry["id"]: entry["reason"] for entry in math23k.skipped()}
    assert len(math23k.usable()) > 21100 and {"8883", "10431", "17520"} <= set(reasons)
    assert {id for id, reason in reasons.items() if "disagrees" in reason} == {"4303", "9718", "9761", "12495", "22085"}
    assert all(problem.answer is not None and problem.numbers for problem in math23k.test)


def test_public_folds(public_data):
    fold = load_dataset("math23k", fold=4)
    assert (len(fold.train), len(fold.valid), len(fold.test)) == (17529, 1000, 4633)
    folds = [load_dataset("mawps", fold) for fold in range(5)]
    assert len({problem.id for fold in folds for problem in fold.test}) == 2373
    assert all(len(fold.usable()) > 0.95 * len(fold.train) for fold in folds)


def test_mawps_keeps_the_constants_that_stored_models_have(public_data):
    plain, enriched = [list(map(str, load_dataset(name, 1).constants[4:])) for name in ("mawps", "mawps+enriched")]
    assert (plain, enriched) == (["1/100", "1/2", "3", "4", "5", "7", "12"], ["1/100", "3", "4", "12"])
