"""The notations that list the pieces: columns, (row, column) pairs, chess squares and FEN."""

import re
from itertools import accumulate, filterfalse
from string import ascii_lowercase

from nqueens_core.limits import MOST_SQUARES
from nqueens_core.notation import SKIP_ADVICE, Hints, Reading, Refusal, check_limit, quoted
from nqueens_core.notation.cells import EMPTY_ROW, SQUARE, Row, number
from nqueens_core.position import Position, Square

FEN = re.compile(r"[a-z]*[0-9qr][a-z0-9]*/|[qr1] [wb]$")  # how one starts: `1q2/`, or `q w` on a 1x1 board
_RANK = re.compile(r"(?:[qr]|[1-9][0-9]{0,11}+(?![0-9]))++")  # 1q2
_FEN_FIELD = re.compile(r"[wb]|-|[kq]{1,4}|[a-z]?[0-9]+")  # each of `w kq - 0 1`


def _base(values: list[int], n: int, line: int, hints: Hints) -> int:
    if hints.base is not None:
        return hints.base
    if 0 in values:
        return 0
    if max(values, default=n) >= n:
        return 1
    choice = f"{hints.option('base', 0)} or {hints.option('base', 1)}"
    raise Refusal(line, f"the numbers hold neither 0 nor {n}, so say where they start with {choice}")


def read_columns(rows: list[Row], hints: Hints) -> Reading:
    """One list, which may run down several rows."""
    cells = [" ".join(row) for _, row in rows] if len(rows) > 1 else rows[0].cells
    n = len(cells)
    lines = [row.line for row in rows] if len(rows) > 1 else [rows[0].line] * n
    columns = {}
    for row, cell in enumerate(cells):
        if cell in EMPTY_ROW:
            continue
        if (column := number(cell)) is None:
            raise Refusal(lines[row], f"{quoted(cell)} is not a column number; {SKIP_ADVICE}")
        columns[row] = column
    values = list(columns.values())
    if "-1" in cells and n not in values:
        values.append(0)  # -1 is the number before the first column
    base = _base(values, n, rows[0].line, hints)
    squares = []
    for row, column in columns.items():
        if not 0 <= column < n + base:
            advice = f"; if 0 is an empty row, give {hints.option('base', 1)}" if column == n else ""
            raise Refusal(lines[row], f"column {column} is off the {n}x{n} board{advice}")
        if column >= base:  # where columns count from 1, a 0 stands for an empty row
            squares.append((row, column - base))
    return Reading(Position(n, squares), "columns" if len(rows) == 1 else "columns, one a line", rows[0].line)


def is_digits(row: list[str], row_count: int, hints: Hints) -> bool:
    """Is it a list with no gaps, such as 1302? A shorter number is more likely a count, and a smaller one a column."""
    if len(row) > 1 or not 1 < len(row[0]) <= 10 or not row[0].isdecimal():
        return False
    return row[0].startswith("0") or len(row[0]) == hints.n or (len(row[0]) >= 4 and int(row[0]) > row_count)


def is_pair(row: list[str]) -> bool:
    return len(row) == 2 and "".join(row).isdecimal()


def read_pairs(rows: list[Row], hints: Hints) -> Reading:
    for line, cells in rows:
        if len(cells) != 2 or None in map(number, cells):
            raise Refusal(line, f"{quoted(' '.join(cells[:20]))} is not a (row, column) pair; {SKIP_ADVICE}")
    line = rows[0].line
    pairs = [(int(row), int(column)) for _, (row, column) in rows]
    values = [value for pair in pairs for value in pair]
    n = len(pairs) if hints.n is None else hints.n
    # Only a piece in each row, or in each column, shows the size.
    is_full = n > 1 and any(len({pair[axis] for pair in pairs}) == n for axis in (0, 1)) and max(values) <= n
    if hints.n is None and (hints.partial or not is_full or max(values) - min(values) != n - 1):
        raise Refusal(line, f"these pairs do not say how large the board is; give it with {hints.option('n')}")
    base = _base(values, n, line, hints)
    for row, pair in zip(rows, pairs, strict=True):
        if min(pair) < base or max(pair) >= n + base:
            raise Refusal(row.line, f"{pair} is off the {n}x{n} board, counted from {base}")
    return Reading(Position(n, [(row - base, column - base) for row, column in pairs]), "pairs", line)


def square_named(name: str, n: int) -> Square | None:
    """None unless the board has such a square. After z come aa, ab and so on, as in a spreadsheet."""
    if not (match := SQUARE.fullmatch(name)):
        return None
    letters = match[1]
    if n <= len(ascii_lowercase) and len(letters) == 2 and letters[0] in "qr":  # as in Qb4
        letters = letters[1:]
    rank = int(match[2])
    file = 0
    for letter in letters:
        file = 26 * file + ascii_lowercase.index(letter) + 1
    return (n - rank, file - 1) if file <= n and 1 <= rank <= n else None


def read_squares(rows: list[Row], hints: Hints) -> Reading:
    if (n := hints.n) is None:
        raise Refusal(rows[0].line, f"squares do not say how large the board is; give it with {hints.option('n')}")
    squares = []
    for line, cells in rows:
        for name in filter(None, cells):
            if not (square := square_named(name, n)):
                raise Refusal(line, f"{quoted(name)} is no square of the {n}x{n} board")
            squares.append(square)
    return Reading(Position(n, squares), "squares", rows[0].line)


def read_fen(row: Row) -> Reading:
    line, (placement, *fields) = row
    if strange := next(filterfalse(_FEN_FIELD.fullmatch, fields), None):
        raise Refusal(line, f"{quoted(strange)} is no field of a FEN")
    n = placement.count("/") + 1
    squares = []
    check_limit(line, placement.count("q") + placement.count("r"), MOST_SQUARES, "pieces")
    for index, rank in enumerate(placement.split("/")):
        if not _RANK.fullmatch(rank):
            raise Refusal(line, f"{quoted(rank)} is no rank of a FEN, which holds only Q, R and numbers")
        *columns, width = accumulate(int(gap or 0) + 1 for gap in re.split("[qr]", rank))  # counted from 1
        if width != n + 1:
            raise Refusal(line, f"the FEN has {n} ranks, but {quoted(rank)} is not {n} squares wide")
        squares += [(index, column - 1) for column in columns]
    return Reading(Position(n, squares), "FEN", line, "".join(letter for letter in "qr" if letter in placement))
