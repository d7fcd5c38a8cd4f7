"""Questions about the board that a search starts from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import chain, groupby
from operator import itemgetter

from nqueens_core.board import Board
from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_SEARCH, Piece, check_piece
from nqueens_core.position import Position, Square
from nqueens_core.solving.deadline import Deadline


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


def blocked_by_row(board: Board, deadline: Deadline | None = None) -> dict[int, set[int]]:
    """The columns of each row's blocked squares, but for those on a piece's row or column. No set is empty."""
    full_rows, full_columns = {row for row, _ in board.squares}, {column for _, column in board.squares}
    blocked = {}
    for row, squares in groupby(board.blocked, itemgetter(0)):
        if deadline:
            deadline.check()
        if row not in full_rows and (columns := {column for _, column in squares if column not in full_columns}):
            blocked[row] = columns
    return blocked


def has_a_blocked_line(board: Board) -> bool:
    """Whether a whole row or column is blocked. On most boards it looks at only a few rows."""
    n, blocked = board.n, board.blocked

    def blocked_in(row: int) -> tuple[Square, ...]:
        return blocked[bisect_left(blocked, (row, 0)) : bisect_left(blocked, (row + 1, 0))]

    if not blocked:
        return False
    if any(len(blocked_in(row)) == n for row, _ in blocked[::n]):  # the n squares of a row stand together
        return True
    columns: Container[int] = range(n)  # those that are blocked in every row so far
    for row in range(n):
        columns = {column for _, column in blocked_in(row) if column in columns}
        if not columns:
            return False
    return True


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
