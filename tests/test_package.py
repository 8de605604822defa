"""The package is what the notebooks export, and it works, course and all, when it is installed from a wheel."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

import mile_nb

ROOT = Path(__file__).parent.parent
LITTER = [
    "nbs/.ipynb_checkpoints/index-checkpoint.ipynb",
    "nbs/lessons/.ipynb_checkpoints/lesson-checkpoint.ipynb",
    "nbs/lessons/runs/mine/weights.safetensors",
    "nbs/__pycache__/plugin.pyc",
    "nbs/.quarto/cache.json",
    "nbs/lessons/.DS_Store",
    "nbs/nbdev.yml",
]


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files_under(folder, pattern="*"):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob(pattern) if path.is_file()}


def test_the_package_is_what_the_notebooks_export(copy):
    for path in (copy / "mile_nb").rglob("*.py"):
        if path != copy / "mile_nb/__init__.py":
            path.unlink()
    run(Path(sys.executable).with_name("nbdev_export"), cwd=copy)
    exported = files_under(copy / "mile_nb", "*.py")
    present = files_under(ROOT / "mile_nb", "*.py")
    stale = [name for name in exported | present if exported.get(name) != present.get(name)]
    assert not stale, "run `make export`"


def install_by_way_of_an_sdist(source, folder):
    """Builds an sdist, builds a wheel from that, and installs the wheel in `folder`/site."""
    build_sdist = "import sys; from setuptools.build_meta import build_sdist; build_sdist(sys.argv[1])"
    run(sys.executable, "-c", build_sdist, folder, cwd=source)
    pip = [sys.executable, "-m", "pip"]
    offline = ["--no-deps", "--no-index", "--no-cache-dir"]
    run(*pip, "wheel", *offline, "--no-build-isolation", "--wheel-dir", folder, *folder.glob("*.tar.gz"))
    run(*pip, "install", *offline, "--target", folder / "site", *folder.glob("*.whl"))
    return folder / "site"


def broken_links(course):
    """The links in the notebooks' text that lead to no file of this course."""
    broken = []
    for path in course.rglob("*.ipynb"):
        cells = json.loads(path.read_bytes())["cells"]
        text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
        for link in re.findall(r"\]\(([^):#\s]+\.\w+)[)#]", text):
            target = (path.parent / link).resolve()
            if not (target.exists() and target.is_relative_to(course.resolve())):
                broken.append(f"{path.relative_to(course)}: {link}")
    return broken


def test_an_installed_wheel_solves_and_brings_the_whole_course(copy, tmp_path):
    for leftover in list((copy / "nbs").rglob("runs")):
        shutil.rmtree(leftover)
    (copy / "nbs/nbdev.yml").unlink(missing_ok=True)
    course = files_under(copy / "nbs")
    for name in LITTER:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_text("litter")
    site = install_by_way_of_an_sdist(copy, tmp_path)
    shutil.rmtree(copy)
    assert next(tmp_path.glob("*.whl")).stat().st_size < 60_000_000
    assert (site / "mile_nb/models/zh-bert/member-1/weights.safetensors").is_file()
    assert not [name for name in LITTER if (site / "mile_nb" / name).exists()]

    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert "= 5" in run(site / "bin/mile", "solve", "Ada has 9 rolls and sells 4. How many are left?", **options)
    program = """
from mile_nb.course.lab import open_course
from mile_nb.experiments.study import open_study
open_course("my course", copy_only=True)
study = open_study("best")
print(study.folder, study.verdict(), sep="\\n")
"""
    *_, results, verdict = run(sys.executable, "-X", "utf8", "-c", program, **options).splitlines()
    assert Path(results).is_relative_to(site)
    assert "not run" not in verdict
    copied = files_under(tmp_path / "my course")
    assert not [name for name in course | copied if course.get(name) != copied.get(name)]
    assert not broken_links(tmp_path / "my course")


def test_the_light_parts_import_nothing_heavy():
    program = """
import sys
import mile_nb
from mile_nb.cli.program import main
mile_nb.Formula.from_infix("1+2").value()
print(*sys.modules)
"""
    imported = set(run(sys.executable, "-c", program).split())
    assert not imported & {"torch", "transformers", "numpy", "pandas", "nbdev"}


def test_the_citation_file_credits_both_papers_and_the_data():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    kinds = [reference["type"] for reference in citation["references"]]
    assert citation["version"] == version("mile_nb")
    assert kinds.count("data") == 4
    assert len(kinds) >= 6


@pytest.mark.parametrize("name", mile_nb.__all__)
def test_a_public_name_exists(name):
    item = getattr(mile_nb, name)
    assert isinstance(item, str) if name == "__version__" else item.__name__ == name


def test_every_lazy_name_is_public():
    lazy = set().union(*mile_nb._HOMES.values())
    assert lazy | {"__version__"} == {*mile_nb.__all__, "__version__"}
