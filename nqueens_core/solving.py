"""Finds, lists and counts solutions, of an empty board or of one with pieces and blocked squares."""

import math
import time
from collections.abc import Iterable, Iterator
from itertools import count

from nqueens_core.board import Board
from nqueens_core.counting.job import Job
from nqueens_core.counting.registry import backend_of
from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_SEARCH, check_piece
from nqueens_core.position import Square


class OutOfTime(TimeoutError):
    """The search passed its time limit, so whether there is a solution is undecided."""


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
            raise InputError(f"time_limit must be a positive number of seconds, not {seconds!r}")
        self._seconds, self._started = seconds or math.inf, time.monotonic()

    def check(self) -> None:
        if time.monotonic() - self._started > self._seconds:
            raise OutOfTime(f"undecided after the time limit of {self._seconds:g} s")


def _as_board(start: int | Board, piece: str) -> Board:
    check_piece(piece)
    return start if isinstance(start, Board) else Board(start)


def _open_lines(board: Board) -> tuple[list[int], list[int]]:
    rows, columns = {row for row, _ in board.squares}, {column for _, column in board.squares}
    return [i for i in range(board.n) if i not in rows], [i for i in range(board.n) if i not in columns]


def _check_searchable(board: Board) -> None:
    if (open_rows := board.n - len(board.squares)) > LARGEST_SEARCH:
        raise InputError(f"{open_rows:,} empty rows is past the limit of {LARGEST_SEARCH:,} for a search")


def _with(board: Board, squares: Iterable[Square]) -> Board:
    return Board(board.n, [*board.squares, *squares], blocked=board.blocked)


def _constructed_queens(n: int) -> list[int]:
    """For n of 4 or more: two lines of knight's moves, mended where they would meet when n mod 6 is 2 or 3."""
    odd, even = list(range(1, n, 2)), list(range(0, n, 2))
    if n % 6 == 2:
        even = [2, 0, *even[3:], 4]
    elif n % 6 == 3:
        odd, even = [*odd[1:], 1], [*even[2:], 0, 2]
    return odd + even


def find_solution(start: int | Board, piece: str = "queen", *, time_limit: float | None = None) -> Board | None:
    """One solution that keeps the pieces of `start`, or None if there is none. Raises `OutOfTime` if undecided."""
    board, deadline = _as_board(start, piece), Deadline(time_limit)
    if board.count_conflicts(piece):
        return None
    if piece == "rook" and not board.blocked:
        return _with(board, zip(*_open_lines(board), strict=True))
    if not board.squares and not board.blocked:
        return None if board.n in (2, 3) else Board.from_columns(_constructed_queens(board.n))
    _check_searchable(board)
    from nqueens_core.completion import Search

    # One search runs to the end, and so can prove that there is no solution. An unlucky early choice can
    # trap it for ages, so it takes turns with short searches that break ties in other ways.
    lines = _open_lines(board)
    thorough = Search(board, piece, *lines)
    for attempt in count():
        search = Search(board, piece, *lines, seed=(attempt + 1) // 2) if attempt % 2 else thorough
        for _ in range(search.turns_to_fill_the_board):
            deadline.check()
            if search.advance(stop_at_solution=True):
                return _with(board, search.squares())
            if search.is_finished:
                return None
    raise AssertionError("unreachable")


def iter_solutions(start: int | Board, piece: str = "queen", *, time_limit: float | None = None) -> Iterator[Board]:
    """Every solution that keeps the pieces of `start`, lazily, in lexicographic order of their columns."""
    board, deadline = _as_board(start, piece), Deadline(time_limit)
    if board.count_conflicts(piece):
        return iter(())
    _check_searchable(board)

    def search_in_order() -> Iterator[Board]:
        from nqueens_core.completion import Search

        search = Search(board, piece, *_open_lines(board), in_order=True)
        while not search.is_finished:
            deadline.check()
            if search.advance(stop_at_solution=True):
                yield _with(board, search.squares())

    return search_in_order()


def count_solutions(start: int | Board, piece: str = "queen", *, time_limit: float | None = None) -> int:
    """How many solutions keep the pieces of `start`. It uses one core; `nqueens run` uses them all."""
    board, deadline = _as_board(start, piece), Deadline(time_limit)
    if board.count_conflicts(piece):
        return 0
    if piece == "rook" and not board.blocked:
        return math.factorial(Job.choose(piece, board.n - len(board.squares)).n)
    total = 0
    if not board.squares and not board.blocked:
        plan = Job.choose(piece, board.n).plans["solutions"]
        backend = backend_of(plan)
        backend.prepare()
        for unit in range(plan.units):
            deadline.check()
            total += sum(backend.count(plan, unit))
        return total
    _check_searchable(board)
    from nqueens_core.completion import Search

    search = Search(board, piece, *_open_lines(board))
    while not search.is_finished:
        deadline.check()
        total += search.advance(stop_at_solution=False)
    return total
