"""Headless Chromium, and the console in it."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.client import PATIENCE
from tests.support.labs import unavailable

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or unavailable("chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=FLAGS) as browser:
        yield browser


def sign_in(page, url, token):
    page.goto(url)
    page.get_by_label("Access token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator(".connection")).to_have_text("Live")


class Console:
    """A signed-in tab, beside an API client of the same user."""

    def __init__(self, page, api):
        self.page = page
        self.api = api
        sign_in(page, str(api.base_url), api.token)

    def open(self, place):
        self.page.goto(f"{self.api.base_url}/#/{self.api.drms_name}/{place}")

    def open_in_session(self, section):
        assert self.api.session
        self.open(f"{section}?session={self.api.session_name}")

    def show(self, resource):
        self.open(f"jobs/{resource['jobId']}" if "jobId" in resource else f"arrays/{resource['jobArrayId']}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def confirm(self, verb):
        self.page.get_by_role("dialog").get_by_role("button", name=verb).click()

    def choose(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()

    def expect_state(self, label):
        expect(self.page.locator(".page-head .pill")).to_have_text(label)

    def pick_file(self, button, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.button(button).click()
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})

    def drop(self, selector, path):
        """Playwright's own drops cannot carry a folder."""
        box, devtools = self.page.locator(selector).bounding_box(), self.page.context.new_cdp_session(self.page)
        drag = {"x": box["x"] + 20, "y": box["y"] + 20}
        drag["data"] = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", {"type": step, **drag})

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value
