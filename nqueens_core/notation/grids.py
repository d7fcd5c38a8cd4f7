"""Grids and matrices: finds the square of symbols in a table, and then what each symbol means."""

from collections import Counter
from math import isqrt
from statistics import mode

from nqueens_core.limits import LARGEST_GRID
from nqueens_core.notation import MARKS, Hints, Reading, Refusal, check_limit, quoted
from nqueens_core.notation.cells import BLANK, Row, has_index, is_header, number, symbols_of
from nqueens_core.position import BLOCKED, Position, Square

_EMPTY = set("._-·0")
_DIGITS = set("23456789")  # those of a list of columns, but not of a matrix
_USUAL = dict.fromkeys("qr♛♕♜♖1", "piece") | dict.fromkeys([*_EMPTY, BLANK], "empty") | {BLOCKED: "blocked"}


def _squares_of(cells: list[str], n: int) -> list[str]:
    """A row need not have gaps between its squares, or all of them, unless it has numbers."""
    if len(cells) >= n > 1:
        return cells
    symbols = symbols_of(cells)
    return list(symbols) if len(cells) == 1 or (len(symbols) == n and not symbols.isdecimal()) else cells


def _fault(rows: list[Row], hints: Hints) -> Refusal | None:
    """Why the rows are no square of symbols, or are better read as numbers."""
    rows = [Row(line, _squares_of(cells, len(rows))) for line, cells in rows]
    widths = [len(cells) for _, cells in rows]
    n = len(rows) if len(rows) in widths else mode(widths)
    used = set[str]().union(*(cells for _, cells in rows))
    advice = f"if each row is a list of columns, give {hints.option('notation', 'columns')}"
    if "" in used:
        advice = "write . in each empty square"
    for line, cells in rows:
        if len(cells) != n:
            return Refusal(line, f"this row has {len(cells)} cells, where {n} are expected; {advice}")
    if len(rows) != n:
        return Refusal(rows[0].line, f"a grid is square, but this one has {len(rows)} rows of {n} cells; {advice}")
    symbols = {cell: symbols_of([cell]) for cell in used}
    banned = {BLANK} if _EMPTY.intersection(symbols.values()) else set()  # it is a label's corner, or a slip
    if hints.notation != "grid" and (len(used - {BLOCKED}) > 2 or n < 3):
        banned |= _DIGITS
    strays = {cell for cell, symbol in symbols.items() if len(symbol) > 1 or symbol in banned}
    for line, cells in rows:
        if not strays.isdisjoint(cells):
            place, cell = next((place, cell) for place, cell in enumerate(cells, 1) if cell in strays)
            name = quoted(cell.replace("nan", "NaN")) if cell else "blank"
            return Refusal(line, f"cell {place} is {name}, which is neither a piece nor an empty square here")
    return None


def _without_labels(rows: list[Row]) -> list[Row]:
    body = rows
    if is_header(rows[0], len(rows) - 1):
        body = rows[1:]
    elif is_header(rows[-1], len(rows) - 1):
        body = rows[:-1]
    elif is_header(rows[0], len(rows) - 2) and is_header(rows[-1], len(rows) - 2):
        body = rows[1:-1]
    could_be_contents = len(body) == 2 and all(number(cell) is not None for _, cells in rows for cell in cells)
    if len(body) < 2 or could_be_contents:
        return rows
    if has_index(body):
        body = [Row(line, cells[1:]) for line, cells in body]
    if has_index(body, -1):
        body = [Row(line, cells[:-1]) for line, cells in body]
    return body


def find(rows: list[Row], hints: Hints) -> list[Row] | None:
    """The square of symbols that the table holds, inside any labels."""
    for without_labels in False, True:
        body = _without_labels(rows) if without_labels else rows
        if len(symbols_of(body[0].cells)) == len(body) and not _fault(body, hints):  # the first test only saves time
            return body
    return None


