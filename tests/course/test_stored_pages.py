"""Every notebook reads well as it is stored, before it is run or trusted."""

import re
from pkgutil import resolve_name

import pytest
from browser import Html
from course_notebooks import EVERY_NOTEBOOK, LESSONS, NBS, NOTEBOOKS, TOOLKIT, name_of, outputs_of, read

from mile_nb.experiments.catalogue import EXPERIMENTS
from mile_nb.experiments.study import open_study

NEED_TRUST = {"application/javascript", "application/vnd.jupyter.widget-view+json"}


def fault_when_untrusted(data):
    """What an output loses in a notebook that is not trusted, where JupyterLab shows no SVG and runs no script."""
    if NEED_TRUST & data.keys():
        return "it is a script or a widget"
    if "text/html" in data:
        html = Html(data["text/html"])
        if html.tags & {"svg", "canvas", "iframe", "object", "embed"}:
            return "its HTML holds an element that is dropped or left blank"
        if not html.text.strip() and "img" not in html.tags:
            return "its HTML shows nothing without a script"
    elif "image/svg+xml" in data and "image/png" not in data:
        return "it is an SVG with no PNG beside it"
    return None


@pytest.mark.parametrize(
    "data",
    [
        {"image/svg+xml": "<svg/>", "text/plain": "a graph"},
        {"text/html": "<p>27</p><svg><text>N0</text></svg>"},
        {"text/html": "<div id='plot'></div><script>draw()</script>"},
        {"application/vnd.jupyter.widget-view+json": {}, "text/plain": "VBox()"},
    ],
)
def test_outputs_that_need_trust_are_recognised(data):
    assert fault_when_untrusted(data)


@pytest.mark.parametrize("path", EVERY_NOTEBOOK, ids=name_of)
def test_no_stored_output_needs_trust(path):
    faults = [fault_when_untrusted(output.get("data", {})) for output in outputs_of(read(path))]
    assert not [fault for fault in faults if fault]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_a_notebook_is_small_and_stores_outputs_without_errors(path):
    notebook = read(path)
    outputs = outputs_of(notebook)
    assert path.stat().st_size < 500_000
    assert "/tmp/" not in str(outputs)
    assert "error" not in [output.output_type for output in outputs]
    if path not in TOOLKIT and any(cell.cell_type == "code" for cell in notebook.cells):
        assert outputs


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_links_lead_to_files_that_exist(path):
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\(([^):#]+\.\w+)[)#]", prose)
    assert not [link for link in links if not (path.parent / link).exists()]


@pytest.mark.parametrize(("page", "listed"), [("index.ipynb", LESSONS), ("reference/toolkit.ipynb", TOOLKIT)])
def test_the_maps_link_every_lesson_and_toolkit_notebook(page, listed):
    text = (NBS / page).read_text("utf-8")
    assert not [path.name for path in listed if f"{path.relative_to(NBS).as_posix()})" not in text]


def test_the_stored_verdicts_are_those_of_the_result_files():
    stored = str(outputs_of(read(NBS / "reference/claims.ipynb")))
    for name, experiment in EXPERIMENTS.items():
        if experiment.claims:
            assert open_study(name).verdict() in stored, "run reference/claims.ipynb again"


def test_the_table_of_equations_names_real_code():
    names = re.findall(r"`(\w+\.[\w.]+)`", (NBS / "reference/equations.ipynb").read_text("utf-8"))
    assert len(names) >= 25
    assert all(resolve_name(f"mile_nb.{name}") for name in names)
