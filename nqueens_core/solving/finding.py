"""Finds one solution: any that comes quickly, or a random one."""

from random import Random

from nqueens_core.board import Board
from nqueens_core.errors import Failure
from nqueens_core.limits import Piece, whole_number
from nqueens_core.solving.choice import any_completion
from nqueens_core.solving.construction import constructed_queens
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.fair_draws import shuffled_until_it_fits, stirred
from nqueens_core.solving.puzzle import Puzzle
from nqueens_core.solving.start import (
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

    Past 10,000 empty rows, no search rules queens out, so a failed try to complete them raises `ValueError`.
    """
    board, deadline = as_board(start, piece), Deadline(time_limit)
    if Puzzle(board, piece, deadline).is_plainly_unsolvable:
        return None
    if piece == "rook" and not board.blocked:
        return board.filled_with(all_columns(board, zip(*open_lines(board), strict=True)))
    if is_empty(board):
        return None if board.n in (2, 3) else board.filled_with(constructed_queens(board.n))
    return _checked(board, piece, deadline, any_completion(board, piece, deadline, seed=None))


def random_solution(
    start: int | Board, piece: Piece = "queen", *, seed: int | None = None, time_limit: float | None = None
) -> Board | None:
    """As `find_solution`, but drawn at random. With the same versions installed, a `seed` gives the same solution.

    Every solution is exactly as likely as any other if at most 10 rows are empty, and for rooks whose blocked squares
    are so few that shuffling finds a solution. Other rooks are stirred, which is nearly fair. Other queens are the
    first solution that a shuffled algorithm meets, which favors some over others.
    """
    board, deadline = as_board(start, piece), Deadline(time_limit)
    random = Random(None if seed is None else whole_number(seed, "seed"))
    if Puzzle(board, piece, deadline).is_plainly_unsolvable:
        return None
    return _checked(board, piece, deadline, _drawn(board, piece, deadline, random))


def _drawn(board: Board, piece: Piece, deadline: Deadline, random: Random) -> list[int] | None:
    """By the first way that serves. The exact ones come first."""
    if piece == "rook" and (columns := shuffled_until_it_fits(board, deadline, random)) is not None:
        return columns
    if empty_rows(board) <= MOST_ROWS_DRAWN_UNIFORMLY:
        return _drawn_from_all(board, piece, deadline, random)
    columns = any_completion(board, piece, deadline, seed=random.getrandbits(64))
    return stirred(board, columns, deadline, random) if piece == "rook" and columns else columns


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
