"""A benchmark: times each lesson from a fresh kernel, and writes the result file that the teaching guide charts."""

import time

import nbformat
from nbclient import NotebookClient

from mile_nb.devices import choose_device
from mile_nb.files import write_json
from mile_nb.scoring.records import CHECKOUT, RESULTS
from mile_nb.scoring.results import provenance

if __name__ == "__main__":
    seconds = {}
    for path in sorted((CHECKOUT / "nbs/lessons").glob("*.ipynb")):
        started = time.perf_counter()
        NotebookClient(nbformat.read(path, as_version=4), resources={"metadata": {"path": path.parent}}).execute()
        seconds[path.stem] = round(time.perf_counter() - started, 1)
    write_json(RESULTS / "lessons.json", provenance(choose_device()) | {"seconds": seconds})
