"""The board as text, and the paste box."""

import random

import pytest

from nqueens_core import Board
from nqueens_core.drawing import FORMS

from .browser import THREE_QUEENS, click_square, paste, press, random_board, says, shown

pytestmark = pytest.mark.slow


def test_the_text_under_the_board_parses_to_the_same_board(view):
    page, rng = view(Board(1)), random.Random(3)
    for board in [Board(1), Board(2, blocked=[(0, 0), (0, 1)]), *(random_board(rng, n, n) for n in (3, 8))]:
        paste(page, board.to_text())
        assert shown(page) == Board.parse(page.inner_text("#text")) == board


def copied(page):
    press(page, "copy")
    page.fill("#pasted", "")
    page.press("#pasted", "ControlOrMeta+v")
    return Board.parse(page.input_value("#pasted"))


def test_copy_leaves_out_the_pieces_of_a_search_until_they_are_kept(view):
    page = view(THREE_QUEENS)
    press(page, "step")
    assert copied(page) == THREE_QUEENS
    says(page, "copied", "without the search's pieces")
    press(page, "keep")
    assert copied(page) == THREE_QUEENS.toggle(0, 0)


def test_copy_names_the_option_for_rooks_only_while_the_text_shows_none(view):
    page = view(Board(4), "rook")
    press(page, "copy")
    says(page, "copied", "--piece rook")
    click_square(page, 0, 0)
    press(page, "copy")
    assert page.inner_text("#copied") == "Copied."


def read(page, text, base=None):
    """What the paste box makes of the text: a board and its piece, or a message."""
    found = page.evaluate(
        """([text, base]) => {
            try { return readBoard(text, "queen", base).board; }
            catch (error) { if (error instanceof InputError) return error.message; throw error; }
        }""",
        [text, base],
    )
    if isinstance(found, str):
        return found
    return Board(found["n"], found["pieces"], blocked=found["blocked"]), found["piece"]


def test_the_paste_box_reads_all_that_solve_prints(view):
    page, rng = view(Board(1)), random.Random(5)
    for n in (1, 2, 3, 4, 11, 32):
        board, piece = Board.from_columns(rng.sample(range(n), n)), rng.choice(["queen", "rook"])
        for form in FORMS:
            named = "queen" if form in ("columns", "matrix", "csplib") else piece
            assert read(page, board.to_text(form, piece) + "\r\n") == (board, named), form
        board = random_board(rng, n, n)
        for form in ("grid", "csplib", "svg"):
            assert read(page, board.to_text(form)) == (board, "queen"), form


def test_the_paste_box_reads_typed_boards(view):
    page, solution = view(Board(1)), (Board.from_columns([1, 3, 0, 2]), "queen")
    for text in ["[1, 3, 0, 2]", "(2,4,1,3,)", "1\t3\t0\t2", "1\n3\n\n0\n2", "\ufeff.q..\r\n...q\r\n\r\nq...\r\n..q."]:
        assert read(page, text) == solution, text
    assert read(page, "1 -1 0 -1") == read(page, "2 0 1 0", 1) == (Board(4, [(0, 1), (2, 0)]), "queen")
    assert read(page, "0 0 0", 0) == (Board.from_columns([0, 0, 0]), "queen")


def test_the_paste_box_refuses_what_it_could_misread(view):
    page = view(THREE_QUEENS)
    for text, cause in {
        "": "empty",
        "1 2 2 3": "count from",
        "2 0 0 0": "count from",
        "0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0": "count from",
        "0 4 1 2": "no column 4",
        "1302": "1302 is too large",
        "1 3 0 2\n2 0 3 1": "one board",
        "Q .\n. Q\n\n. Q\nQ .": "one whole board",
        "Q . .\n. Q\n. . .": "row 1 has 2",
        "Q .\n. R": "both",
        "X .\n. Q": "not a board",
        "1,,0,2": "a comma",
        "1, 3, 0, 2,": "a comma",
        "[1, 3, 0, 2],": "a comma",
        ";1;0": "a semicolon",
        "1\t\t0\t2": "blank cell",
        "\t1\t0\t2": "blank cell",
        "(1, 2)": "not a board",
        "[[0,1],[1,3],[2,0],[3,2]]": "not a board",
        "Solution 1\n1 3 0 2": "not a board",
        "99999999999/Q": "do not fit",
        "letting n = 2\nletting init = []\nletting blocks = [[0,1]]": "off the",
        "<svg></svg>": "drawing",
        str(list(range(33))): "from 1 to 32",
    }.items():
        assert cause in read(page, text), text
    paste(page, "<b>8</b>")
    says(page, "refusal", "<b>8</b>")
    assert shown(page) == THREE_QUEENS
