"""What a search starts from: a board, and a time limit."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, groupby
from operator import itemgetter

from nqueens_core.board import Board
from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_SEARCH, Piece, check_piece
from nqueens_core.position import Position, Square


def as_board(start: int | Board, piece: Piece, fundamental: bool = False) -> Board:
    check_piece(piece)
    board = start if isinstance(start, Board) else Board(start)
    if fundamental and not is_empty(board):
        raise InputError("only an empty board has fundamental solutions; this one has pieces or blocked squares")
    return board


def is_empty(board: Board) -> bool:
    return not board.squares and not board.blocked


def empty_rows(board: Board) -> int:
    """For a board with no conflict."""
    return board.n - len(board.squares)


def open_lines(board: Board) -> tuple[list[int], list[int]]:
    """The rows and the columns that hold no piece."""
    rows, columns = {row for row, _ in board.squares}, {column for _, column in board.squares}
    return [i for i in range(board.n) if i not in rows], [i for i in range(board.n) if i not in columns]


def blocked_by_row(board: Board, deadline: "Deadline | None" = None) -> dict[int, set[int]]:
    """The columns of each row's blocked squares, but for those on a piece's row or column. No set is empty."""
    full_rows, full_columns = {row for row, _ in board.squares}, {column for _, column in board.squares}
    blocked = {}
    for row, squares in groupby(board.blocked, itemgetter(0)):
        if deadline:
            deadline.check()
        if row not in full_rows and (columns := {column for _, column in squares if column not in full_columns}):
            blocked[row] = columns
    return blocked


def transposed(columns_by_row: dict[int, set[int]]) -> dict[int, set[int]]:
    rows_by_column = defaultdict(set)
    for row, columns in columns_by_row.items():
        for column in columns:
            rows_by_column[column].add(row)
    return dict(rows_by_column)


def check_searchable(board: Board) -> None:
    if empty_rows(board) > LARGEST_SEARCH:
        raise InputError(f"{empty_rows(board):,} empty rows is past the limit of {LARGEST_SEARCH:,} for a search")


def all_columns(board: Board, squares: Iterable[Square]) -> list[int]:
    """The column of each row's piece, once `squares` have filled the empty rows."""
    columns = [-1] * board.n
    for row, column in chain(board.squares, squares):
        columns[row] = column
    return columns


def fits(columns: list[int], board: Board) -> bool:
    """Whether pieces in these columns would keep the board's own, and stand on no blocked square."""
    return all(columns[r] == c for r, c in board.squares) and all(columns[r] != c for r, c in board.blocked)


def with_pieces(board: Board, squares: Iterable[Square]) -> Board:
    """`squares` must be on the board, and be pairs of Python's own integers."""
    return Board.from_position(Position(board.n, [*board.squares, *squares], board.blocked))


class OutOfTime(TimeoutError):
    """The search passed its time limit, so whether there is a solution is undecided."""


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
            raise InputError(f"time_limit must be a positive number of seconds, not {seconds!r}")
        self.seconds, self._started = seconds or math.inf, time.monotonic()

    def check(self) -> None:
        if time.monotonic() - self._started > self.seconds:
            raise OutOfTime(f"undecided after the time limit of {self.seconds:g} s")
