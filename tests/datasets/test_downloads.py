"""A data file is fetched once and checked, and an error says how to supply it by hand."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from mile_nb import MileError, load_dataset
from mile_nb.datasets import downloads


class Handler(SimpleHTTPRequestHandler):
    def do_CONNECT(self):  # as a proxy that wants a password
        self.send_error(407)

    def do_GET(self):
        if self.path.endswith("?busy"):
            self.send_error(429)
        else:
            super().do_GET()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The one data file that this machine serves, in place of the real sources."""
    path = tmp_path / "served.json"
    path.write_text("[1]")
    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    source = (f"http://127.0.0.1:{server.server_port}/served.json", hashlib.sha256(b"[1]").hexdigest())
    monkeypatch.setattr(downloads, "SOURCES", dict.fromkeys([*downloads.SOURCES, "toy/a.json"], source))
    monkeypatch.delenv("MILE_DATA", raising=False)
    monkeypatch.setenv("MILE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield path
    server.shutdown()
    server.server_close()


def test_a_download_is_kept(served):
    (path,) = downloads.fetch("toy/a.json")
    served.unlink()
    assert downloads.fetch("toy/a.json") == [path]
    assert path.read_text() == "[1]"


def test_a_bad_download_is_refused_and_not_kept(served, tmp_path):
    served.write_text("[2]")
    with pytest.raises(MileError, match="wrong checksum"):
        downloads.fetch("toy/a.json")
    assert not list((tmp_path / "cache").rglob("*.json"))


def test_without_the_files_the_error_says_which_to_put_where(served, tmp_path):
    served.unlink()
    with pytest.raises(MileError, match="MILE_DATA") as caught:
        load_dataset("math23k")
    for name in ("Math_23K.json", "valid23k_processed.json", "test23k_processed.json"):
        assert str(tmp_path / "cache" / "data" / "math23k" / name) in str(caught.value)


def test_a_given_folder_is_checked_and_never_changed(served, tmp_path, monkeypatch):
    monkeypatch.setenv("MILE_DATA", str(tmp_path))
    with pytest.raises(MileError, match="MILE_DATA has no toy"):
        downloads.fetch("toy/a.json")
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/a.json").write_text("mine")
    with pytest.raises(MileError, match="wrong checksum"):
        downloads.fetch("toy/a.json")
    assert (tmp_path / "toy/a.json").read_text() == "mine"


@pytest.mark.parametrize(
    ("proxy", "cause"),
    [(None, "answered 429 Too Many Requests"), ("http://{host}", "HTTPS_PROXY.*407"), ("http://", "HTTPS_PROXY")],
    ids=["busy server", "proxy that refuses", "proxy without a host"],
)
def test_a_failed_download_names_its_real_cause(served, monkeypatch, proxy, cause):
    url, checksum = downloads.SOURCES["toy/a.json"]
    if proxy:
        monkeypatch.setenv("https_proxy", proxy.format(host=url.split("/")[2]))
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.delenv("NO_PROXY", raising=False)
        url = url.replace("http:", "https:")
    downloads.SOURCES["toy/a.json"] = (f"{url}?busy", checksum)
    with pytest.raises(MileError, match=cause) as caught:
        downloads.fetch("toy/a.json")
    assert "checksum" not in str(caught.value)
