"""A benchmark: times each lesson from a fresh kernel. Run it on an idle machine."""

import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

if __name__ == "__main__":
    for path in sorted((Path(__file__).parents[1] / "nbs/lessons").glob("*.ipynb")):
        started = time.perf_counter()
        NotebookClient(nbformat.read(path, as_version=4), resources={"metadata": {"path": path.parent}}).execute()
        print(f"{path.stem:32}{time.perf_counter() - started:6.1f} s", flush=True)
