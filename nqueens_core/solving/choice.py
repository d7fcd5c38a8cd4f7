"""The choices of algorithm that several calls share. One that loads Numba is imported only when it is chosen."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from nqueens_core.board import Board
from nqueens_core.counting.color_split.board_plan import allowed_squares, plan_for
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.counting.plan import Plan
from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_PERMANENT, LARGEST_SEARCH, MOST_COUNTED, Piece
from nqueens_core.position import Position
from nqueens_core.solving.construction import constructed_completion
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.matching import match_rooks, useful_squares
from nqueens_core.solving.puzzle import Puzzle
from nqueens_core.solving.rook_polynomial import count_avoiding, count_within, quickest_tour
from nqueens_core.solving.start import blocked_by_row, empty_rows, is_empty, open_lines

MOST_ROWS_WITHOUT_REPAIR = 1_000  # Another number would change the solution that a seed gives.
TRIES_AT_REPAIR = 3
LARGEST_LISTED_ROW_BY_ROW = 62  # a row's bit mask must fit a signed word
PUZZLES_LISTED_ROW_BY_ROW = range(11, 19)  # Smaller ones are not worth a forecast, and larger ones are wanted lazily.

# These times are those of the typical core of `Stratum.work`. They choose between exact counts, or refuse one.
SECONDS_A_TERM, SECONDS_TO_START_A_PERMANENT = 2e-9, 1e-3
SECONDS_TO_LOAD_THE_JOIN = 0.2  # A shorter completion search is not worth loading the color split's kernels for.
SECONDS_WORTH_A_FORECAST = 0.05  # of the completion search, which takes some milliseconds itself


def any_completion(board: Board, piece: Piece, deadline: Deadline, seed: int | None) -> list[int] | None:
    """A solution's columns, for a board with no conflict, or None if it is proved to have none. A seed shuffles."""
    deadline.check()  # on the largest boards, even the look for conflicts takes a good part of a second
    if piece == "rook":
        return match_rooks(board, deadline, seed)
    if empty_rows(board) > MOST_ROWS_WITHOUT_REPAIR:
        # A puzzle that was cut from the constructed solution may have few others, which repair would not find.
        if seed is None and (columns := constructed_completion(board)):
            return columns
        from nqueens_core.solving.repair import repair_queens

        for attempt in range(TRIES_AT_REPAIR):
            if columns := repair_queens(board, (seed or 0) + attempt, deadline):
                return columns
    if empty_rows(board) > LARGEST_SEARCH:
        raise InputError(
            f"repair found no solution, which does not prove that there is none, and {empty_rows(board):,} empty rows "
            f"is past the limit of {LARGEST_SEARCH:,} for a complete search"
        )
    from nqueens_core.solving.completion import first_found

    return first_found(board, deadline, seed)


def is_listed_row_by_row(puzzle: Puzzle) -> bool:
    """That search takes far cheaper steps than the completion search, but meets the dead ends of a puzzle later."""
    board = puzzle.board
    if puzzle.piece == "rook":
        return False
    if is_empty(board):
        return board.n <= LARGEST_LISTED_ROW_BY_ROW
    return board.n in PUZZLES_LISTED_ROW_BY_ROW and seconds_row_by_row(board.n) < puzzle.seconds_to_search


class RookCount(NamedTuple):
    seconds: float  # forecast
    count: Callable[[Deadline], int]


def quickest_rook_count(puzzle: Puzzle) -> RookCount:
    """For a board that has a solution. Each further way is weighed only if those before it are slow."""
    ways = []
    for way in _rook_counts(puzzle):
        ways.append(way)
        if min(way.seconds for way in ways) <= SECONDS_WORTH_A_FORECAST:
            break
    return min(ways, key=lambda way: way.seconds)


def _rook_counts(puzzle: Puzzle) -> Iterator[RookCount]:
    board, deadline = puzzle.board, puzzle.deadline
    m, blocked = empty_rows(board), blocked_by_row(board, deadline)
    tour = quickest_tour(blocked, deadline, fills_every_row=False)
    ways = [RookCount(tour.seconds, partial(count_avoiding, tour, m))]
    if 0 < m <= LARGEST_PERMANENT:
        ways.append(RookCount(SECONDS_TO_START_A_PERMANENT + 2**m * SECONDS_A_TERM, partial(_by_permanent, board)))
    yield min(ways, key=lambda way: way.seconds)

    # With under a quarter of the squares blocked, there are too many allowed ones to tour and solutions to visit.
    if 4 * sum(map(len, blocked.values())) < m * m or puzzle.matching is None:
        return
    useful = useful_squares(board, puzzle.matching, deadline)
    tour = quickest_tour(useful, deadline, fills_every_row=True)
    yield RookCount(tour.seconds, partial(count_within, tour))

    _, columns = open_lines(board)
    useless = [(row, column) for row in useful for column in columns if column not in useful[row]]
    narrowed = Board.from_position(Position(board.n, board.squares, useless))
    yield RookCount(Puzzle(narrowed, "rook", deadline).seconds_to_search, partial(_by_search, narrowed))


def _by_search(board: Board, deadline: Deadline) -> int:
    from nqueens_core.solving.completion import Search

    return Search(board, "rook", *open_lines(board)).count_the_rest(deadline)


def _by_permanent(board: Board, deadline: Deadline) -> int:
    from nqueens_core.solving.permanent import permanent

    (rows, columns), blocked = open_lines(board), set(board.blocked)
    return permanent([[(row, column) not in blocked for column in columns] for row in rows], deadline)


def faster_color_split(puzzle: Puzzle, time_limit: float = math.inf) -> Plan | None:
    """The color split of a board of queens, if it is forecast to beat the completion search."""
    board = puzzle.board
    if board.n > MOST_COUNTED["queen"]:
        return None
    seconds_to_beat = puzzle.seconds_to_search - SECONDS_TO_LOAD_THE_JOIN
    if seconds_to_beat < 0:
        return None
    plan = plan_for(allowed_squares(board))
    # Where one unit outlasts the time limit neither way will finish, and only the completion search stops on time.
    if any(stratum.work > time_limit for stratum in plan.strata):
        return None
    return plan if plan.total_work < seconds_to_beat else None


def seconds_row_by_row(n: int) -> float:
    """At most, which is on the empty board. Its count searches only the left half."""
    return 2 * FirstRow(n).total_work
