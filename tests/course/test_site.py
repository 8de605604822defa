"""The built site, and the stepper in it, in headless Chromium."""

import shutil
import subprocess
import sys
import threading
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.ids = [], set()
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("href", "src") and value]
        self.ids |= {value for name, value in attributes if name == "id"}


def broken_links(site):
    pages = {path.resolve(): Page(path) for path in site.rglob("*.html")}
    assert len(pages) == len(
        [path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts]
    )
    for path, page in pages.items():
        for link in (link for link in map(urlsplit, page.links) if not link.scheme):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if not target.exists() or (link.fragment and unquote(link.fragment) not in pages[target].ids):
                yield path.name, link.geturl()


def browse(page, address):
    page.goto(f"{address}/index.html")
    lessons = page.locator('#quarto-sidebar a[href*="lessons/"]').evaluate_all("links => links.map(a => a.href)")
    in_order = [path.stem.partition("_")[2] for path in sorted((ROOT / "nbs/lessons").glob("*.ipynb"))]
    assert [Path(link).stem for link in lessons] == in_order

    shown, forward = page.locator(".mile-steps > details:visible"), page.get_by_role("button", name="next ▶")
    expect(shown).to_contain_text("Step 1 of 7")
    forward.click()
    expect(shown).to_contain_text("the gate on")
    page.get_by_label("step", exact=True).press("End")
    expect(shown).to_contain_text("The answer")
    expect(forward).to_be_disabled()

    page.locator("#quarto-search input").fill("Gumbel")
    expect(page.locator(".aa-Panel")).to_contain_text("Perturbation masks")

    page.goto(f"{address}/lessons/heads.html")
    assert page.locator("math[display=block]").count() == 5 and "$$" not in page.inner_text("main")
    expect(page.locator("main")).to_contain_text("class OperatorHead")
    page.goto(f"{address}/reference/api.html")
    expect(page.locator("main")).to_contain_text("read_problems(source")


@pytest.mark.skipif(not (shutil.which("quarto") and CHROMIUM), reason="needs quarto and chromium on the path")
def test_the_site(copy):
    command = [Path(sys.executable).with_name("nbdev-docs"), "--n-workers", "1"]
    built = subprocess.run(command, cwd=copy, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr[-3000:]
    assert not list(broken_links(copy / "_docs"))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=copy / "_docs")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address, errors = f"http://127.0.0.1:{server.server_port}", []
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
            page.route(lambda url: not url.startswith(address), lambda route: route.abort())
            page.on("pageerror", lambda error: errors.append(error))
            browse(page, address)
        server.shutdown()
    assert not [error for error in errors if error.message != "define is not defined"]  # Quarto's RequireJS is on a CDN
