"""A page that was written with pieces or blocked squares."""

import oracle
import pytest

from nqueens_core import Board

from .browser import click_square, paste, play_to_the_end, press, says, shown, squares, table_column

pytestmark = pytest.mark.slow

PUZZLE = Board(8, [(3, 5)], blocked=[(1, 4), (6, 6)])
ANSWERS = [columns for columns in oracle.solutions(8, given=PUZZLE.squares) if columns[1] != 4 and columns[6] != 6]
ON_A_BLOCKED_SQUARE = "0 4 7 5 2 6 1 3"
WITHOUT_THE_GIVEN_QUEEN = "3 1 6 2 5 7 4 0"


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


def test_clear_and_unblock_all_leave_the_givens(view):
    page = view(PUZZLE, address="#n=8&pieces=3.5,0.0&blocked=1.4,6.6,7.7")
    press(page, "clear", "clear", "unblock")
    assert shown(page) == PUZZLE


def test_a_locked_puzzle_refuses_a_paste_that_contradicts_a_given_and_names_it(view):
    page = view(PUZZLE)
    for text, given in {
        "1 3 0 2": "the puzzle is 8",
        ON_A_BLOCKED_SQUARE: "blocks row 1, column 4",
        WITHOUT_THE_GIVEN_QUEEN: "has a queen on row 3, column 5",
        "2 -1 -1 -1 0 -1 -1 -1": "has a queen on row 3, column 5",  # attacked along a diagonal
        Board(8, blocked=[(3, 5)]).to_text(): "has a queen on row 3, column 5",
        Board(
            8, [(row, column) for row in (0, 7) for column in (0, 3, 4, 6)]
        ).to_text(): "row 3, column 5",  # 9 with it
    }.items():
        paste(page, text)
        says(page, "refusal", given)
        assert shown(page) == PUZZLE


def test_a_paste_on_a_locked_puzzle_gains_the_givens_that_it_leaves_out(view):
    page = view(PUZZLE)
    paste(page, Board(8, [(row, column) for row, column in enumerate(ANSWERS[0]) if row != 3]).to_text())
    says(page, "notice", "7 queens on 8 \N{MULTIPLICATION SIGN} 8. Kept 1 given queen and 2 given blocked squares.")
    assert shown(page) == Board(8, enumerate(ANSWERS[0]), blocked=PUZZLE.blocked)
    assert is_called_a_solution(page)


def test_a_list_pasted_on_an_unlocked_puzzle_keeps_the_blocked_squares(view):
    page = view(PUZZLE)
    press(page, "lock")
    paste(page, str(ANSWERS[0]))
    assert shown(page) == Board(8, enumerate(ANSWERS[0]), blocked=PUZZLE.blocked)
    assert is_called_a_solution(page)
    another_puzzle = Board(8, [(0, 0)], blocked=[(7, 7)])
    paste(page, another_puzzle.to_text())
    assert shown(page) == another_puzzle


def test_a_paste_on_an_unlocked_puzzle_says_what_became_of_each_kind_of_given(view):
    page = view(PUZZLE, address="#n=8&pieces=3.5,0.0&blocked=1.4,6.6")
    press(page, "lock")
    paste(page, WITHOUT_THE_GIVEN_QUEEN)
    assert "Kept 2 given blocked squares. Removed 1 given queen and 1 queen. Undo" in page.inner_text("#notice")
    press(page, "unblock", "load")
    assert page.inner_text("#notice").endswith("8. Added 2 given blocked squares.")


def test_the_greyed_lock_takes_no_click_and_no_key(view):
    page = view(PUZZLE)
    press(page, "lock")
    for tick in (lambda: press(page, "lock"), lambda: page.press("#lock", "Space")):
        press(page, "clear")
        tick()
        press(page, "undo")
        assert (shown(page), page.is_checked("#lock")) == (PUZZLE, False)


def test_a_puzzle_tells_right_moves_from_wrong_only_once_a_search_is_asked_for(view):
    page, right = view(PUZZLE), ANSWERS[0][0]
    wrong = min({0, 1, 3, 4, 6, 7} - {answer[0] for answer in ANSWERS})  # the given queen attacks columns 2 and 5
    told = []
    for column in (right, wrong):
        press(page, "clear")
        click_square(page, 0, column)
        told.append(page.inner_text("#panel") + page.inner_text("#depth-first"))
    assert told[0] == told[1]
    press(page, "step")
    says(page, "outlook", "No solution lies ahead")
    assert table_column(page, "boards")[-1] == 0


def test_a_puzzle_whose_givens_attack_each_other_says_so(view):
    page = view(Board(4, [(0, 0), (1, 1)]))
    says(page, "status", "The givens attack each other")
    press(page, "step", "skip")
    says(page, "outlook", "cannot start")
    assert squares(page, "added") == set()


def test_the_search_finds_the_answers_of_the_puzzle(view):
    page = view(PUZZLE)
    play_to_the_end(page)
    says(page, "status", f"{len(ANSWERS)} solutions found")


def test_a_board_that_is_not_the_puzzle_is_no_solution_and_says_which_given_it_lacks(view):
    page = view(PUZZLE)
    for leave, given in (
        (lambda: paste(page, ON_A_BLOCKED_SQUARE), "blocks row 1, column 4"),
        (lambda: paste(page, WITHOUT_THE_GIVEN_QUEEN), "has a queen on row 3, column 5"),
        (lambda: paste(page, "1 3 0 2"), "is 8"),
        (lambda: press(page, "unblock", "skip"), "blocks row 1, column 4"),
        (lambda: (page.select_option("#piece", "rook"), press(page, "skip")), "is for queens"),
    ):
        press(page, "lock")
        leave()
        says(page, "status", "Complete, but not the puzzle.")
        says(page, "status", f"the puzzle {given}")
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


def test_back_to_the_puzzle_says_which_givens_it_puts_back_and_that_it_locks_them(view):
    page = view(Board(8, [(1, 4), (4, 2)], blocked=[(0, 0)]))
    page.uncheck("#lock")
    press(page, "clear", "unblock", "back")
    says(page, "notice", "Put back 2 given queens and 1 given blocked square. The givens are locked again.")
    click_square(page, 7, 7)
    press(page, "back")
    assert page.inner_text("#notice") == "Removed 1 queen. Undo brings it back."
