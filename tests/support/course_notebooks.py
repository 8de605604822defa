"""The course's notebooks, by kind. The assignments have tests of their own, so only their index is here."""

import re
from pathlib import Path

import nbformat

NBS = Path(__file__).parents[2] / "nbs"
EVERY_NOTEBOOK = sorted(path for path in NBS.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
ASSIGNMENTS = [
    path
    for path in EVERY_NOTEBOOK
    if path.is_relative_to(NBS / "assignments") and path != NBS / "assignments/index.ipynb"
]
NOTEBOOKS = [path for path in EVERY_NOTEBOOK if path not in ASSIGNMENTS]
TOOLKIT = [path for path in NOTEBOOKS if path.is_relative_to(NBS / "toolkit")]
LESSONS = [path for path in NOTEBOOKS if path.parent == NBS / "lessons"]


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def read(path):
    return nbformat.read(path, as_version=4)


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def exercises_of(notebook):
    """Each exercise's check cell, and the code of its solution, which is folded in the next cell."""
    exercises = []
    for place, cell in enumerate(notebook.cells):
        solution = re.search(r"<summary>Solution</summary>\s*```python\n(.*?)```", cell.source, re.DOTALL)
        if solution:
            exercises.append((notebook.cells[place - 1], solution[1]))
    return exercises


def prices_notebook():
    """A solution and its stepper with dollar signs, stored as outputs, under one real piece of mathematics."""
    from mile_nb import solve

    text = "Ada has $5 and spends $3. How much is left?"
    solution = solve(text)
    cells = [nbformat.v4.new_markdown_cell("# Prices"), nbformat.v4.new_markdown_cell("$x^2$")]
    for value, source in [(solution, "solution"), (solution.explain(), "solution.explain()")]:
        output = nbformat.v4.new_output("display_data", {"text/html": value._repr_html_()})
        code = f"from mile_nb import solve\nsolution = solve({text!r})\n{source}"
        cells.append(nbformat.v4.new_code_cell(code, outputs=[output]))
    return nbformat.v4.new_notebook(cells=cells, metadata=read(NBS / "index.ipynb").metadata)
