"""Reading HTML, and opening it in headless Chromium."""

import shutil
from contextlib import contextmanager
from html.parser import HTMLParser

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Html(HTMLParser):
    """The tags, links and ids of some HTML, and the runs of text that a reader sees."""

    def __init__(self, source):
        super().__init__()
        self.tags = set()
        self.links = []
        self.ids = set()
        self.runs = []
        self.feed(source)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src") and value]
        self.ids |= {value for name, value in attributes if name == "id"}

    def handle_data(self, data):
        if self.cdata_elem not in ("script", "style"):
            self.runs.append(data)

    @property
    def text(self):
        return "".join(self.runs)


@contextmanager
def open_page(address, width=1280, height=900):
    """A browser page that can reach nothing but the server at this address."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        yield page
        browser.close()


def expect_a_working_stepper(stepper):
    """Walks through the seven steps of the running problem with the buttons, the arrow keys and the slider."""
    from playwright.sync_api import expect

    shown = stepper.locator("details:visible")
    forward = stepper.get_by_role("button", name="next ▶")
    expect(shown).to_contain_text("Step 1 of 7")
    forward.click()
    expect(shown).to_contain_text("the gate on")
    stepper.page.keyboard.press("ArrowRight")
    expect(shown).to_contain_text("Step 3 of 7")
    shown.get_by_text("probabilities at this step").click()
    stepper.page.keyboard.press("ArrowLeft")
    expect(shown).to_contain_text("Step 2 of 7")
    stepper.get_by_label("step", exact=True).press("End")
    expect(shown).to_contain_text("The answer")
    expect(forward).to_be_disabled()
    stepper.page.keyboard.press("ArrowLeft")
    expect(shown).to_contain_text("Step 7 of 7")
