import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from warledger_web.invitations import path_of
from warledger_web.server import Server, Settings

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    """It is for a module at a time, since Playwright holds the thread's event loop, which the UI's tests need."""
    path = os.environ.get("WARLEDGER_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("the browser tests need Chromium on the PATH, or named in $WARLEDGER_BROWSER")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path)
        yield launched
        launched.close()


class Room:
    """A real server on this computer, and phones in browser contexts of their own."""

    def __init__(self, browser):
        self.browser, self.server, self.contexts, self.complaints = browser, None, [], []

    def serve(self, campaign, port=0):
        self.campaign, self.server = campaign, Server(campaign.path, Settings(port))
        self.address = self.server.addresses[0]
        self.server.start()
        return campaign

    def stop(self):
        self.server.stop()

    def reset(self):
        self.serve(self.campaign, int(self.address.rpartition(":")[2]))

    def link(self, name, *, organiser=False):
        return self.address + path_of(self.server.club.invitations.add(name, organiser=organiser)[1])

    def phone(self, name=None, *, organiser=False, **settings):
        context = self.browser.new_context(base_url=self.address, **PHONE, **settings)
        self.contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.complaints.append(line.text))
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or self.complaints.append(sent.url))
        link = self.link(name, organiser=organiser) if name else self.server.link
        page.goto(link)
        if not settings.get("java_script_enabled", True):
            page.get_by_label("paste your link").fill(link)
            page.get_by_role("button", name="Sign in").tap()
        page.get_by_role("navigation").wait_for()
        return page


@pytest.fixture
def room(browser):
    made = Room(browser)
    yield made
    for context in made.contexts:
        context.close()
    if made.server:
        made.stop()
    assert made.complaints == []
