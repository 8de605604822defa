"""Imports point one way: down the layers, and back to earlier lessons."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import nbformat

ROOT = Path(__file__).parent.parent
LAYERS = [  # a part may import those of its own row, and of the rows below
    ["cli", "commands", "answer_files", "course", "experiments", "viz"],
    ["solver", "solution", "explain", "training"],
    ["student"],
    ["network"],
    ["encoders", "decoders"],
    ["interfaces"],
    ["data"],
    ["formulas"],
    ["errors", "files"],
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
            yield parts[1], name


def test_imports_point_down_the_layers():
    own = {(part, name.split(".")[1]) for part, name in edges() if name.startswith("mile_nb.")}
    assert ("training", "student") in own and not [edge for edge in own if DEPTH[edge[0]] > DEPTH[edge[1]]]
    assert not own & {("encoders", "decoders"), ("decoders", "encoders")}


def test_formulas_need_no_torch():
    assert not [name for part, name in edges() if part == "formulas" and name.startswith("torch")]


def test_a_lesson_imports_no_later_lesson():
    later = []
    for path in sorted((ROOT / "nbs/lessons").glob("*.ipynb"), reverse=True):
        code = "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
        assert not [name for name in imports(ast.parse(code).body) if name.startswith(tuple(later))], path.name
        later += [f"mile_nb.{module}." for module in re.findall(r"default_exp (\S+)", code)]
    assert len(later) > 20
