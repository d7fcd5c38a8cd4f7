"""Which algorithm takes which puzzle. Each is imported only when it is chosen, since most of them load Numba."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from nqueens_core.board import Board
from nqueens_core.counting.color_split.board_plan import allowed_squares, plan_for
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.counting.plan import Plan
from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_PERMANENT, LARGEST_SEARCH, MOST_COUNTED, Piece
from nqueens_core.solving.construction import constructed_completion
from nqueens_core.solving.matching import match_rooks
from nqueens_core.solving.rook_polynomial import count_avoiding, count_within, quickest_tour
from nqueens_core.solving.start import Deadline, blocked_by_row, empty_rows, is_empty, open_lines

MOST_ROWS_WITHOUT_REPAIR = 1_000  # Another number would change the solution that a seed gives.
TRIES_AT_REPAIR = 3
LARGEST_LISTED_ROW_BY_ROW = 62  # a row's bit mask must fit a signed word
PUZZLES_LISTED_ROW_BY_ROW = range(11, 19)  # Smaller ones are not worth a forecast, and larger ones are wanted lazily.

# These times are those of the typical core of `Stratum.work`. They choose between exact counts, or refuse one.
SECONDS_A_STEP = 55e-9  # of the completion search: n=16 with a queen on (0, 7) is 107 million steps, and took 5.9 s
SECONDS_A_TERM, SECONDS_TO_START_A_PERMANENT = 2e-9, 1e-3
SECONDS_TO_LOAD_THE_JOIN = 0.2  # A shorter completion search is not worth loading the color split's kernels for.
SECONDS_WORTH_A_FORECAST = 0.05  # of the completion search, which takes some milliseconds itself


def is_ruled_out(board: Board, piece: Piece, deadline: Deadline) -> bool:
    """Whether it takes no search to see that there is no solution. For rooks it never takes one."""
    if board.count_conflicts(piece):
        return True
    return piece == "rook" and bool(board.blocked) and match_rooks(board, deadline) is None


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


def is_listed_row_by_row(board: Board, piece: Piece) -> bool:
    """That search takes far cheaper steps than the completion search, but meets the dead ends of a puzzle later."""
    if piece == "rook":
        return False
    if is_empty(board):
        return board.n <= LARGEST_LISTED_ROW_BY_ROW
    return board.n in PUZZLES_LISTED_ROW_BY_ROW and seconds_row_by_row(board.n) < seconds_to_search(board, piece)


class RookCount(NamedTuple):
    seconds: float  # forecast
    count: Callable[[Deadline], int]


def quickest_rook_count(board: Board) -> RookCount:
    """For a board that has a solution."""
    m, blocked = empty_rows(board), blocked_by_row(board)
    tour = quickest_tour(blocked)
    ways = [RookCount(tour.seconds, partial(count_avoiding, tour, m))]
    if 0 < m <= LARGEST_PERMANENT:
        ways.append(RookCount(SECONDS_TO_START_A_PERMANENT + 2**m * SECONDS_A_TERM, partial(_by_permanent, board)))
    # With under a quarter of the squares blocked, there are too many allowed ones to tour and solutions to visit.
    if 4 * sum(map(len, blocked.values())) >= m * m and min(way.seconds for way in ways) > SECONDS_WORTH_A_FORECAST:
        from nqueens_core.solving.completion import Search

        rows, columns = open_lines(board)
        tour = quickest_tour({row: set(columns).difference(blocked.get(row, ())) for row in rows})
        ways.append(RookCount(tour.seconds, partial(count_within, tour, m)))
        ways.append(RookCount(seconds_to_search(board, "rook"), Search(board, "rook", rows, columns).count_the_rest))
    return min(ways, key=lambda way: way.seconds)


def _by_permanent(board: Board, deadline: Deadline) -> int:
    from nqueens_core.solving.permanent import permanent

    (rows, columns), blocked = open_lines(board), set(board.blocked)
    return permanent([[(row, column) not in blocked for column in columns] for row in rows], deadline)


def faster_color_split(board: Board, deadline: Deadline) -> Plan | None:
    """The color split of a board of queens, if it is forecast to beat the completion search."""
    if board.n > MOST_COUNTED["queen"]:
        return None
    seconds_to_beat = seconds_to_search(board, "queen") - SECONDS_TO_LOAD_THE_JOIN
    if seconds_to_beat < 0:
        return None
    plan = plan_for(allowed_squares(board))
    # Where one unit outlasts the time limit neither way will finish, and only the completion search stops on time.
    if any(stratum.work > deadline.seconds for stratum in plan.strata):
        return None
    return plan if plan.total_work < seconds_to_beat else None


def seconds_to_search(board: Board, piece: Piece) -> float:
    from nqueens_core.solving.completion import forecast

    return forecast(board, piece).steps * SECONDS_A_STEP


def seconds_row_by_row(n: int) -> float:
    """At most, which is on the empty board. Its count searches only the left half."""
    return 2 * FirstRow(n).total_work
