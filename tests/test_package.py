import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import yaml

import mile_nb

ROOT = Path(__file__).parent.parent


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_package_is_what_the_notebooks_export(copy):
    def modules(root):
        return {str(path.relative_to(root)): path.read_text("utf-8") for path in (root / "mile_nb").rglob("*.py")}

    for path in (copy / "mile_nb").rglob("*.py"):
        if path != copy / "mile_nb/__init__.py":
            path.unlink()
    run(Path(sys.executable).with_name("nbdev_export"), cwd=copy)
    exported, present = modules(copy), modules(ROOT)
    assert not [name for name in exported | present if exported.get(name) != present.get(name)], "run `make export`"


def test_a_wheel_works_outside_the_checkout(copy, tmp_path):
    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--no-index", "--wheel-dir", tmp_path, copy)
    run(*pip, "install", "--no-deps", "--no-index", "--target", tmp_path / "site", *tmp_path.glob("*.whl"))
    shutil.rmtree(copy)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    assert str(tmp_path / "site") in run(sys.executable, "-c", "import mile_nb; print(mile_nb.__file__)", **options)
    assert "= 5" in run(
        tmp_path / "site/bin/mile", "solve", "Ada has 9 rolls and sells 4. How many are left?", **options
    )
    program = "from mile_nb.experiments.study import RESULTS, open_study; print(RESULTS, open_study('best').verdict())"
    assert run(sys.executable, "-c", program, **options).startswith(str(tmp_path / "site"))


def test_the_light_parts_import_nothing_heavy():
    program = "import sys, mile_nb.cli.parser, mile_nb as m; m.Formula.from_infix('1+2').value(); print(*sys.modules)"
    assert not {"torch", "transformers", "numpy", "pandas", "nbdev"} & set(run(sys.executable, "-c", program).split())


def test_the_citation_file_credits_both_papers_and_the_data():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    kinds = [reference["type"] for reference in citation["references"]]
    assert citation["version"] == version("mile_nb") and kinds.count("data") == 4 and len(kinds) >= 6


def test_every_public_name_exists():
    assert sorted(name for names in mile_nb._HOMES.values() for name in names) == sorted(mile_nb.__all__)
    assert all(getattr(mile_nb, name).__name__ == name for name in mile_nb.__all__)
