"""The search and its table."""

import random
from collections import deque

import oracle
import pytest

from nqueens_core import Board
from nqueens_core.breadth_first import boards_by_depth

from .browser import (
    THREE_QUEENS,
    click_square,
    play_to_the_end,
    press,
    random_board,
    says,
    shown,
    squares,
    table_column,
)

pytestmark = pytest.mark.slow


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


def test_step_backtracks_and_play_pauses_at_the_first_solution(view):
    page = view(Board(8))
    press(page, *["step"] * 6)
    assert squares(page, "occupied") == set(enumerate([0, 2, 4, 1]))
    says(page, "status", "Went back to row 4")
    says(page, "memory", "It holds 5 now")
    page.fill("#speed", "12")
    press(page, "play")
    says(page, "status", "A solution")
    assert shown(page).columns() == oracle.solutions(8)[0]


def test_a_paused_search_takes_no_more_steps(view):
    shared = view(Board(8))
    with shared.context.browser.new_page(offline=True) as page:  # a clock cannot be taken off the shared tab
        page.clock.install()
        page.goto(shared.url)
        press(page, "play")
        page.clock.run_for(1000)
        press(page, "play")
        paused = table_column(page, "visited")
        page.clock.run_for(1000)
        assert table_column(page, "visited") == paused
        assert sum(paused) > 2


def test_a_finished_search_says_that_it_starts_again(view):
    page = view(Board(4))
    press(page, "skip", "skip", "skip")
    says(page, "status", "finished")
    assert page.inner_text("#notice") == ""
    for button in ("skip", "step", "play"):
        press(page, button)
        says(page, "notice", "started again")
        press(page, "undo")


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


def test_a_large_board_announces_its_far_solution_and_its_uncounted_depths(view):
    page = view(Board(20))
    says(page, "depths", "not counted")
    says(page, "memory", "or more")
    assert page.is_visible("#not-counted")
    says(page, "outlook", "28 hours")
    press(page, "skip")
    says(page, "status", "A solution")
    assert oracle.is_queens_solution(shown(page).columns())


def test_pause_stops_a_long_run_to_the_next_solution(view):
    page = view(Board(32, blocked=[(31, column) for column in range(32)]))
    press(page, "step")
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


def test_depth_first_is_argued_for_only_where_its_stack_is_smaller_than_the_queue(view):
    page = view(Board(1))
    for n in (1, 2, 3, 4):
        page.select_option("#size", str(n))
        _, peak = real_queue(Board(n), "queen")
        says(page, "memory", f"queue would peak at {peak}." if peak > n + 1 else "too small")


def test_the_table_of_depths_explains_each_heading(view):
    page = view(Board(8))
    assert page.locator("dt:visible").all_inner_texts() == page.locator("th").all_inner_texts()
