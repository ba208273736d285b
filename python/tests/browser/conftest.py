"""Real browsers. Set SCREENSHOTS to a folder to keep a picture of each view."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
PROGRAMS = {"chromium": ["chromium", "google-chrome"], "firefox": ["firefox-esr", "firefox"]}


@pytest.fixture(scope="session", params=PROGRAMS)
def browser(request):
    name = request.param
    path = os.environ.get(name.upper()) or next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    assert path, f"install {name}, or set {name.upper()} to its path"
    options = {"args": QUIET} if name == "chromium" else {"channel": "moz-firefox"}
    with sync_playwright() as playwright, getattr(playwright, name).launch(executable_path=path, **options) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails the test on anything in the console, and on any request to another server.

    A browser may log a request that fails. A test that causes one says so in `page.refusals`.
    """
    with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        problems, page.refusals = [], False
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or problems.append(request.url))
        expect.set_options(timeout=15_000)
        page.set_default_timeout(15_000)
        yield page
        assert [text for text in problems if not (page.refusals and re.match("Failed to load resource", text))] == []


@pytest.fixture
def server(page, serve):
    server = serve()
    page.goto(server.url)
    page.wait_for_selector("#settings label")
    return server