def are_like_a_grid(rows: list[Row]) -> bool:
    """Are these rows more like a grid with a fault than like lists of columns?"""
    symbols = "".join(symbols_of(cells) for _, cells in rows if cells != ["-1"])
    is_mostly_empty = 2 * sum(map(symbols.count, [*_EMPTY, BLANK])) > len(symbols)
    has_few_columns = 2 * sum(_DIGITS.isdisjoint("".join(cells)) for _, cells in rows) > len(rows)
    return len(symbols) > len(rows) and (is_mostly_empty or has_few_columns)


def find_in_row(cells: list[str], hints: Hints, is_alone: bool) -> list[str] | None:
    """A grid that is written square by square on one line, or as a list of strings."""
    symbols = symbols_of(cells)
    n = isqrt(len(symbols))
    if n < 2 or n * n != len(symbols):
        return None
    grid = [symbols[start : start + n] for start in range(0, n * n, n)]
    if cells == grid:
        return grid if find([Row(0, [cell]) for cell in cells], hints) else None
    if hints.n not in (None, n) or len(cells) not in (1, n * n) or len(set(cells)) > 3 or _DIGITS & set(symbols):
        return None
    has_n_pieces = n > 2 and n in Counter(symbols.replace(BLOCKED, "")).values()
    return grid if has_n_pieces or (is_alone and (hints.n or hints.notation)) else None


def _checkered_marks(grid: list[str], counts: Counter[str]) -> list[str]:
    """Each symbol that is the commonest on the light or the dark squares, and stands only there."""
    marks = []
    for color in (0, 1):
        on_color = Counter("".join(symbols[(row + color) % 2 :: 2] for row, symbols in enumerate(grid)))
        marks += [mark for mark, count in on_color.most_common(1) if count == counts[mark]]
    return marks


def _meanings(grid: list[str], hints: Hints) -> dict[str, str]:
    """Says of each symbol whether it is a "piece", "empty" or "blocked", if that can be known."""
    n = len(grid)
    known = _USUAL | hints.marks
    counts = Counter("".join(grid))
    marks = _checkered_marks(grid, counts)
    meant = {known.get(mark) for mark in marks}
    could_be_blocks = hints.partial and len(meant) > 1  # as could X among dots
    if n > 3 and len(marks) == 2 and meant <= {"empty", None} and not could_be_blocks:
        known |= dict.fromkeys(marks, "empty")
        counts[marks[0]] += counts.pop(marks[1])
    if len(counts) != 2 or n < 3:
        return known
    # Of just two symbols, the one on exactly n squares is the piece, even a 0 among dots.
    common, rare = (symbol for symbol, _ in counts.most_common())
    if counts[rare] == n and known.get(rare) == known.get(common) == "empty" and rare not in hints.marks:
        del known[rare]
    if hints.partial and rare not in hints.marks:
        return known
    if counts[rare] == n and known.get(common, "empty") == "empty":
        known.setdefault(rare, "piece")
    if known.get(rare) == "piece":
        known.setdefault(common, "empty")
    return known


def read(rows: list[Row], hints: Hints) -> Reading:
    line = rows[0].line
    found = find(rows, hints)
    rows = found or _without_labels(rows)
    if not found and (fault := _fault(rows, hints)):
        raise fault
    check_limit(line, len(rows), LARGEST_GRID, "rows in a grid")
    grid = [symbols_of(cells) for _, cells in rows]
    meanings = _meanings(grid, hints)
    squares: dict[str, list[Square]] = {"piece": [], "blocked": []}
    for row, symbols in enumerate(grid):
        for column, symbol in enumerate(symbols):
            if symbol not in meanings:
                advice = "say which with {}, {} or {}".format(*map(hints.option, MARKS))
                cause = f"{symbol!r} could be a piece, an empty square or a blocked one; {advice}"
                raise Refusal(rows[row].line, cause)
            if meanings[symbol] != "empty":
                squares[meanings[symbol]].append((row, column))
    notation = "matrix" if all(map(str.isdecimal, grid)) else "grid"
    position = Position(len(grid), squares["piece"], squares["blocked"])
    return Reading(position, notation, line, "".join({grid[row][column] for row, column in position.squares}))
