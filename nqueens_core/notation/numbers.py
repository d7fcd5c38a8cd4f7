"""Stage 4, for numbers: lists of columns, and (row, column) pairs."""

from collections.abc import Callable, Iterator
from itertools import groupby

from nqueens_core.limits import LARGEST_BOARD
from nqueens_core.notation.cells import Row, is_whole_board, number, paragraphs
from nqueens_core.notation.hints import SKIP_ADVICE, Hints, Reading, check_limit, error, quoted
from nqueens_core.position import Position

_EMPTY_ROW = {"-1", ".", "_", "-", "?", "*", "none", "null", "nan", ""}


def _column(line: int, cell: str) -> int | None:
    if (column := number(cell)) is None and cell not in _EMPTY_ROW:
        raise error(line, f"{quoted(cell)} is not a column number; {SKIP_ADVICE}")
    return None if cell in _EMPTY_ROW else column


def _base(values: list[int], n: int, line: int, hints: Hints) -> int:
    if hints.base is not None:
        return hints.base
    if 0 in values or max(values, default=n) >= n:
        return int(0 not in values)
    choice = f"{hints.option('base', 0)} or {hints.option('base', 1)}"
    raise error(line, f"the numbers hold neither 0 nor {n}, so say where they start with {choice}")


def read_list(rows: list[Row], notation: str, hints: Hints) -> Reading:
    """One list of columns, which may run over several rows."""
    columns = [_column(line, cell) for line, cells in rows for cell in cells]
    n, line, values = len(columns), rows[0].line, [column for column in columns if column is not None]
    check_limit(line, n, LARGEST_BOARD, "columns")
    if n not in values and any("-1" in cells for _, cells in rows):
        values.append(0)  # -1 is the number before the first column
    base = _base(values, n, line, hints)
    # Where columns count from 1, a 0 stands for an empty row.
    squares = [(row, c - base) for row, c in enumerate(columns) if c is not None and (c or not base)]
    for row, column in squares:
        if not 0 <= column < n:
            advice = f"; if 0 is an empty row, give {hints.option('base', 1)}" if columns[row] == n else ""
            cause = f"column {columns[row]} is off the board of a list of {n}{advice}"
            raise error(rows[min(row, len(rows) - 1)].line, cause)
    return Reading(Position(n, squares), notation, line)


def is_permutation(cells: list[str]) -> bool:
    return set(cells) in ({str(base + i) for i in range(len(cells))} for base in (0, 1))


def are_digits(rows: list[Row], hints: Hints) -> bool:
    """Is each row a list with no gaps, such as 1302? A shorter number is more likely a count."""
    shortest = 2 if len(rows) == 1 and rows[0].cells[0].startswith("0") else 4  # no count starts with 0
    lengths = [hints.n] if hints.n in (2, 3) else range(shortest, 11)
    return all(len(cells) == 1 and cells[0].isdecimal() and len(cells[0]) in lengths for _, cells in rows)


def read_one_a_line(table: list[Row], hints: Hints) -> Iterator[Reading]:
    is_one_list = hints.n == len(table) or is_permutation([cells[0] for _, cells in table])
    boards = [table] if is_one_list else boards_of(table, lambda rows: is_whole_board([c[0] for _, c in rows], None))
    return (read_list(rows, "columns, one a line", hints) for rows in boards)


def boards_of(rows: list[Row], is_whole: Callable[[list[Row]], bool]) -> list[list[Row]]:
    """Pieces that are listed one by one make one board, unless a row, a line or a paragraph is a whole board."""
    lines = [list(part) for _, part in groupby(rows, lambda row: row.line)]
    for parts in ([[row] for row in rows], lines, paragraphs(rows)):
        if len(parts) > 1 and any(map(is_whole, parts)):
            if not all(map(is_whole, parts)):
                raise error(rows[0].line, "is this one board or several? Put it on one line, or a title above each")
            return parts
    return [rows]


def _pair(row: Row) -> tuple[int, int]:
    values = [number(cell) for cell in row.cells]
    if len(values) != 2 or values[0] is None or values[1] is None:
        raise error(row.line, f"{quoted(' '.join(row.cells[:20]))} is not a (row, column) pair; {SKIP_ADVICE}")
    return values[0], values[1]


def read_pairs(table: list[Row], hints: Hints) -> Iterator[Reading]:
    size = hints.n or max(max(_pair(row)) for row in table) + any("0" in row.cells for row in table)
    for rows in boards_of(table, lambda rows: len(rows) >= max(size, 2)):
        pairs, line = list(map(_pair, rows)), rows[0].line
        values, n = [value for pair in pairs for value in pair], len(pairs) if hints.n is None else hints.n
        # Only a piece in each row, or in each column, shows the size.
        is_full = n > 1 and any(len({pair[axis] for pair in pairs}) == n for axis in (0, 1)) and max(values) <= n
        if hints.n is None and (hints.partial or not is_full or max(values) - min(values) != n - 1):
            raise error(line, f"these pairs do not say how large the board is; give it with {hints.option('n')}")
        base = _base(values, n, line, hints)
        for row, pair in zip(rows, pairs, strict=True):
            if min(pair) < base or max(pair) >= n + base:
                raise error(row.line, f"{pair} is off the {n}x{n} board, counted from {base}")
        squares = [(row - 1, column - 1) for row, column in pairs] if base else pairs
        yield Reading(Position(n, squares), "pairs", line)
