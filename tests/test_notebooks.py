"""Every notebook runs from a fresh kernel without data, and every exercise can be failed and solved."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted(path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def need_download(name):
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(name, "model.safetensors")
    except OSError:
        pytest.skip(f"needs {name}, which cannot be downloaded here")


@each_notebook
def test_it_runs(path, monkeypatch):
    if path.stem == "14_pretrained_encoder":
        need_download("sentence-transformers/all-MiniLM-L6-v2")
    monkeypatch.delenv("MILE_DATA", raising=False)
    notebook, checks = nbformat.read(path, as_version=4), []
    for place, cell in enumerate(list(notebook.cells)):
        if solution := re.search(r"<summary>Solution</summary>\s*```python\n(.*)```", cell.source, re.DOTALL):
            blank = notebook.cells[place - 1]
            notebook.cells += [nbformat.v4.new_code_cell(source) for source in (solution[1], blank.source)]
            checks.append((blank, notebook.cells[-1]))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": path.parent}}).execute()
    assert len(checks) >= 2 or path.parent.name != "lessons"
    for blank, solved in checks:
        assert printed(blank).startswith("✗") and printed(solved).startswith("✓"), solved.source


@each_notebook
def test_it_reads_well_without_being_run(path):
    cells = nbformat.read(path, as_version=4).cells
    assert path.stat().st_size < 300_000
    assert not any(output.output_type == "error" for cell in cells for output in cell.get("outputs", []))
    assert (
        path.parent.name == "toolkit"
        or all(cell.cell_type == "markdown" for cell in cells)
        or any(cell.get("outputs") for cell in cells)
    )
    for cell in cells:
        for link in re.findall(r"\]\(([^):#]+\.\w+)[)#]", cell.source) if cell.cell_type == "markdown" else []:
            assert (path.parent / link).exists(), link
