"""A board and its conflict checks."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, groupby, starmap
from typing import TYPE_CHECKING, TypedDict, TypeVar, Unpack

from nqueens_core import drawing, notation
from nqueens_core.errors import InputError
from nqueens_core.limits import (
    LARGEST_BOARD,
    LARGEST_DRAWING,
    LARGEST_GRID,
    Piece,
    check_piece,
    checked_size,
    whole_number,
)
from nqueens_core.notation import reader
from nqueens_core.position import Conflict, Position, Square

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

Item = TypeVar("Item")

# Each kind of line, and the index of the one through a square.
_LINES: dict[str, Callable[[int, int], int]] = {
    "row": lambda row, column: row,
    "column": lambda row, column: column,
    "major diagonal": lambda row, column: column - row,
    "minor diagonal": lambda row, column: column + row,
}


def _kinds_of_line(piece: Piece) -> list[str]:
    check_piece(piece)
    return list(_LINES) if piece == "queen" else ["row", "column"]


def _listed(values: Iterable[Item], what: str) -> list[Item]:
    try:
        return list(values)
    except TypeError:
        raise InputError(f"{what} must be a list, not {values!r}") from None


def _square(n: int, square: Iterable[int]) -> Square:
    try:
        row, column = square
    except (TypeError, ValueError):
        raise InputError(f"a square is (row, column), not {square!r}") from None
    row, column = whole_number(row, "a row"), whole_number(column, "a column")
    if not (0 <= row < n and 0 <= column < n):
        raise InputError(f"({row}, {column}) is off the {n}x{n} board")
    return row, column


def _squares(n: int, squares: Iterable[Iterable[int]]) -> list[Square]:
    return [_square(n, square) for square in _listed(squares, "the squares")]


def _in_order(squares: Iterable[Square]) -> tuple[Square, ...]:
    """Sorted, and each only once."""
    return tuple([square for square, _ in groupby(sorted(squares))])


def _repeated(lines: list[int]) -> dict[int, int]:
    if len(set(lines)) == len(lines):  # as in every solution, and much cheaper to find out
        return {}
    return {line: size for line, size in Counter(lines).items() if size > 1}


class ParseOptions(TypedDict, total=False):
    n: int | None
    base: int | None
    notation: str | None
    piece_mark: str
    empty_mark: str
    blocked_mark: str
    partial: bool


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """An n x n board with pieces on `squares`, legal or not, and none allowed on `blocked`.

    A square is (row, column), from 0, with row 0 at the top. A line is in conflict when it holds two pieces or more.
    A square or a line that is off the board raises `ValueError`, and a negative index does not count from the end.
    A board never changes. `from_rows`, `from_columns` and `parse` make one from a matrix, a list or a text.
    """

    n: int
    squares: tuple[Square, ...]
    blocked: tuple[Square, ...]

    def __init__(self, n: int, squares: Iterable[Iterable[int]] = (), *, blocked: Iterable[Iterable[int]] = ()) -> None:
        if isinstance(n, Sized) and getattr(n, "shape", None) != ():  # a NumPy array with no axis is a number
            raise InputError(
                "a board takes its size first. Use Board.from_rows for a matrix, Board.from_columns for a list of "
                "columns, or Board.parse for a text"
            )
        n = checked_size(n, LARGEST_BOARD, "a board")
        self._hold(Position(n, _squares(n, squares), _squares(n, blocked)))

    def _hold(self, position: Position) -> None:
        object.__setattr__(self, "n", position.n)
        object.__setattr__(self, "squares", _in_order(position.squares))
        object.__setattr__(self, "blocked", _in_order(position.blocked))
        if self.blocked and (clashes := set(self.squares).intersection(self.blocked)):
            raise InputError(f"a piece stands on the blocked square {min(clashes)}")

    @classmethod
    def from_position(cls, position: Position) -> "Board":
        """For the package's own use: it skips the check that each square is on the board."""
        board = cls.__new__(cls)
        board._hold(position)
        return board

    def filled_with(self, columns: list[int]) -> "Board":
        """For the package's own use: a solution with this board's blocked squares. It checks and sorts nothing."""
        board = object.__new__(Board)
        vars(board).update(n=self.n, squares=tuple(enumerate(columns)), blocked=self.blocked)
        return board

    @classmethod
    def from_rows(cls, matrix: Iterable[Iterable[int]]) -> "Board":
        """The board of a square matrix, top row first, with 1 for a piece and 0 for any other square."""
        rows = [_listed(row, "a row") for row in _listed(matrix, "the matrix")]
        for r, row in enumerate(rows):
            if len(row) != len(rows):
                raise InputError(f"row {r} has {len(row)} cells, but the matrix has {len(rows)} rows")
            if odd := [cell for cell in row if cell not in (0, 1)]:
                raise InputError(f"row {r} holds {odd[0]!r}; a cell is 0 or 1")
        return cls(len(rows), [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell])

    @classmethod
    def from_columns(cls, columns: Iterable[int]) -> "Board":
        """The board with one piece in each row, in these columns, from 0."""
        listed = _listed(columns, "the columns")
        return cls(len(listed), enumerate(listed))

    @classmethod
    def parse(cls, text: str, **options: Unpack[ParseOptions]) -> "Board":
        """Read the one board in `text`, in any notation of docs/notations.md.

        The options settle what the text leaves open, and an error names the one that it needs:

        - `n`: the size of the board.
        - `base`: 0 or 1, where rows and columns are counted from.
        - `notation`: "columns", "pairs" or "grid", where more than one of them fits.
        - `piece_mark`, `empty_mark`, `blocked_mark`: what a character in a grid means.
        - `partial`: the board is to be completed, so the number of its marks shows neither its size nor its pieces.
        """
        return cls.from_position(reader.read_one(text, notation.Hints(**options)).position)

    @classmethod
    def parse_all(cls, text: str, **options: Unpack[ParseOptions]) -> list["Board"]:
        """Every board in `text`, in order and with any duplicates. The options are those of `parse`."""
        readings = reader.read_or_raise(text, notation.Hints(**options))
        return [cls.from_position(reading.position) for reading in readings]

    def rows(self) -> list[list[int]]:
        """The matrix, top row first, with 1 for a piece and 0 for any other square. It takes n up to 2,000."""
        return drawing.cells(self._position, 1, 0, 0)

    def columns(self) -> list[int]:
        """The column of each row's piece. Raises `ValueError` unless each row has exactly one."""
        if len(self.squares) != self.n or self.has_any_row_conflicts():
            raise InputError("only a board with exactly one piece in each row has a list of columns")
        return [column for _, column in self.squares]

    def toggle(self, row: int, column: int) -> "Board":
        """A new board with a piece put on this square, or taken off it. A blocked square raises `ValueError`."""
        square = _square(self.n, (row, column))
        others = [other for other in self.squares if other != square]
        squares = others if len(others) < len(self.squares) else [*others, square]
        return self.from_position(Position(self.n, squares, self.blocked))

    def rotated(self, quarter_turns: int = 1) -> "Board":
        """The board turned clockwise, or the other way for a negative number. Blocked squares move too."""
        board, last = self, self.n - 1
        for _ in range(whole_number(quarter_turns, "quarter_turns") % 4):
            board = board._moved(lambda row, column: (column, last - row))
        return board

    def mirrored(self) -> "Board":
        """The board with left and right swapped. Blocked squares move too."""
        return self._moved(lambda row, column: (row, self.n - 1 - column))

    def images(self) -> list["Board"]:
        """Eight boards: this one turned clockwise 0 to 3 times, then its mirror likewise. Blocked squares move too.

        A symmetric board repeats among them, so `set(board.images())` gives the distinct ones.
        """
        return [board.rotated(turns) for board in (self, self.mirrored()) for turns in range(4)]

    def canonical(self) -> "Board":
        """The least of the images, by its sorted squares and then by its blocked ones. All eight share it."""
        return min(self.images(), key=lambda image: (image.squares, image.blocked))

    def iter_conflicts(self, piece: Piece = "queen") -> Iterator[Conflict]:
        """The attacking pairs, line by line. A piece between two others does not shield them."""
        for kind in _kinds_of_line(piece):
            crowded: dict[int, list[Square]] = {index: [] for index in self._crowded[kind]}
            if not crowded:
                continue
            for square in self.squares:
                if (index := _LINES[kind](*square)) in crowded:
                    crowded[index].append(square)
            for line in crowded.values():
                yield from combinations(line, 2)

    def conflicts(self, piece: Piece = "queen") -> list[Conflict]:
        """The pairs of squares whose pieces attack each other, sorted."""
        return sorted(self.iter_conflicts(piece))

    def count_conflicts(self, piece: Piece = "queen") -> int:
        """How many pairs of pieces attack each other. It is quick even where they are too many to list."""
        return sum(size * (size - 1) // 2 for kind in _kinds_of_line(piece) for size in self._crowded[kind].values())

    def is_solution(self, piece: Piece = "queen") -> bool:
        """Whether there are n pieces, and none attacks another."""
        return self.count_conflicts(piece) == 0 and len(self.squares) == self.n

    def has_row_conflict_at(self, i: int) -> bool:
        """Whether row i, from 0 to n - 1, holds two pieces or more."""
        return self._is_crowded("row", i, range(self.n))

    def has_col_conflict_at(self, i: int) -> bool:
        """Whether column i, from 0 to n - 1, holds two pieces or more."""
        return self._is_crowded("column", i, range(self.n))

    def has_major_diagonal_conflict_at(self, i: int) -> bool:
        """Whether the diagonal on which column - row is i, from 1 - n to n - 1, holds two pieces or more."""
        return self._is_crowded("major diagonal", i, range(1 - self.n, self.n))

    def has_minor_diagonal_conflict_at(self, i: int) -> bool:
        """Whether the diagonal on which column + row is i, from 0 to 2n - 2, holds two pieces or more."""
        return self._is_crowded("minor diagonal", i, range(2 * self.n - 1))

    def has_any_row_conflicts(self) -> bool:
        """Whether any row holds two pieces or more."""
        return bool(self._crowded["row"])

    def has_any_col_conflicts(self) -> bool:
        """Whether any column holds two pieces or more."""
        return bool(self._crowded["column"])

    def has_any_major_diagonal_conflicts(self) -> bool:
        """Whether any diagonal that falls to the right holds two pieces or more."""
        return bool(self._crowded["major diagonal"])

    def has_any_minor_diagonal_conflicts(self) -> bool:
        """Whether any diagonal that rises to the right holds two pieces or more."""
        return bool(self._crowded["minor diagonal"])

    def has_any_rooks_conflicts(self) -> bool:
        """Whether two pieces share a row or a column."""
        return self.count_conflicts("rook") > 0

    def has_any_queens_conflicts(self) -> bool:
        """Whether two pieces share a row, a column or a diagonal."""
        return self.count_conflicts("queen") > 0

    def has_any_queen_conflicts_on(self, row: int, column: int) -> bool:
        """Whether this square's row, its column or either of its diagonals holds two pieces or more."""
        square = _square(self.n, (row, column))
        return any(index(*square) in self._crowded[kind] for kind, index in _LINES.items())

    def to_text(self, form: str = "grid", piece: Piece = "queen") -> str:
        """The board as grid, columns, matrix, fen, csplib or svg.

        Columns, matrix and fen have no blocked squares, so they raise `ValueError` for an unfinished board with some.
        """
        check_piece(piece)
        drawing.check_form(form, self.n, instead="form='columns' or form='csplib'")
        if form in ("columns", "matrix", "fen") and self.blocked and len(self.squares) != self.n:
            raise InputError(f"{form} would lose this unfinished board's blocked squares; use grid or csplib")
        if form == "csplib":
            return drawing.csplib(self._position)
        if form == "columns":
            return " ".join(map(str, self.columns())) or "[]"
        if form == "svg":
            return drawing.svg(self._position, piece, self.iter_conflicts(piece))
        if form == "matrix":
            return str(self.rows()).replace(" ", "")
        return drawing.grid(self._position, piece) if form == "grid" else drawing.fen(self._position, piece)

    def __str__(self) -> str:
        return self.to_text() if self.n <= LARGEST_GRID else f"<{self.n}x{self.n} board, {len(self.squares)} pieces>"

    def __repr__(self) -> str:
        blocked = f", blocked={list(self.blocked)}" if self.blocked else ""
        return f"Board({self.n}, {list(self.squares)}{blocked})"

    def __array__(self, dtype: "DTypeLike | None" = None, copy: bool | None = None) -> "NDArray[np.generic]":
        """`numpy.array(board)` is the matrix with 1 for a piece and 0 for any other square."""
        import numpy as np

        if copy is False:
            raise ValueError("a board holds no array to share, so copy=False is impossible")
        return np.array(self.rows(), dtype=int if dtype is None else dtype).reshape(self.n, self.n)

    def _repr_svg_(self) -> str | None:
        return self.to_text("svg") if self.n <= LARGEST_DRAWING else None

    @property
    def _position(self) -> Position:
        return Position(self.n, self.squares, self.blocked)

    def _moved(self, move: Callable[[int, int], Square]) -> "Board":
        return self.from_position(Position(self.n, [*starmap(move, self.squares)], [*starmap(move, self.blocked)]))

    @cached_property
    def _crowded(self) -> dict[str, dict[int, int]]:
        """For each kind of line, the number of pieces on each line that has more than one."""
        flat = array("l", chain.from_iterable(self.squares))  # a large board's squares lie far apart, so read them once
        rows, columns = flat[::2], flat[1::2]
        return {kind: _repeated(list(map(index, rows, columns))) for kind, index in _LINES.items()}

    def _is_crowded(self, kind: str, index: int, lines: range) -> bool:
        if whole_number(index, f"a {kind}") not in lines:
            raise InputError(f"the {self.n}x{self.n} board has no {kind} {index}")
        return index in self._crowded[kind]
