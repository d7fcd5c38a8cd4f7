"""How the page looks."""

import pytest

from nqueens_core import Board
from nqueens_core.breadth_first import boards_by_depth

from .browser import THREE_QUEENS, says, table_column


@pytest.mark.parametrize("window", [(1366, 625), (667, 320), (360, 640)])
def test_the_board_the_verdict_and_the_buttons_share_the_first_screen(view, window):
    page = view(Board(8), "rook", window)
    for n in (8, 32):
        page.select_option("#size", str(n))
        page.evaluate("scrollTo(0, 0)")
        for element in ("diagram", "status", "outlook", "play", "step", "skip", "undo", "clear", "end"):
            box = page.locator(f"#{element}").bounding_box()
            assert box["y"] + box["height"] <= window[1], element
        assert page.evaluate("document.documentElement.scrollWidth") <= window[0]
    assert table_column(page, "boards") == boards_by_depth(32, "rook")


def test_rows_and_columns_are_numbered_beside_their_squares(view):
    page = view(Board(6))
    for numbers, start, length in (("row-numbers", "y", "height"), ("column-numbers", "x", "width")):
        assert page.locator(f"#{numbers} span").all_inner_texts() == list("012345")
        square = page.locator('[aria-label^="row 4, column 4:"]').bounding_box()
        number = page.locator(f"#{numbers} span").nth(4).bounding_box()
        assert square[start] < number[start] < square[start] + square[length]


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
    assert all(page.is_visible(element) for element in ("#board", "#status", "#text"))


@pytest.mark.parametrize("window", [(1366, 625), (667, 320), (360, 640)])
def test_nothing_moves_during_a_search(view, window):
    page = view(Board(14), window=window)
    places = page.evaluate(
        """() => ["", "step", "skip", "step", "skip", "play", "play", "end"].map(button => {
            document.getElementById(button)?.click();
            const boxes = [...document.querySelectorAll("button, #speed, tr")].map(e => e.getBoundingClientRect());
            return boxes.map(box => [box.x, box.y]);
        })"""
    )
    assert all(place == places[0] for place in places)


@pytest.mark.parametrize("window", [(1366, 625), (360, 640)])
def test_a_long_number_stays_on_one_line_and_in_its_cell(view, window):
    page = view(Board(32), "rook", window)
    assert len(set(page.eval_on_selector_all("#depths tr", "all => all.map(row => row.offsetHeight)"))) == 1
    assert page.eval_on_selector_all("td", "all => all.every(cell => cell.scrollWidth <= cell.clientWidth)")
    says(page, "memory", "peak at 2.63 \N{MULTIPLICATION SIGN} 10³⁵.")
