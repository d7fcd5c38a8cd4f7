"""The address, which keeps the board and the search."""

import pytest

from nqueens_core import Board

from .browser import THREE_QUEENS, click_square, press, says, shown, squares, table_column

pytestmark = pytest.mark.slow


def test_a_reload_keeps_the_board_and_the_search(view):
    page = view(Board(6, blocked=[(0, 0)]))
    press(page, "lock")
    page.select_option("#size", "7")
    click_square(page, 3, 1)
    page.reload()
    assert shown(page) == Board(7, [(3, 1)], blocked=[(0, 0)])
    press(page, "skip", "skip", "step")
    before = shown(page), page.inner_text("#status"), table_column(page, "visited")
    page.reload()
    assert (shown(page), page.inner_text("#status"), table_column(page, "visited")) == before


def test_a_reload_keeps_a_board_that_was_cleared(view):
    page = view(THREE_QUEENS)
    press(page, "lock", "clear")
    page.reload()
    assert shown(page) == Board(8)


def test_after_the_browsers_back_the_menu_and_the_board_agree(view):
    page = view(Board(4), address="#n=4&pieces=0.0,1.1")
    page.select_option("#piece", "rook")
    page.goto("about:blank")
    page.go_back()
    assert page.input_value("#piece") == "rook"
    says(page, "status", "2 of 4 rooks, no conflict")
    page.goto(page.url.replace("rook", "queen"))
    says(page, "status", "2 of 4 queens, 1 attacking pair")
    assert page.input_value("#piece") == "queen"


def test_a_bad_address_is_explained_as_text_and_changes_nothing(view):
    page = view(THREE_QUEENS)
    file = page.url
    for address, cause in {
        "n=33": "from 1 to 32",
        "n=4&pieces=0.4": "off the 4",
        "n=4&pieces=1.1&blocked=1.1": "twice",
        "n=4&pieces=1": "row.column",
        "n=4&steps=-1": "whole number",
        "n=4&queens=0.1": "queens",
        "n=4&piece=<b>king</b>": "<b>king</b>",
    }.items():
        page.goto(f"{file}#{address}")
        says(page, "notice", cause)
        assert shown(page) == THREE_QUEENS


def test_a_link_with_a_stray_last_character_stays_in_the_address_bar(view):
    page = view(Board(8), address="#n=4&pieces=0.1)")
    says(page, "notice", "row.column")
    assert page.evaluate("location.hash") == "#n=4&pieces=0.1)"
    press(page, "play")  # a search that plays would write its own address over the next link
    page.goto(page.url.split("#")[0] + "#n=4&steps=3.")
    says(page, "notice", "whole number")
    assert (page.evaluate("location.hash"), page.inner_text("#play")) == ("#n=4&steps=3.", "Play")
    press(page, "end")
    click_square(page, 0, 0)
    assert page.evaluate("location.hash") == "#n=8&piece=queen&pieces=0.0"


def test_nothing_that_is_clicked_while_a_search_is_restored_loses_its_place(view):
    address = f"#n=32&piece=queen&steps={10**14}"
    page = view(Board(8), address=address)
    click_square(page, 0, 0)
    assert page.url.endswith(address)
    says(page, "status", "Restoring the search")
    for buttons in (["play"], ["step"], ["skip"], ["end", "undo"]):
        press(page, *buttons)
        says(page, "status", "Restoring is paused")
        assert page.evaluate("location.hash") == address


def test_a_paused_restoring_goes_on_to_the_saved_step(view):
    page, steps = view(Board(14)), 2_500_000
    # In one script, so that Pause comes before the restoring can end.
    page.evaluate(
        """steps => {
            addEventListener("hashchange", () => document.getElementById("play").click());
            location.hash = `n=14&steps=${steps}`;
        }""",
        steps,
    )
    says(page, "status", "Restoring is paused")
    press(page, "play")
    says(page, "status", " row ")
    # Each board but the first was reached by one step, and left by another unless it is still on the stack.
    assert 2 * (sum(table_column(page, "visited")) - 1) - len(squares(page, "added")) == steps
