"""Placing pieces, and what the page says when some are lost."""

import random

import oracle
import pytest
from playwright.sync_api import expect

from nqueens_core import Board

from .browser import THREE_QUEENS, click_square, paste, press, says, shown, squares

pytestmark = pytest.mark.slow


def test_the_attacks_that_are_drawn_agree_with_the_oracle(view):
    page, rng, board = view(Board(5)), random.Random(6), Board(5)
    for piece in ["queen", "rook"]:
        page.select_option("#piece", piece)
        for _ in range(6):
            square = rng.randrange(5), rng.randrange(5)
            click_square(page, *square)
            board = board.toggle(*square)
            pairs = oracle.attacking_pairs(board.squares, piece)
            assert squares(page, "occupied") == set(board.squares)
            assert squares(page, "attacked") == {square for pair in pairs for square in pair}
            assert page.locator("#attacks path").count() == len(pairs)


def test_the_keyboard_alone_solves_a_board_and_undoes_it(view):
    page = view(Board(4))
    keys = {"r": "ArrowRight", "l": "ArrowLeft", "d": "ArrowDown", "t": "Tab", "s": "Space", "e": "Enter"}
    for letter in "trs" + "drrre" + "dllls" + "drrs":
        page.keyboard.press(keys[letter])
    says(page, "status", "A solution")
    page.keyboard.press("Control+z")
    says(page, "status", "3 of 4 queens")
    for letter in "tte":  # to Play, then Step
        page.keyboard.press(keys[letter])
    assert shown(page).columns() == [1, 3, 0, 2]


def test_blocked_squares_take_no_piece_until_they_are_opened(view):
    page = view(Board(4), address="#n=4&pieces=0.1&blocked=2.2")
    click_square(page, 2, 2)
    says(page, "notice", "blocked")
    page.check("#blocking")
    click_square(page, 3, 0)
    click_square(page, 2, 2)
    assert shown(page) == Board(4, [(0, 1)], blocked=[(3, 0)])
    press(page, "clear")
    assert shown(page) == Board(4, blocked=[(3, 0)])
    press(page, "unblock")
    assert shown(page) == Board(4)


def test_a_smaller_size_and_then_a_larger_one_loses_no_piece(view):
    page = view(THREE_QUEENS)
    press(page, "lock")
    page.select_option("#size", "5")
    assert shown(page) == Board(5, [(1, 4), (4, 2)])
    page.select_option("#size", "9")
    assert shown(page) == Board(9, THREE_QUEENS.squares)
    press(page, "undo", "undo")
    assert shown(page) == THREE_QUEENS


CROWDED = "#n=8&pieces=0.0,6.1,7.3&blocked=1.4,5.7"


def test_a_loss_is_reported_beside_the_board_and_one_undo_mends_it(view):
    page = view(Board(8), address=CROWDED)
    before = shown(page)
    for act, loss in (
        (lambda: page.select_option("#size", "6"), "2 queens and 1 blocked square"),
        (lambda: paste(page, "0 4 7 5 2 6 1 3"), "2 blocked squares"),
        (lambda: (press(page, "blocking"), click_square(page, 0, 0)), "1 queen"),
        (lambda: press(page, "unblock"), "2 blocked squares"),
        (lambda: page.dblclick("#clear"), "3 queens"),
    ):
        act()
        says(page, "notice", f"Removed {loss}. Undo brings")
        press(page, "undo")
        assert shown(page) == before


def test_after_load_the_message_about_the_paste_is_in_sight(view):
    page = view(Board(8), window=(360, 640), address=CROWDED)
    paste(page, "1 3 0 2")
    says(page, "notice", "Read as a list of columns: 4 queens")
    for element in ("#board", "#notice"):
        expect(page.locator(element)).to_be_in_viewport(ratio=0.99)
    paste(page, "1 3 0 9")
    for element in ("#pasted", "#refusal"):
        expect(page.locator(element)).to_be_in_viewport(ratio=0.99)


def test_a_piece_that_the_search_takes_back_is_not_reported_as_lost(view):
    page = view(Board(4))
    click_square(page, 0, 0)
    press(page, "step", "step")
    says(page, "status", "Went back")
    assert page.inner_text("#notice") == ""
    press(page, "undo", "undo")
    says(page, "notice", "Removed 1 queen. Redo brings it back.")


def test_undo_across_a_change_of_size_keeps_the_focus_on_the_board(view):
    page = view(Board(4))
    page.select_option("#size", "8")
    page.focus('[aria-label^="row 6, column 2:"]')
    for key in ("Control+z", "ArrowLeft", "Space"):
        page.keyboard.press(key)
    assert shown(page) == Board(4, [(3, 1)])
