"""Models go to the Hub and come back. Every request goes to a stand-in on this machine."""

from threading import Thread

import pytest
from helpers import INPUTS
from huggingface_hub import close_session, constants
from stand_in_hub import TOKEN, Repository, StandInHub

from mile_nb import MileError, Solver, compare, ensemble, solve
from mile_nb.course.examples import BAKER
from mile_nb.scoring.results import read_run

RUN = INPUTS / "format4/finished"


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    server = StandInHub()
    Thread(target=server.serve_forever, args=[0.01]).start()
    settings = {  # the client reads HF_ENDPOINT and HF_HOME into these when it is imported
        "ENDPOINT": server.address,
        "HUGGINGFACE_CO_URL_TEMPLATE": server.address + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HOME": str(tmp_path / "hf"),
        "HF_HUB_CACHE": str(tmp_path / "hf/hub"),
        "HF_TOKEN_PATH": str(tmp_path / "hf/token"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_TELEMETRY": True,
        "HF_HUB_DISABLE_XET": True,
    }
    for name, value in settings.items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    close_session()
    yield server
    close_session()
    server.shutdown()
    server.server_close()


def test_a_model_goes_to_a_private_repository_with_its_card_and_comes_back(hub):
    solver = Solver.load("en")
    solver.save("hf://ada/sums", half=True)
    repository = hub.repositories["ada/sums"]
    assert repository.private
    assert set(repository.files) == {".gitattributes", "README.md", "model.json", "result.json", "weights.safetensors"}
    card = repository.files["README.md"].decode()
    assert f"{read_run(solver._home / 'result.json')['test']['answer_accuracy']:.1%} right answers" in card
    assert "Solver.load('hf://ada/sums')" in card
    expected = solver.solve(BAKER.text).to_dict()
    assert solve(BAKER.text, model="hf://ada/sums").to_dict() == expected
    assert solve(BAKER.text, model=f"hf://ada/sums@{repository.commit}").to_dict() == expected
    assert compare("hf://ada/sums", "en").difference == 0
    hub.failure = "hang up"
    assert solve(BAKER.text, model="hf://ada/sums").to_dict() == expected


def test_an_ensemble_goes_into_an_empty_private_repository(hub, mile):
    hub.repositories["ada/vote"] = Repository(private=True)
    ensemble([RUN, RUN]).save("hf://ada/vote")
    assert mile("solve", BAKER.text, "--model", "hf://ada/vote")[0] == 0
    assert len(Solver.load("hf://ada/vote").members) == 2
    assert mile("solve", BAKER.text, "--model", "hf://ada/vote")[::2] == (0, ""), "a cached model loads in silence"


@pytest.mark.parametrize(
    ("repository", "cause"),
    [(Repository(private=False), "is public"), (Repository(True, {"README.md": b"my notes"}), "not empty")],
)
def test_nothing_is_overwritten_or_made_public(hub, repository, cause):
    hub.repositories["ada/sums"] = repository
    before = repository.commit
    with pytest.raises(MileError, match=cause):
        Solver.load(RUN).save("hf://ada/sums")
    assert repository.commit == before


@pytest.mark.parametrize(
    ("failure", "cure"),
    [(429, "rate limit.*wait"), (403, "permissions"), (503, "503.*later"), ("hang up", "check the network")],
)
def test_a_failure_names_its_cause_and_cure(hub, failure, cure):
    hub.failure = failure
    with pytest.raises(MileError, match=cure):
        Solver.load("hf://ada/sums")
    with pytest.raises(MileError, match=cure):
        Solver.load(RUN).save("hf://ada/sums")


def test_a_token_that_is_missing_or_wrong_is_named(hub, monkeypatch):
    hub.repositories["ada/secret"] = Repository(private=True)
    for token in ("", "hf_wrong"):
        monkeypatch.setenv("HF_TOKEN", token)
        with pytest.raises(MileError, match="hf auth login"):
            Solver.load(RUN).save("hf://ada/sums")
        with pytest.raises(MileError, match="hf auth login"):
            Solver.load("hf://ada/secret")
    assert list(hub.repositories) == ["ada/secret"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("hf://ada/absent", "no such repository"),
        ("hf://ada/other@v2", "or revision"),
        ("hf://ada/other", "has no model.json"),
        ("hf://ada", "write hf://owner/name"),
        ("hf://ada/a--b", "cannot load"),
    ],
)
def test_a_name_without_a_model_is_refused(hub, name, cause):
    hub.repositories["ada/other"] = Repository(private=False, files={"pytorch_model.bin": b"large"})
    with pytest.raises(MileError, match=cause):
        Solver.load(name)
