"""The comparison of two versions really runs each of them."""

import pytest

from mile_nb import MileError
from mile_nb.bench.versions import bench_versions

EARLIER = """
from dataclasses import make_dataclass
from types import SimpleNamespace

Config = lambda *names, **settings: None
load_dataset = lambda name: make_dataclass("Data", ["valid", "test"])([], [])
train = lambda *config, **options: SimpleNamespace(history=[{"seconds": 10}, {"seconds": 74}])
"""


def test_the_earlier_rate_comes_from_the_earlier_package(tmp_path):
    (tmp_path / "mile_nb").mkdir()
    (tmp_path / "mile_nb/__init__.py").write_text(EARLIER)
    record = bench_versions(tmp_path, data="starter", problems=640, rounds=1)
    assert record["training"]["earlier"] == [10]
    for rates in (record["training"]["today"], record["solving"]["en"], record["solving"]["zh"]):
        assert len(rates) == 1 and rates[0] > 0


def test_a_folder_without_the_package_is_refused(tmp_path):
    with pytest.raises(MileError, match="no checkout"):
        bench_versions(tmp_path)


def test_an_unknown_precision_is_refused_before_any_timing(tmp_path):
    (tmp_path / "mile_nb").mkdir()
    (tmp_path / "mile_nb/__init__.py").write_text("raise SystemExit(1)")
    with pytest.raises(MileError, match="precision"):
        bench_versions(tmp_path, precisions=["fp8"])
