"""The notations made of cells: the list of columns, the 0/1 matrix and the grid."""

import re
from typing import NamedTuple

from nqueens_core.limits import LARGEST_BOARD, LARGEST_GRID
from nqueens_core.notation.lines import EMPTY_MARKS, GRID_MARKS, Line, quoted
from nqueens_core.position import BLOCKED, Position, Square

_NUMBER = re.compile(r"[0-9]{1,12}(\.[0-9]*)?(e\+0[0-9])?")  # NumPy and spreadsheets write 1.0 and 1.0e+00
_EMPTY_CELL = re.compile(r"^[,;]|[,;] *[,;]|\t *\t")
_GRID_ROW = re.compile(f"[{GRID_MARKS}][^0-9]*")
_SPACES = str.maketrans(dict.fromkeys(",;|\"'", " "))
_MOST_CELLS = max(LARGEST_BOARD, LARGEST_GRID**2)


class _Row(NamedTuple):
    line: Line
    cells: list[str]


def _number(cell: str) -> int | None:
    return int(value) if _NUMBER.fullmatch(cell) and (value := float(cell)).is_integer() else None


def _split(line: Line, text: str) -> list[str]:
    text = text.lower().strip().rstrip(",; \t")
    if _EMPTY_CELL.search(text):
        raise line.error("a cell is empty; write 0 or . for an empty square")
    cells = text.translate(_SPACES).split(maxsplit=LARGEST_BOARD)
    if len(cells) > LARGEST_BOARD:
        raise line.error(f"more than {LARGEST_BOARD:,} entries is past the limit for a board")
    return cells


def _rows(lines: list[Line]) -> tuple[list[_Row], bool]:
    """A row is a line, or the inside of a pair of brackets. Also, were there brackets within brackets?"""
    rows: list[_Row] = []
    depth = deepest = cells = 0
    starting = False
    for line in lines:
        for piece in re.finditer(r"[\[\]()]|[^\[\]()]+", line.text):
            text = piece[0]
            if text in "[(":
                depth, starting = depth + 1, True
                deepest = max(deepest, depth)
            elif text in "])":
                if depth == 0:
                    raise line.error(f"{text!r} closes nothing")
                if starting and depth > 1:
                    rows.append(_Row(line, []))
                depth, starting = depth - 1, False
            elif text.strip(", "):
                if starting or depth == 0 or not rows:
                    rows.append(_Row(line, []))
                starting, found = False, _split(line, text)
                rows[-1].cells.extend(found)
                cells += len(found)
            if max(cells, len(rows), depth) > _MOST_CELLS:
                raise line.error(f"more than {_MOST_CELLS:,} cells is past the limit for a board")
    if depth:
        raise lines[-1].error("a bracket is never closed; is the file cut short?")
    return rows, deepest > 1


def _column_list(rows: list[_Row], base: int | None) -> Position:
    columns = []
    for line, cells in rows:
        for cell in cells:
            if (number := _number(cell)) is None:
                raise line.error(f"{quoted(cell)} is not a column number")
            columns.append(number)
    n = len(columns)
    if n > LARGEST_BOARD:
        raise rows[-1].line.error(f"more than {LARGEST_BOARD:,} entries is past the limit for a board")
    if base is None and min(columns) > 0 and max(columns) < n:
        raise rows[0].line.error(
            f"the columns hold neither 0 nor {n}, so say where they start with --base 0 or --base 1"
        )
    first = min(min(columns), 1) if base is None else base
    for row, column in enumerate(columns):
        if not first <= column < n + first:
            raise rows[min(row, len(rows) - 1)].line.error(
                f"column {column} is off the board: {n} entries, counted from {first}, end at {n + first - 1}"
            )
    return Position(n, [(row, column - first) for row, column in enumerate(columns)])


def _square_table(rows: list[_Row]) -> Position:
    n = len(rows)
    squares: list[Square] = []
    blocked: list[Square] = []
    if n > LARGEST_GRID:
        raise rows[LARGEST_GRID].line.error(
            f"a grid or matrix is limited to {LARGEST_GRID:,} rows; list the columns instead"
        )
    for r, (line, cells) in enumerate(rows):
        marks = "".join(
            cell if cell.isdecimal() or (number := _number(cell)) is None else str(number) for cell in cells
        )
        if odd := re.search(f"[^01{GRID_MARKS}]", marks):
            cell = next((cell for cell in cells if odd[0] in cell), odd[0])
            raise line.error(
                f"{quoted(cell)} does not belong in a grid or matrix: use Q or 1, . or 0, and # if blocked"
            )
        if len(marks) != n or (1 < len(cells) < n and marks.isdecimal()):
            raise line.error(
                f"this row has {len(cells) if len(cells) > 1 else len(marks)} cells, but there are {n} rows"
            )
        for c, mark in enumerate(marks):
            if mark not in f"0{EMPTY_MARKS}":
                (blocked if mark == BLOCKED else squares).append((r, c))
    return Position(n, squares, blocked)


def parse_cells(lines: list[Line], base: int | None) -> Position:
    rows, nested = _rows(lines)
    if not rows:
        return Position(0, [])
    cells = [cell for row in rows for cell in row.cells]
    one_list = bool(cells) and not nested and (len(rows) == 1 or all(len(row.cells) == 1 for row in rows))
    if not one_list:
        return _square_table(rows)
    unspaced_matrix = (
        len(cells) > 1 and len(cells[0]) > 1 and all(len(cell) > 1 and not cell.strip("01") for cell in cells)
    )
    if unspaced_matrix or _GRID_ROW.fullmatch(cells[0]):
        return _square_table([_Row(row.line, [cell]) for row in rows for cell in row.cells])
    return _column_list(rows, base)
