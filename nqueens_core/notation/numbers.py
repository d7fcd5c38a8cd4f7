"""Stage 4, for numbers: lists of columns, and (row, column) pairs."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD
from nqueens_core.notation.cells import Row, has_index, number, paragraphs
from nqueens_core.notation.hints import Hints, Reading, check_limit, error, quoted
from nqueens_core.notation.titles import Title
from nqueens_core.position import Position, Square

EMPTY_ROW_MARKS = {"-1", ".", "_", "-", "?", "*", "none", "null", "nan", ""}


def _column(line: int, cell: str) -> int | None:
    if cell in EMPTY_ROW_MARKS:
        return None
    if (column := number(cell)) is None:
        advice = "; if this line is a title, put # before it" if cell.isalpha() else ""
        raise error(line, f"{quoted(cell)} is not a column number{advice}")
    return column


def _shown_base(values: Sequence[int | None], n: int) -> int | None:
    return 0 if 0 in values else 1 if n in values else None


def _ask_for_base(line: int, n: int, hints: Hints) -> InputError:
    choice = f"{hints.option('base', 0)} or {hints.option('base', 1)}"
    return error(line, f"the numbers hold neither 0 nor {n}, so say where they start with {choice}")


def _list(rows: list[Row], notation: str, hints: Hints, usual_base: int | None = None) -> Reading:
    """One list of columns, which may run over several rows."""
    columns = [_column(line, cell) for line, cells in rows for cell in cells]
    n, line, base = len(columns), rows[0].line, hints.base
    check_limit(line, n, LARGEST_BOARD, "columns")
    if base is None:
        base = _shown_base(columns, n)
    if base is None:
        base = 0 if any("-1" in cells for _, cells in rows) else usual_base
    # Where columns count from 1, a 0 marks an empty row.
    squares = [(row, c - (base or 0)) for row, c in enumerate(columns) if c is not None and (c or not base)]
    for row, column in squares:
        if not 0 <= column < n:
            advice = f"; if 0 marks an empty row, give {hints.option('base', 1)}" * (columns[row] == n and 0 in columns)
            cause = f"column {columns[row]} is off the board of a list of {n}{advice}"
            raise error(rows[min(row, len(rows) - 1)].line, cause)
    if base is None and squares:
        raise _ask_for_base(line, n, hints)
    return Reading(Position(n, squares), notation, line)


def read_lists(rows: list[Row], hints: Hints) -> Iterator[Reading]:
    """Each row is a board. One that does not show its base takes that of the others."""
    bases = {0 if "0" in cells else 1 for _, cells in rows if "0" in cells or str(len(cells)) in cells}
    usual_base = bases.pop() if len(bases) == 1 else None
    if len(rows) > 1 and not hints.notation and has_index(rows) and _are_permutations([r.cells[1:] for r in rows]):
        raise error(
            rows[0].line,
            "the first column could be numbering the lists; "
            f"if so put a colon after each number, and if not give {hints.option('notation', 'columns')}",
        )
    for row in rows:
        reading = _list([row], "columns", hints, usual_base)
        row.cells.clear()  # a million strings are not to be kept while their board is in use
        yield reading


def _are_permutations(lists: list[list[str]]) -> bool:
    n = len(lists[0])
    return any(all(set(cells) == full for cells in lists) for full in ({str(i + b) for i in range(n)} for b in (0, 1)))


def are_digits(rows: list[Row], hints: Hints) -> bool:
    """Is each row a list with no gaps, such as 1302? A shorter number is more likely a count."""
    is_no_count = len(rows) == 1 and rows[0].cells[0].startswith("0")
    lengths = [hints.n] if hints.n in (2, 3) else range(2 if is_no_count else 4, 11)
    if not all(len(cells) == 1 and cells[0].isdecimal() and len(cells[0]) in lengths for _, cells in rows):
        return False
    return len(rows) < 1000 or any(int(digits) > len(rows) for _, (digits,) in rows)  # else each is a column


def read_one_a_line(rows: list[Row], hints: Hints) -> Iterator[Reading]:
    if len(rows) > 4 and rows[0].cells == ["0"] and not (hints.notation or hints.n == len(rows)):
        below = [cells[0] for _, cells in rows[1:]]
        if "0" in below and _are_permutations([below]):
            cause = f"this 0 could be the header that pandas writes; if not, give {hints.option('notation', 'columns')}"
            raise error(rows[0].line, cause)
    parts = paragraphs(rows)
    n = len(parts[0])
    if n < 4 or hints.n == len(rows) or any(len(part) != n for part in parts):
        parts = [rows]
    elif any((_column(line, cells[0]) or 0) > n for line, cells in rows):
        parts = [rows]  # these blank lines only space the list out
    for part in parts:
        yield _list(part, "columns, one a line", hints)


def boards_of(rows: list[Row], n: int, pieces: Callable[[Row], int]) -> list[list[Row]]:
    """Pieces listed one by one make one board, unless a line or a paragraph lists as many as a whole board has."""
    if sum(map(pieces, rows)) > n:
        for parts in ([list(part) for _, part in groupby(rows, lambda row: row.line)], paragraphs(rows)):
            counts = {sum(map(pieces, part)) for part in parts}
            if len(parts) > 1 and max(counts) >= max(n, 2):
                if len(counts) > 1:
                    raise error(rows[0].line, "is this one board or several? Put it on one line, or a title above each")
                return parts
    return [rows]


def distinct(squares: list[Square], line: int) -> list[Square]:
    if len(set(squares)) < len(squares):
        raise error(line, "a square is listed twice; if these are several boards, put a title above each")
    return squares


def column_first(header: Title, hints: Hints) -> bool | None:
    """Whether a header puts the column before the row, or None if it does not name the two."""
    names = " ".join(re.findall(r"[a-z]+", header.text.lower())[-2:])
    if re.fullmatch("x y|y x|rank file|file rank|queen row", names) and not hints.notation:
        raise error(
            header.line,
            f"{quoted(header.text)} does not say which is the row, counted from the top; name them row and column, "
            f"or give {hints.option('notation', 'pairs')} if the row is first",
        )
    if re.fullmatch("(r|rows?) (c|cols?|columns?)|i j", names):
        return False
    return True if re.fullmatch("(c|cols?|columns?) (r|rows?)", names) else None


def _pair(row: Row, swapped: bool = False) -> tuple[int, int]:
    values = [number(cell) for cell in row.cells]
    if len(values) != 2 or values[0] is None or values[1] is None:
        raise error(row.line, f"{quoted(' '.join(row.cells[:20]))} is not a (row, column) pair")
    return (values[1], values[0]) if swapped else (values[0], values[1])


def read_pairs(table: list[Row], swapped: bool, hints: Hints) -> Iterator[Reading]:
    size = hints.n or max(max(_pair(row)) for row in table) + any("0" in row.cells for row in table)
    for rows in boards_of(table, size, lambda _: 1):
        pairs, line, n = [_pair(row, swapped) for row in rows], rows[0].line, hints.n
        values = [value for pair in pairs for value in pair]
        if n is None:
            # Only a piece in each row, or in each column, shows the size.
            n, first = len(pairs), min(values) if hints.base is None else hints.base
            is_full = any(len({pair[axis] for pair in pairs}) == n for axis in (0, 1))
            if hints.partial or not is_full or n < 2 or first > 1 or max(values) != n + first - 1:
                raise error(line, f"these pairs do not say how large the board is; give it with {hints.option('n')}")
        base = _shown_base(values, n) if hints.base is None else hints.base
        for row, pair in zip(rows, pairs, strict=True):
            if min(pair) < (base or 0) or max(pair) >= n + (base or 0):
                raise error(row.line, f"{pair} is off the {n}x{n} board, counted from {base or 0}")
        if base is None:
            raise _ask_for_base(line, n, hints)
        squares = [(row - 1, column - 1) for row, column in pairs] if base else pairs
        yield Reading(Position(n, distinct(squares, line)), "pairs", line)
