"""The viewer, in a real headless browser."""

import os
import random
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import nqueens, refused

from nqueens_core import Board
from nqueens_core.breadth_first import boards_by_depth

TREE_PROFILES = {  # OEIS A319284
    1: [1, 1],
    3: [1, 3, 2, 0],
    8: [1, 8, 42, 140, 344, 568, 550, 312, 92],
    12: [1, 12, 110, 756, 4080, 16852, 52856, 120104, 195270, 222720, 160964, 68264, 14200],
}


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None and not os.environ.get("CI"):
        pytest.skip("needs Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def view(browser, tmp_path):
    context, faults = browser.new_context(offline=True, viewport={"width": 360, "height": 740}), []

    def open_page(n):
        nqueens("view", n, "--to", tmp_path / "board.html")
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
        page.goto((tmp_path / "board.html").as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


def squares(page, n, kind):
    marked = page.eval_on_selector_all(".square", f"all => all.map(square => square.classList.contains('{kind}'))")
    return {divmod(i, n) for i, is_marked in enumerate(marked) if is_marked}


def column(page, kind):
    return [int(text.replace(",", "")) for text in page.locator(f"td.{kind}").all_inner_texts()]


def test_the_library_counts_the_published_depths():
    assert {n: boards_by_depth(n) for n in TREE_PROFILES} == TREE_PROFILES


def test_conflicts_agree_with_the_library(view):
    page, rng, board = view(6), random.Random(6), Board(6)
    for piece in ["queen"] * 12 + ["rook"] * 12:
        row, col = rng.randrange(6), rng.randrange(6)
        page.select_option("#piece", piece)
        page.locator(".square").nth(6 * row + col).click()
        board = board.toggle(row, col)
        assert squares(page, 6, "occupied") == set(board.squares)
        assert squares(page, 6, "attacked") == {square for pair in board.conflicts(piece) for square in pair}
        assert page.locator("#attacks path").count() == board.count_conflicts(piece)


@pytest.mark.parametrize(("n", "piece", "profile"), [(8, "queen", TREE_PROFILES[8]), (4, "rook", [1, 4, 12, 24, 24])])
def test_the_search_visits_what_a_queue_would_hold(view, n, piece, profile):
    page = view(n)
    page.select_option("#piece", piece)
    page.fill("#speed", "12")
    page.uncheck("#pause-at-solutions")
    page.click("#play")
    expect(page.locator("#status")).to_contain_text(f"finished. {profile[-1]} solutions", timeout=60_000)
    assert column(page, "visited") == column(page, "queue") == profile


def test_step_play_and_pause(view):
    page = view(8)
    for _ in range(6):
        page.click("#step")
    assert squares(page, 8, "occupied") == set(enumerate([0, 2, 4, 1]))
    expect(page.locator("#memory")).to_have_text("At depth 4 the stack holds 5 boards. A queue would hold 344.")
    page.click("#play")
    page.get_by_role("button", name="Pause").click()
    paused = column(page, "visited")
    page.wait_for_timeout(600)
    assert column(page, "visited") == paused
    page.fill("#speed", "12")
    page.click("#play")
    expect(page.locator("#status")).to_contain_text("A solution")
    assert squares(page, 8, "occupied") == set(enumerate([0, 4, 7, 5, 2, 6, 1, 3]))


def test_the_keyboard_alone_solves_a_board(view):
    page = view(4)
    for key in [
        "Tab",
        "Tab",
        "Tab",
        "Right",
        "Space",
        "Down",
        "Right",
        "Right",
        "Right",
        "Enter",
        "Down",
        "Left",
        "Left",
        "Left",
        "Space",
        "Down",
        "Right",
        "Right",
        "Space",
    ]:
        page.keyboard.press(key if key in ("Tab", "Space", "Enter") else f"Arrow{key}")
    expect(page.locator("#status")).to_contain_text("A solution")


def test_the_largest_board_fits_a_phone(view):
    page = view(32)
    page.select_option("#piece", "rook")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert column(page, "queue") == boards_by_depth(32, "rook")


def test_bad_input(tmp_path):
    assert "limit is 32" in refused("view", 33, "--to", tmp_path / "a.html")
    assert "cannot write" in refused("view", 8, "--to", tmp_path / "absent" / "a.html")
