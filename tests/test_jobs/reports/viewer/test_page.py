"""The viewer, in a real headless browser."""

import os
import random
import shutil
from collections import deque

import oracle
import pytest
from playwright.sync_api import expect, sync_playwright

from jobs.reports.viewer.page import page as page_html
from nqueens_core import Board
from nqueens_core.breadth_first import boards_by_depth
from nqueens_core.drawing import FORMS

THREE_QUEENS = Board(8, [(1, 4), (4, 2), (7, 3)])


@pytest.fixture(scope="module")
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

    def open_page(board, piece="queen", window=(800, 400)):
        file = tmp_path / "board.html"
        file.write_text(page_html(board, piece), encoding="utf-8")
        tab.set_viewport_size({"width": window[0], "height": window[1]})
        tab.goto(file.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    tab.emulate_media(media="null", forced_colors="null", color_scheme="null")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def squares(page, kind):
    marked = page.evaluate("kind => [...document.querySelectorAll('.square')].map(s => s.matches(kind))", f".{kind}")
    return {divmod(i, round(len(marked) ** 0.5)) for i, is_marked in enumerate(marked) if is_marked}


def shown(page):
    return Board(int(page.input_value("#size")), squares(page, "occupied"), blocked=squares(page, "blocked"))


def click_square(page, row, column):
    page.click(f'[aria-label^="row {row}, column {column}:"]', force=True)


def press(page, *buttons):
    """By a real click, but with no wait for the button to stand still."""
    for button in buttons:
        page.click(f"#{button}", force=True)


def table_column(page, kind):
    return [int(text.replace(",", "")) for text in page.locator(f"td.{kind}").all_inner_texts()]


def says(page, element, text):
    expect(page.locator(f"#{element}")).to_contain_text(text, timeout=60_000)


def play_to_the_end(page):
    page.fill("#speed", "12")
    page.uncheck("#pause-at-solutions")
    press(page, "play")
    says(page, "status", "finished")


def paste(page, text):
    page.fill("#pasted", text)
    press(page, "load")


def random_board(rng, n, most_pieces):
    every = rng.sample([(r, c) for r in range(n) for c in range(n)], n * n)
    pieces = rng.randint(0, most_pieces)
    return Board(n, every[:pieces], blocked=every[pieces : pieces + rng.choice([0, n])])


def real_queue(board, piece):
    """The number of boards at each depth, and the most that a first-in, first-out queue holds."""
    rows = sorted(set(range(board.n)) - {row for row, _ in board.squares})
    sizes, queue, peak = [0] * (len(rows) + 1), deque([[]]), 1
    while queue:
        added = queue.popleft()
        sizes[len(added)] += 1
        if len(added) < len(rows):
            for square in ((rows[len(added)], column) for column in range(board.n)):
                attacked = any(oracle.attack(square, other, piece) for other in [*board.squares, *added])
                if not attacked and square not in board.blocked:
                    queue.append([*added, square])
        peak = max(peak, len(queue))
    return sizes, peak


# Placing pieces


def test_conflicts_agree_with_the_oracle(view):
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
    page = view(Board(4, [(0, 1)], blocked=[(2, 2)]))
    click_square(page, 2, 2)
    says(page, "notice", "blocked")
    page.check("#blocking")
    click_square(page, 3, 0)
    click_square(page, 2, 2)
    assert shown(page) == Board(4, [(0, 1)], blocked=[(3, 0)])
    press(page, "clear")
    assert shown(page) == Board(4, blocked=[(3, 0)])
    press(page, "clear")
    assert shown(page) == Board(4)


def test_the_size_changes_on_the_page(view):
    page = view(THREE_QUEENS)
    page.select_option("#size", "5")
    assert shown(page) == Board(5, [(1, 4), (4, 2)])
    page.select_option("#size", "12")
    assert shown(page) == Board(12, THREE_QUEENS.squares)
    press(page, "clear")
    assert table_column(page, "boards") == boards_by_depth(12)
    press(page, "undo", "undo", "undo")
    assert shown(page) == THREE_QUEENS


# The search


def test_the_search_goes_on_from_placed_queens_and_can_be_undone(view):
    page = view(Board(8))
    for square in THREE_QUEENS.squares:
        click_square(page, *square)
    press(page, "step")
    assert shown(page) == THREE_QUEENS.toggle(0, 0)
    assert squares(page, "added") == {(0, 0)}
    press(page, "skip")
    assert shown(page).columns() == oracle.solutions(8, given=THREE_QUEENS.squares)[0]
    press(page, "undo")
    assert shown(page) == THREE_QUEENS
    press(page, "redo")
    says(page, "status", "1 solution found")


def test_pieces_that_attack_each_other_start_no_search(view):
    board = Board(4, [(0, 0), (1, 1)])
    page = view(board)
    press(page, "step", "skip")
    says(page, "outlook", "attack each other")
    assert shown(page) == board


def test_a_click_during_a_search_loses_nothing(view):
    page, solutions = view(Board(8)), oracle.solutions(8)
    press(page, "skip", "skip", "play")
    click_square(page, 0, 7)
    says(page, "notice", "paused")
    says(page, "status", "2 solutions found")
    press(page, "skip")
    assert shown(page).columns() == solutions[2]
    press(page, "keep")
    click_square(page, 0, 0)
    assert shown(page) == Board.from_columns(solutions[2]).toggle(0, 0)
    press(page, "undo", "undo")
    says(page, "status", "3 solutions found")
    press(page, "end")
    assert shown(page) == Board(8)


def test_step_play_and_pause(view):
    page = view(Board(8))
    press(page, *["step"] * 6)
    assert squares(page, "occupied") == set(enumerate([0, 2, 4, 1]))
    says(page, "status", "Went back to row 4")
    says(page, "memory", "It holds 5 now")
    press(page, "play", "play")
    paused = table_column(page, "visited")
    page.wait_for_timeout(600)
    assert table_column(page, "visited") == paused
    page.fill("#speed", "12")
    press(page, "play")
    says(page, "status", "A solution")
    assert shown(page).columns() == oracle.solutions(8)[0]


@pytest.mark.parametrize(("n", "piece", "peak"), [(8, "queen", 573), (4, "rook", 24)])
def test_the_search_visits_what_passes_through_a_real_queue(view, n, piece, peak):
    page = view(Board(n), piece)
    says(page, "memory", f"queue would peak at {peak}.")
    play_to_the_end(page)
    assert (table_column(page, "visited"), peak) == real_queue(Board(n), piece)
    assert table_column(page, "boards") == boards_by_depth(n, piece)
    says(page, "status", f"{len(oracle.solutions(n, piece))} solutions found")


def test_random_boards_are_searched_as_the_oracle_does(view):
    page, rng = view(Board(1)), random.Random(11)
    cases = [(random_board(rng, rng.randint(1, 6), 2), rng.choice(["queen", "rook"])) for _ in range(60)]
    cases = [(board, piece) for board, piece in cases if not oracle.attacking_pairs(board.squares, piece)]
    # The last of 32 columns is the sign bit, and these boards' open rows are far apart.
    legal = list(enumerate([*range(1, 31, 2), *range(0, 31, 2)]))
    cases += [(Board(32, legal[2:]), "rook"), (Board(32, legal[3:13] + legal[19:]), "queen")]
    for board, piece in cases:
        found = page.evaluate(
            """board => {
                const { sizes, peak } = countBreadthFirst(board);
                return [[...new Search(board).advance(Infinity).visited], sizes.map(Number), Number(peak)];
            }""",
            {"n": board.n, "piece": piece, "pieces": board.squares, "blocked": board.blocked},
        )
        sizes, peak = real_queue(board, piece)
        assert found == [sizes, sizes, peak], board


def test_a_far_solution_is_announced_and_can_be_skipped_to(view):
    page = view(Board(20))
    says(page, "outlook", "28 hours")
    press(page, "skip")
    says(page, "status", "A solution")
    assert oracle.is_queens_solution(shown(page).columns())


def test_a_long_skip_can_be_stopped(view):
    page = view(Board(32, blocked=[(31, column) for column in range(32)]))
    says(page, "outlook", "No solution in the next 1,000,000 steps")
    press(page, "skip")
    says(page, "status", "Searching")
    press(page, "play")
    says(page, "status", " row ")


def test_two_and_three_queens_have_no_solution(view):
    page = view(Board(1))
    for n, piece in [(2, "queen"), (3, "queen"), (3, "rook"), (4, "queen")]:
        page.select_option("#size", str(n))
        page.select_option("#piece", piece)
        for _ in ("before the search", "after it"):
            assert ("no solution" in page.inner_text("#status")) == (not oracle.solutions(n, piece))
            press(page, "skip")


def test_the_table_explains_its_words(view):
    page = view(Board(8))
    headings = page.locator("th").all_inner_texts()
    assert page.locator("dt:visible").all_inner_texts() == headings
    page.select_option("#size", "20")
    says(page, "depths", "not counted")
    says(page, "memory", "or more")
    assert page.locator("dt:visible").all_inner_texts() == [*headings, "Not counted"]


# Keeping a board


def test_a_reload_keeps_the_board_and_the_search(view):
    page = view(Board(6, blocked=[(0, 0)]))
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
    press(page, "clear")
    page.reload()
    assert shown(page) == Board(8)


def test_after_back_the_menu_and_the_board_agree(view):
    page = view(Board(4, [(0, 0), (1, 1)]))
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


def test_the_text_is_one_that_check_reads(view):
    page, rng = view(Board(1)), random.Random(3)
    for board in [Board(1), Board(2, blocked=[(0, 0), (0, 1)]), *(random_board(rng, n, n) for n in (3, 8))]:
        paste(page, board.to_text())
        assert shown(page) == Board.parse(page.inner_text("#text")) == board
    press(page, "copy")
    page.fill("#pasted", "")
    page.press("#pasted", "Control+v")
    assert Board.parse(page.input_value("#pasted")) == board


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
            named = "queen" if form in ("columns", "matrix") else piece
            assert read(page, board.to_text(form, piece) + "\r\n") == (board, named), form
        board = random_board(rng, n, n)
        for form in ("grid", "svg"):
            assert read(page, board.to_text(form)) == (board, "queen"), form


def test_the_paste_box_reads_typed_boards(view):
    page, solution = view(Board(1)), (Board.from_columns([1, 3, 0, 2]), "queen")
    for text in ["[1, 3, 0, 2]", "(2,4,1,3)", "1\t3\t0\t2", "1\n3\n\n0\n2", "\ufeff.q..\r\n...q\r\n\r\nq...\r\n..q."]:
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
        "1,,0,2": "not a board",
        "1\t\t0\t2": "blank cell",
        "\t1\t0\t2": "blank cell",
        "(1, 2)": "not a board",
        "[[0,1],[1,3],[2,0],[3,2]]": "not a board",
        "Solution 1\n1 3 0 2": "not a board",
        "99999999999/Q": "do not fit",
        "<svg></svg>": "drawing",
        str(list(range(33))): "from 1 to 32",
    }.items():
        assert cause in read(page, text), text
    paste(page, "<b>8</b>")
    says(page, "loaded", "<b>8</b>")
    assert shown(page) == THREE_QUEENS


# How it looks


@pytest.mark.parametrize("window", [(1366, 625), (667, 320), (360, 640)])
def test_the_board_the_verdict_and_the_buttons_share_the_first_screen(view, window):
    page = view(Board(8), "rook", window)
    for n in (8, 32):
        page.select_option("#size", str(n))
        page.evaluate("scrollTo(0, 0)")
        for element in ("diagram", "status", "play", "step", "skip", "undo", "clear", "end"):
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
