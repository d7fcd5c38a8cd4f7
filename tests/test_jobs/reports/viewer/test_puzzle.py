"""A page that was written with pieces or blocked squares."""

import oracle
from support import nqueens

from nqueens_core import Board

from .browser import click_square, paste, play_to_the_end, press, says, shown, squares

PUZZLE = Board(8, [(3, 5)], blocked=[(1, 4), (6, 6)])
ANSWERS = [columns for columns in oracle.solutions(8, given=PUZZLE.squares) if columns[1] != 4 and columns[6] != 6]
ON_A_BLOCKED_SQUARE = "0 4 7 5 2 6 1 3"


def is_called_a_solution(page):
    return "solution" in page.inner_text("#status").replace("no solution", "") or page.locator(".solved").count() > 0


def test_givens_are_shown_by_a_frame_and_named_to_a_screen_reader(view):
    page = view(PUZZLE)
    click_square(page, 0, 0)
    page.check("#blocking")
    click_square(page, 7, 7)
    givens = {*PUZZLE.squares, *PUZZLE.blocked}
    assert squares(page, "given") == squares(page, 'square[aria-label*="given"]') == givens
    assert page.locator(".square rect:visible").count() == page.locator(".given rect:visible").count() == len(givens)


def test_a_page_with_an_empty_board_is_no_puzzle(view):
    page = view(Board(4))
    paste(page, "1 3 0 2")
    assert is_called_a_solution(page)
    assert not page.is_visible("#back")


def test_no_edit_breaks_a_locked_puzzle(view):
    page = view(PUZZLE)

    def is_refused(element, cause):
        says(page, element, cause)
        assert (shown(page), page.input_value("#piece")) == (PUZZLE, "queen")

    for is_blocking in (False, True):
        page.set_checked("#blocking", is_blocking)
        click_square(page, 3, 5)
        is_refused("notice", "has a queen on row 3, column 5")
        click_square(page, 1, 4)
        is_refused("notice", "blocks row 1, column 4")
    page.select_option("#size", "5")
    is_refused("notice", "the puzzle is 8")
    page.select_option("#piece", "rook")
    is_refused("notice", "is for queens")
    paste(page, "1 3 0 2")
    is_refused("loaded", "the puzzle is 8")


def test_clear_and_unblock_all_leave_the_givens(view):
    page = view(PUZZLE, address="#n=8&pieces=3.5,0.0&blocked=1.4,6.6,7.7")
    press(page, "clear", "clear", "unblock")
    assert shown(page) == PUZZLE


def test_a_pasted_answer_is_held_to_the_puzzle(view):
    page = view(PUZZLE)
    paste(page, ON_A_BLOCKED_SQUARE)
    says(page, "loaded", "blocks row 1, column 4")
    assert shown(page) == PUZZLE
    paste(page, "3 1 6 2 5 7 4 0")  # solves 8 queens without the given one
    assert (3, 5) in squares(page, "attacked")
    assert not is_called_a_solution(page)
    paste(page, str(ANSWERS[0]))
    assert shown(page) == Board(8, enumerate(ANSWERS[0]), blocked=PUZZLE.blocked)
    assert is_called_a_solution(page)


def test_the_search_finds_the_answers_of_the_puzzle(view):
    page = view(PUZZLE)
    play_to_the_end(page)
    says(page, "status", f"{len(ANSWERS)} solutions found")


def test_an_unlocked_puzzle_calls_no_other_board_a_solution_and_can_be_gone_back_to(view):
    page = view(PUZZLE)
    for leave in (
        lambda: paste(page, ON_A_BLOCKED_SQUARE),
        lambda: paste(page, "1 3 0 2"),
        lambda: press(page, "unblock", "skip"),
        lambda: press(page, "clear", "skip"),
        lambda: (page.select_option("#piece", "rook"), press(page, "skip")),
    ):
        page.uncheck("#lock")
        leave()
        says(page, "status", "Complete, but not the puzzle.")
        assert not is_called_a_solution(page)
        press(page, "back")
        assert (shown(page), page.input_value("#piece"), page.is_checked("#lock")) == (PUZZLE, "queen", True)


def test_an_address_that_breaks_the_puzzle_is_no_solution(view):
    page = view(PUZZLE, address="#n=8&pieces=0.0,1.4,2.7,3.5,4.2,5.6,6.1,7.3")
    assert not is_called_a_solution(page)
    says(page, "status", "not the puzzle")
    press(page, "back")
    page.reload()
    assert shown(page) == PUZZLE


def test_a_grid_of_rooks_opens_as_rooks(view, tmp_path):
    nqueens("view", "--board", "-", "--to", tmp_path / "rooks.html", input="R . .\n. R .\n. . R\n")
    page = view(Board(1))
    page.goto((tmp_path / "rooks.html").as_uri())
    says(page, "status", "A solution.\n3 of 3 rooks")
