"""The built site, in headless Chromium."""

import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from browser import CHROMIUM, Html, expect_a_working_stepper, open_page
from course_notebooks import ASSIGNMENTS, LESSONS, NOTEBOOKS, prices_notebook
from playwright.sync_api import expect

LESSON_OF = {
    "memory pool": "memory_pool",
    "operand head": "heads",
    "OperandHeads": "heads",
    "mutation": "mutation",
    "beam search": "search",
    "tree decoder": "tree_decoder",
    "distillation": "distillation",
    "perturbation mask": "perturbation_masks",
    "BERT": "pretrained_encoder",
    "LSTM": "recurrent_encoder",
    "GTS": "goals",
    "TSN-MD": "multiple_decoders",
}


@contextmanager
def served(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def pages_of(site):
    return [path for path in sorted(site.rglob("*.html")) if "site_libs" not in path.parts]


def broken_links(site):
    pages = {path.resolve(): Html(path.read_text("utf-8")) for path in pages_of(site)}
    for path, page in pages.items():
        for link in map(urlsplit, page.links):
            if link.scheme:
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            anchor = unquote(link.fragment).removeprefix("/")  # a slide's address is #/name
            if not target.exists() or (anchor and anchor not in pages[target].ids):
                yield path.name, link.geturl()


def leave_out_most_of_the_toolkit(project):
    """Its pages are all alike, and would take most of the time. Those that compete with lessons in a search stay."""
    left_out = []
    for path in (project / "nbs/toolkit").glob("*/**/*.ipynb"):
        if path.parent.name not in ("decoders", "student") and path.stem not in ("targets", "beam_tree"):
            left_out.append(path.name)
            path.unlink()
    return left_out


def check_that_no_solution_is_published(site):
    assert ASSIGNMENTS
    assert [path.name for path in (site / "assignments").iterdir() if path.is_file()] == ["index.html"]
    assert not list(site.rglob("*.ipynb"))


def check_the_sidebar(page, address):
    page.goto(f"{address}/index.html")
    links = page.locator("#quarto-sidebar a[href]").evaluate_all("links => links.map(link => link.href)")
    lessons = [Path(link).stem for link in links if "/lessons/" in link]
    assert lessons == [path.stem.partition("_")[2] for path in LESSONS]
    for name in ("Assignments", "Slides"):
        expect(page.locator("#quarto-sidebar").get_by_role("link", name=name, exact=True)).to_be_visible()


def check_that_search_finds_lessons_first(page, address):
    for words, lesson in LESSON_OF.items():
        page.goto(f"{address}/index.html")
        page.locator("#quarto-search input").fill(words)
        first = page.locator(".aa-Panel a.search-result-link").first
        assert f"lessons/{lesson}.html" in first.get_attribute("href"), words


def check_code_and_mathematics(page, address):
    page.goto(f"{address}/lessons/heads.html")
    assert page.locator("math[display=block]").count() >= 3
    assert "$$" not in page.inner_text("main")
    expect(page.locator("main")).to_contain_text("class OperatorHead")
    page.goto(f"{address}/reference/python.html")
    expect(page.locator("main")).to_contain_text("read_problems(source")
    expect(page.locator("main")).to_contain_text("Formula.to_infix() -> str")


def check_the_equations_on_a_phone(page, address):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{address}/reference/equations.html")
    for name in page.locator("main td code").all():
        box = name.bounding_box()
        assert box["x"] + box["width"] <= 390
        assert box["height"] < 60  # two lines at most


def check_the_main_tables_on_a_phone(page, address):
    page.set_viewport_size({"width": 390, "height": 844})
    for name in ("index", "reference/claims", "reference/python"):
        page.goto(f"{address}/{name}.html")
        table = page.locator("main table").first
        assert table.evaluate("table => table.scrollWidth <= table.clientWidth"), name
        for link in table.locator("a").all():
            assert link.bounding_box()["height"] < 75, link.inner_text()  # three lines at most


def check_that_prices_stay_text(page, address):
    page.goto(f"{address}/reference/prices.html")
    expect(page.locator("main math")).to_have_count(1)
    expect(page.locator(".cell-output")).to_contain_text(["$5 N0 and spends $3", "$5N0 and spends $3"])


def too_wide_for_a_phone(page, address, site):
    page.set_viewport_size({"width": 390, "height": 844})
    for path in pages_of(site):
        name = path.relative_to(site).as_posix()
        if not name.startswith(("toolkit/", "slides/")):
            page.goto(f"{address}/{name}")
            if page.evaluate("document.documentElement.scrollWidth") > 390:
                yield name


@pytest.mark.skipif(not (shutil.which("quarto") and CHROMIUM), reason="needs quarto and chromium on the path")
def test_the_site(copy):
    # One test makes all the checks, since the build takes minutes and parallel tests could not share it.
    nbformat.write(prices_notebook(), copy / "nbs/reference/prices.ipynb")
    left_out = leave_out_most_of_the_toolkit(copy)
    command = [Path(sys.executable).with_name("nbdev-docs"), "--n-workers", "1"]
    built = subprocess.run(command, cwd=copy, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr[-3000:]

    site = copy / "_docs"
    assert len(pages_of(site)) == len(NOTEBOOKS) - len(left_out) + 2  # with the prices and the slides
    assert not [link for _, link in broken_links(site) if Path(urlsplit(link).path).name not in left_out]
    check_that_no_solution_is_published(site)

    errors = []
    with served(site) as address, open_page(address) as page:
        page.on("pageerror", lambda error: errors.append(error.message))
        check_the_sidebar(page, address)
        expect_a_working_stepper(page.locator(".mile-steps"))
        check_that_search_finds_lessons_first(page, address)
        check_code_and_mathematics(page, address)
        check_that_prices_stay_text(page, address)
        check_the_equations_on_a_phone(page, address)
        check_the_main_tables_on_a_phone(page, address)
        assert not list(too_wide_for_a_phone(page, address, site))
    assert set(errors) <= {"define is not defined"}  # Quarto's RequireJS is on a CDN
