"""The course in a real JupyterLab that trusts no notebook yet, as a new reader meets it.

Each test leaves its screenshots in pytest's temporary folder.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from browser import CHROMIUM, expect_a_working_stepper, open_page
from course_notebooks import NBS, outputs_of, prices_notebook, read
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the path")

LESSON = "lessons/01_segmented_representation.ipynb"
PATIENCE = 240  # seconds, for a busy machine
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # draw the cells that are out of sight too
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}


def wait_for_address(server, runtime):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if list(runtime.glob("jpserver-*-open.html")):  # written after the file that holds the address
            (record,) = runtime.glob("jpserver-*.json")
            return json.loads(record.read_text("utf-8"))["url"]
        time.sleep(0.2)
    pytest.fail("JupyterLab did not start")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The address and token of a JupyterLab on loopback, with a home of its own, and so an empty trust store."""
    home = tmp_path_factory.mktemp("lab")
    (home / "course/lessons").mkdir(parents=True)
    for name in ("index.ipynb", LESSON):
        shutil.copy(NBS / name, home / "course" / name)
    nbformat.write(prices_notebook(), home / "course/prices.ipynb")
    for name, settings in SETTINGS.items():
        file = home / f"config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(settings), "utf-8")

    token = secrets.token_hex()
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "IPYTHONDIR": str(home / "ipython"),
        "JUPYTER_TOKEN": token,
    }
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with subprocess.Popen(command, cwd=home / "course", env=environment) as server:
        try:
            yield wait_for_address(server, home / "runtime"), token
        finally:
            server.terminate()


@pytest.fixture
def open_notebook(lab):
    address, token = lab
    with open_page(address, height=1800) as page:
        page.set_default_timeout(1000 * PATIENCE)

        def open_it(name):
            page.goto(f"{address}lab/workspaces/{Path(name).stem}/tree/{name}?token={token}")
            page.locator(".jp-OutputArea-output").first.wait_for()
            page.locator("#jupyterlab-splash").wait_for(state="detached")
            return page

        yield open_it


def run_all(page):
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.ready")
    page.evaluate("() => jupyterapp.commands.execute('notebook:run-all-cells')")
    page.evaluate("() => jupyterapp.shell.currentWidget.content.scrollToItem(0)")
    expect(page.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(0)
    assert "Traceback" not in " ".join(page.locator(".jp-OutputArea-output").all_inner_texts())


def pictures_shown(page):
    """How many pictures the outputs hold. Each of them must have loaded."""
    pictures = page.locator(".jp-OutputArea-output img")
    pictures.first.wait_for(state="attached")
    pictures.evaluate_all("images => Promise.all(images.map(image => image.decode()))")
    return pictures.count()


def test_the_start_page_reads_well_untrusted_and_steps_once_it_is_run(open_notebook, tmp_path):
    page = open_notebook("index.ipynb")
    stepper = page.locator(".mile-steps")
    expect(stepper.locator("summary")).to_have_count(8, timeout=1000 * PATIENCE)
    page.screenshot(path=tmp_path / "before.png")
    expect(stepper.get_by_role("button")).to_have_count(0)  # no script has run, so the notebook is not trusted
    expect(page.get_by_alt_text("the computing graph of").first).to_be_visible()
    assert stepper.locator("details[open] div[style*=grid]").first.evaluate("e => e.style.gridTemplateColumns")
    stored = pictures_shown(page)

    run_all(page)
    expect_a_working_stepper(stepper)
    page.screenshot(path=tmp_path / "after.png")
    assert pictures_shown(page) == stored


def test_a_lesson_shows_as_many_pictures_untrusted_as_when_it_is_run(open_notebook, tmp_path):
    page = open_notebook(LESSON)
    outputs = outputs_of(read(NBS / LESSON))
    expect(page.locator(".jp-OutputArea-output")).to_have_count(len(outputs), timeout=1000 * PATIENCE)
    page.screenshot(path=tmp_path / "before.png")
    expect(page.locator(".jp-RenderedSVG")).to_have_count(0)
    stored = pictures_shown(page)

    run_all(page)
    page.screenshot(path=tmp_path / "after.png")
    assert page.locator(".jp-RenderedSVG").count() > 0
    assert pictures_shown(page) == stored


def test_dollar_signs_stay_text_whether_or_not_the_notebook_is_trusted(open_notebook, tmp_path):
    page = open_notebook("prices.ipynb")
    outputs = page.locator(".jp-OutputArea-output")

    def expect_prices():
        page.locator(".jp-MarkdownOutput mjx-container").wait_for()  # the typesetter is at work
        expect(outputs).to_contain_text(["$5 N0 and spends $3", "$5N0 and spends $3"])
        expect(outputs.locator("mjx-container")).to_have_count(0)

    expect_prices()
    page.screenshot(path=tmp_path / "before.png")
    run_all(page)
    expect(outputs.get_by_role("button", name="next ▶")).to_be_visible()
    expect_prices()
    page.screenshot(path=tmp_path / "after.png")
