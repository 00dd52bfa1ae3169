"""A real Chromium, in which no page may raise an error or use the network."""

import os
import shutil
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

from support import run, written

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MUTED = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
DEADLINE_MS = 120_000
expect.set_options(timeout=DEADLINE_MS)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM or "chromium", args=MUTED)


@pytest.fixture
def opened(browser, folder):
    """A function that makes a page of a record, and opens it on a touch screen of some size."""
    errors, requests, numbers = [], [], count()
    context = browser.new_context(has_touch=True)
    context.set_default_timeout(DEADLINE_MS)

    def open_page(text, address="", size=(360, 640), name="club.txt", command="convert"):
        path = folder / f"page{next(numbers)}.html"
        run(command, written(name, text), "-o", path)
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri() + address)
        page.wait_for_function("() => document.querySelector('h1').textContent")
        return page

    yield open_page
    context.close()
    assert errors == []
    assert all(url.startswith((folder.as_uri(), "data:")) for url in requests)
