"""How the page looks."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from nqueens_core import Board
from nqueens_core.breadth_first import boards_by_depth

from .browser import THREE_QUEENS, click_square, press, says, shown, table_column

pytestmark = pytest.mark.slow

WINDOWS = {"laptop": (1366, 625), "projector": (1024, 680), "phone": (360, 640), "phone on its side": (667, 320)}


def in_each_window(page):
    """The heights leave room for the browser's own bars."""
    for name, (width, height) in WINDOWS.items():
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        yield name


@pytest.mark.parametrize("n", [8, 32])
def test_the_board_the_verdict_and_the_buttons_share_the_first_screen(view, n):
    page = view(Board(n), "rook")
    for window in in_each_window(page):
        for element in ("#diagram", "#panel"):
            assert page.eval_on_selector(element, "e => e.getBoundingClientRect().bottom <= innerHeight"), window
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), window


def test_a_projector_shows_the_board_and_the_whole_table_of_depths_together(view):
    page = view(Board(8), window=WINDOWS["projector"])
    press(page, "skip")
    for element in ("#diagram", "#play", "table"):
        expect(page.locator(element)).to_be_in_viewport(ratio=0.99)


def test_rows_and_columns_are_numbered_beside_their_squares(view):
    page = view(Board(6))
    for numbers, start, length in (("row-numbers", "y", "height"), ("column-numbers", "x", "width")):
        assert page.locator(f"#{numbers} span").all_inner_texts() == list("012345")
        square = page.locator('[aria-label^="row 4, column 4:"]').bounding_box()
        number = page.locator(f"#{numbers} span").nth(4).bounding_box()
        assert square[start] < number[start] < square[start] + square[length]


def test_no_number_overprints_the_next(view):
    page = view(Board(1), window=(375, 553))
    for n, height in (20, 553), (32, 553), (32, 480), (13, 480), (10, 480):
        page.set_viewport_size({"width": 375, "height": height})
        page.select_option("#size", str(n))
        boxes = page.eval_on_selector_all(
            "#column-numbers span",
            """all => all.filter(span => getComputedStyle(span).visibility === "visible")
                .map(span => span.getBoundingClientRect().toJSON())""",
        )
        assert len(boxes) >= n / 4, n
        assert all(one["right"] < following["left"] for one, following in pairwise(boxes)), n


@pytest.mark.parametrize("window", [(375, 667), (1024, 768)])
def test_what_a_change_of_size_did_is_told_in_view(view, window):
    page = view(THREE_QUEENS, window=window)
    for message in ("Not changed", "Removed"):
        page.eval_on_selector("#size", "menu => { menu.focus(); menu.scrollIntoView(); }")
        page.select_option("#size", "5")
        says(page, "notice", message)
        notice, menu = (page.locator(element).bounding_box() for element in ("#notice", "#size"))
        assert menu["y"] + menu["height"] <= notice["y"] <= window[1] - notice["height"]
        expect(page.locator("#size")).to_be_in_viewport()
        page.uncheck("#lock")


def test_a_floating_notice_leaves_the_last_control_clear_and_goes_back_to_its_place(view):
    page = view(THREE_QUEENS, window=(375, 667))
    page.evaluate("() => { window.setTimeout = (work) => { window.timeIsUp = work; return 1; }; }")
    page.select_option("#size", "5")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(page.locator("#notice")).to_have_attribute("data-edge", "bottom")
    notice, menu = (page.locator(element).bounding_box() for element in ("#notice", "#base"))
    assert menu["y"] + menu["height"] <= notice["y"]
    page.evaluate("timeIsUp()")
    expect(page.locator("#notice")).not_to_be_in_viewport()
    says(page, "notice", "Not changed")


def test_after_load_by_keyboard_the_focus_is_in_view(view):
    page = view(Board(4), window=(375, 667))
    page.fill("#pasted", "1 3 0 2")
    page.press("#load", "Enter")
    for element in (":focus", "#board", "#notice"):
        expect(page.locator(element)).to_be_in_viewport(ratio=0.99)


def test_the_key_of_the_table_is_hidden_with_it(view):
    page = view(Board(4))
    for column, is_shown in (0, True), (1, False):
        click_square(page, 0, column)
        assert page.is_visible("table") == page.is_visible("dl") == is_shown


def square_styles(page, name):
    return page.eval_on_selector_all(".square", "(all, name) => all.map(s => getComputedStyle(s)[name])", name)


def test_the_squares_keep_their_colors_in_forced_dark_colors(view):
    page = view(Board(2, blocked=[(1, 1)]))
    usual = square_styles(page, "backgroundColor")
    page.emulate_media(forced_colors="active", color_scheme="dark")
    assert square_styles(page, "backgroundColor") == usual
    assert len(set(usual)) == 3


def test_the_squares_are_printed_and_the_controls_are_not(view):
    page = view(THREE_QUEENS)
    page.emulate_media(media="print")
    assert set(square_styles(page, "printColorAdjust")) == {"exact"}
    assert page.locator("button:visible").count() == 0
    assert all(page.is_visible(element) for element in ("#board", "#status", "#printed-text"))


def test_the_printed_grid_is_that_of_the_picture(view):
    page = view(Board(8))
    press(page, "skip")
    page.emulate_media(media="print")
    assert Board.parse(page.inner_text("pre:visible")) == shown(page) != Board(8)
    assert "Your own board" not in page.inner_text("body")


def test_a_printed_puzzle_has_a_key_to_its_marks_and_no_table_until_a_search_fills_it(view):
    page = view(Board(8, [(3, 5)], blocked=[(1, 4)]))
    assert not page.is_visible("#legend")
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    assert ("A frame marks" in printed, "A cross marks" in printed, "?" in printed) == (True, True, False)
    page.evaluate("document.getElementById('step').click()")
    assert page.is_visible("table")


def test_8_by_8_prints_on_one_sheet(view):
    page = view(Board(8))
    press(page, "skip")
    for paper in ("A4", "Letter"):
        pdf = page.pdf(format=paper, margin=dict.fromkeys(("top", "right", "bottom", "left"), "0.5in"))
        assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == 1, paper


def test_no_button_or_table_row_moves_during_a_search(view):
    page = view(Board(10))
    for window in in_each_window(page):
        places = page.evaluate(
            """() => ["", "step", "skip", "step", "skip", "play", "play", "end"].map(button => {
                document.getElementById(button)?.click();
                const boxes = [...document.querySelectorAll("button, #speed, tr")].map(e => e.getBoundingClientRect());
                return boxes.map(box => [box.x, box.y]);
            })"""
        )
        assert all(place == places[0] for place in places), window


def test_a_long_number_is_exact_and_stays_on_one_line_in_its_cell(view):
    page = view(Board(32), "rook")
    assert table_column(page, "boards") == boards_by_depth(32, "rook")
    says(page, "memory", "peak at 2.63 \N{MULTIPLICATION SIGN} 10³⁵.")
    for window in in_each_window(page):
        assert len(set(page.eval_on_selector_all("#depths tr", "all => all.map(row => row.offsetHeight)"))) == 1, window
        assert page.eval_on_selector_all("td", "all => all.every(cell => cell.scrollWidth <= cell.clientWidth)"), window
