"""Imports point one way: down the layers, and back to earlier lessons."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import nbformat

ROOT = Path(__file__).parent.parent
LAYERS = [  # a part may import those of its own row, and of the rows below
    ["cli", "course"],
    ["viz"],
    ["experiments", "bench"],
    ["training"],
    ["scoring"],
    ["solver", "arithmetic", "solution", "explain"],
    ["model"],
    ["ranking"],
    ["student", "network"],
    ["encoders", "decoders"],
    ["interfaces"],
    ["datasets"],
    ["readers"],
    ["data"],
    ["formulas"],
    ["devices", "cache", "collector", "files", "errors", "progress"],
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}


def imports(nodes, package="mile_nb"):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def edges():
    for path in (ROOT / "mile_nb").rglob("[!_]*.py"):
        *package, _ = parts = path.relative_to(ROOT).with_suffix("").parts
        for name in imports(ast.walk(ast.parse(path.read_text("utf-8"))), ".".join(package)):
            yield ".".join(parts), name


def part_of(module):
    return module.split(".")[1]


def test_imports_point_down_the_layers():
    own = {(part_of(module), part_of(name)) for module, name in edges() if name.startswith("mile_nb.")}
    assert ("training", "student") in own and not [edge for edge in own if DEPTH[edge[0]] > DEPTH[edge[1]]]
    assert not own & {("encoders", "decoders"), ("decoders", "encoders")}


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside a function, or only for a type, count too."""
    needs = {module: set() for module, _ in edges()}
    for module, name in edges():
        needs[module] |= {other for other in needs if f"{name}.".startswith(f"{other}.")}
    order = list(TopologicalSorter(needs).static_order())  # raises, and names the circle, if there is one
    assert order.index("mile_nb.solver") < order.index("mile_nb.training.runs")


def test_the_map_for_contributors_has_these_layers():
    table = (ROOT / "CONTRIBUTING.md").read_text("utf-8").split("| package | job |")[1].split("\n\n")[0]
    rows = [re.findall(r"`(\w+)`", line.split("|")[1]) for line in table.splitlines()[2:]]
    assert rows == LAYERS
    assert set(DEPTH) == {part_of(module) for module, _ in edges()}


def test_the_toolkit_mirrors_the_package():
    for path in (ROOT / "nbs/toolkit").rglob("*.ipynb"):
        if ".ipynb_checkpoints" not in path.parts:
            module = re.search(r"default_exp ([\w.]+)", path.read_text("utf-8"))[1]
            assert tuple(module.split(".")) == path.relative_to(ROOT / "nbs/toolkit").with_suffix("").parts


def test_no_folder_of_code_has_more_than_14_files():
    files = [*(ROOT / "mile_nb").rglob("*.py"), *(ROOT / "nbs/toolkit").rglob("*.ipynb"), *ROOT.glob("tests/**/*.py")]
    counts = Counter(path.parent for path in files if ".ipynb_checkpoints" not in path.parts)
    assert not {folder: count for folder, count in counts.items() if count > 14}


def test_formulas_need_no_torch():
    assert not [name for module, name in edges() if part_of(module) == "formulas" and name.startswith("torch")]


def test_a_lesson_imports_no_later_lesson():
    later = []
    for path in sorted((ROOT / "nbs/lessons").glob("*.ipynb"), reverse=True):
        code = "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
        assert not [name for name in imports(ast.parse(code).body) if name.startswith(tuple(later))], path.name
        later += [f"mile_nb.{module}." for module in re.findall(r"default_exp (\S+)", code)]
    assert len(later) > 20
