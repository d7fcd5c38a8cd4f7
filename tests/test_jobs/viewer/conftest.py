"""Opens the viewer in a real headless browser."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from jobs.viewer.page import page as page_html


@pytest.fixture(scope="package")
def tab():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None and not os.environ.get("CI"):
        pytest.skip("needs Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program).new_page(offline=True)


@pytest.fixture
def view(tab, tmp_path):
    """Opens a new page in the shared tab. A script error or a request to the network fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "request": lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url),
    }

    def open_page(board, piece="queen", window=(800, 400), address=""):
        file = tmp_path / "board.html"
        file.write_text(page_html(board, piece), encoding="utf-8")
        tab.set_viewport_size({"width": window[0], "height": window[1]})
        tab.goto(file.as_uri() + address)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    tab.emulate_media(media="null", forced_colors="null", color_scheme="null")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
