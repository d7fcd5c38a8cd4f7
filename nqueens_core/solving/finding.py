"""Finds one solution: any that comes quickly, or a random one."""

from random import Random

from nqueens_core.board import Board
from nqueens_core.errors import Failure
from nqueens_core.limits import Piece, whole_number
from nqueens_core.solving.choice import any_completion
from nqueens_core.solving.construction import constructed_queens
from nqueens_core.solving.start import (
    Deadline,
    all_columns,
    as_board,
    empty_rows,
    fits,
    is_empty,
    open_lines,
)

MOST_ROWS_DRAWN_UNIFORMLY = 10  # with so few empty rows, all the solutions are quickly listed
LISTED_AT_ONCE = 4096  # of those. Another number would change the solution that a seed gives.


def find_solution(start: int | Board, piece: Piece = "queen", *, time_limit: float | None = None) -> Board | None:
    """One solution that keeps the pieces of `start`, or None if there is none. Raises `OutOfTime` if undecided.

    Past 10,000 empty rows, queens can be completed but never ruled out, and a failed try raises `ValueError`.
    """
    board, deadline = as_board(start, piece), Deadline(time_limit)
    if board.count_conflicts(piece):
        return None
    if piece == "rook" and not board.blocked:
        return board.filled_with(all_columns(board, zip(*open_lines(board), strict=True)))
    if is_empty(board):
        return None if board.n in (2, 3) else board.filled_with(constructed_queens(board.n))
    return _checked(board, piece, deadline, any_completion(board, piece, deadline, seed=None))


def random_solution(
    start: int | Board, piece: Piece = "queen", *, seed: int | None = None, time_limit: float | None = None
) -> Board | None:
    """As `find_solution`, but drawn at random. The same `seed` gives the same solution.

    Every solution is equally likely if at most 10 rows are empty, and for rooks if no square is blocked.
    Otherwise it is the first that a shuffled algorithm meets, which favors some solutions over others.
    """
    board, deadline = as_board(start, piece), Deadline(time_limit)
    random = Random(None if seed is None else whole_number(seed, "seed"))
    if board.count_conflicts(piece):
        return None
    if piece == "rook" and not board.blocked:
        rows, columns = open_lines(board)
        random.shuffle(columns)
        deadline.check()
        found: list[int] | None = all_columns(board, zip(rows, columns, strict=True))
    elif empty_rows(board) <= MOST_ROWS_DRAWN_UNIFORMLY:
        found = _drawn_from_all(board, piece, deadline, random)
    else:
        found = any_completion(board, piece, deadline, seed=random.getrandbits(64))
    return _checked(board, piece, deadline, found)


def _checked(board: Board, piece: Piece, deadline: Deadline, columns: list[int] | None) -> Board | None:
    if columns is None:
        return None
    deadline.check()
    if not _solves(columns, board, piece):
        raise Failure(f"WRONG BOARD: the {piece}s that were found are no solution")
    return board.filled_with(columns)


def _solves(columns: list[int], board: Board, piece: Piece) -> bool:
    """It shares no code with the searches. On a million rows it is several times as quick as `Board.is_solution`."""
    n = board.n
    if len(columns) != n or not all(0 <= column < n for column in columns) or not fits(columns, board):
        return False
    taken, rising, falling = bytearray(n), bytearray(2 * n), bytearray(2 * n)
    for row, column in enumerate(columns):
        taken[column] = rising[row + column] = falling[n + column - row] = 1
    return all(lines.count(1) == n for lines in ((taken, rising, falling) if piece == "queen" else (taken,)))


def _drawn_from_all(board: Board, piece: Piece, deadline: Deadline, random: Random) -> list[int] | None:
    from nqueens_core.solving.completion import Search

    search, drawn, seen = Search(board, piece, *open_lines(board)), None, 0
    while not search.is_finished:
        deadline.check()
        found = search.list_some(LISTED_AT_ONCE)
        seen += len(found)
        # Draw among all seen so far. If that names an earlier one, the one in hand is as good a draw of those.
        if seen and (index := random.randrange(seen)) < len(found):
            drawn = found[index]
    return None if drawn is None else all_columns(board, zip(search.rows, drawn.tolist(), strict=True))
