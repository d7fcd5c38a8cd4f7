"""Stage 4, for grids and matrices: finds the square of marks in a table, and then what each mark means."""

from collections import Counter
from collections.abc import Iterator
from math import isqrt

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_GRID
from nqueens_core.notation.cells import Row, has_index, is_header, number, trimmed, without_index
from nqueens_core.notation.hints import Hints, Reading, error, quoted
from nqueens_core.position import BLOCKED, Position

PIECE_MARKS, EMPTY_MARKS = "qr♛♕♜♖1", "._-·0"
_BLANK, _DIGITS = " ", set("23456789")
_SPELLED = {"": _BLANK, "nan": _BLANK, "none": _BLANK, "null": _BLANK, "true": "1", "false": "0"}

Grid = list[str]  # one character a square


def _marks(cells: list[str]) -> str:
    """The marks of a row, spaced or not."""
    return "".join(map(_SPELLED.get, cells, cells))


def _square(rows: list[Row], hints: Hints) -> Grid | None:
    """The rows as marks, if they make a square and are not better read as numbers."""
    grid, n = [], len(rows)
    for _, cells in rows:
        marks = _marks(cells) if len(cells) <= n <= LARGEST_GRID else ""
        if len(marks) != n or (1 < len(cells) < n and marks.isdecimal()):
            return None
        grid.append(marks)
    used = set().union(*grid)
    if _BLANK in used and used & set(EMPTY_MARKS):  # such a blank is a label's corner, or a slip
        return None
    if used & _DIGITS and hints.notation != "grid" and (len(used) > 2 or n < 3):
        return None
    return grid


def _bodies(rows: list[Row]) -> Iterator[list[Row]]:
    """The table as it is, and then without each set of labels that it may have."""
    for top, bottom in ((0, 0), (1, 0), (0, 1), (1, 1)):
        body = rows[top : len(rows) - bottom]
        if not body or not all(is_header(row, len(body)) for row in rows[:top] + rows[len(rows) - bottom :]):
            continue
        # The labels 0 and 1 of a tiny table could as well be its contents.
        is_clear = len(body) > 2 or any(number(cell) is None for _, cells in rows for cell in cells)
        if is_clear or len(body) == len(rows):
            yield body
        if (is_clear or top) and has_index(body):
            yield (body := without_index(body))
        if is_clear and has_index(body, -1):
            yield [Row(line, cells[:-1]) for line, cells in body]


def _unlabelled_square(rows: list[Row], hints: Hints) -> Grid | None:
    return next(filter(None, (_square(body, hints) for body in _bodies(rows))), None)


def _with_blank_cells(rows: list[Row], inner: list[Row], hints: Hints) -> Grid | None:
    """A spreadsheet whose empty squares are blank. Its blank rows and edges count, if that makes it square."""
    grid = _unlabelled_square(rows, hints)
    if not grid and not hints.partial:
        # Blank rows alone may be spare, or blank edges alone. With both gone, the size would be a guess.
        width = max((len(cells) for _, cells in inner), default=0)
        if len(inner) == len(rows) or width == max(len(cells) for _, cells in rows):
            grid = _unlabelled_square([Row(line, cells + [""] * (width - len(cells))) for line, cells in inner], hints)
    return grid if grid and _BLANK in "".join(grid) else None


def find(rows: list[Row], hints: Hints) -> Grid | None:
    """The square of marks that the table holds, inside any labels."""
    if len(rows) > 2 * LARGEST_GRID + 2 or any(len(cells) > 2 * LARGEST_GRID for _, cells in rows):
        return None
    inner = trimmed(rows)
    if inner is not rows and (grid := _with_blank_cells(rows, inner, hints)):
        return grid
    # Trimming a sheet down to its only piece would leave a 1x1 board.
    grid = _unlabelled_square(inner, hints) if len(inner) > 1 or len(rows) == 1 else None
    return grid if grid and (inner is rows or _BLANK not in "".join(grid)) else None


def _find_in_row(row: Row, hints: Hints, alone: bool) -> Grid | None:
    cells = row.cells
    is_strings = 1 < len(cells) == len(cells[0])
    if is_strings and (grid := _square([Row(row.line, [cell]) for cell in cells], hints)):
        return grid
    if len(set(cells)) > 3:
        return None
    marks = _marks(cells)
    n = isqrt(len(marks))
    if not 2 <= n <= LARGEST_GRID or n * n != len(marks) or set(marks) & _DIGITS or "-1" in cells:
        return None
    if hints.n not in (None, n):
        return None
    if not ((alone and (hints.n or hints.notation)) or (n > 2 and n in Counter(marks).values())):
        if not (alone and set(marks) <= set("01") and (hints.partial or "1" in marks)):
            return None
        raise error(
            row.line,
            f"this is a {n}x{n} matrix on one line or a list of {n * n} columns; "
            f"say which with {hints.option('notation', 'grid')} or {hints.option('notation', 'columns')}",
        )
    return [marks[start : start + n] for start in range(0, n * n, n)]


def find_in_each_row(rows: list[Row], hints: Hints) -> list[Grid] | None:
    """A grid for every row, each written as a list of strings or square by square on one line."""
    found = []
    for row in rows:
        if not (grid := _find_in_row(row, hints, alone=len(rows) == 1)):
            return None
        found.append(grid)
    return found


def _meanings(grid: Grid, line: int, hints: Hints) -> dict[str, str]:
    """Says of each mark whether it is a "piece", "empty" or "blocked"."""
    known = dict.fromkeys(PIECE_MARKS, "piece") | dict.fromkeys(EMPTY_MARKS + _BLANK, "empty") | {BLOCKED: "blocked"}
    known |= {hints.piece_mark.lower(): "piece", hints.empty_mark.lower(): "empty"}
    known |= {hints.blocked_mark.lower(): "blocked"}
    marks, n = set().union(*grid), len(grid)
    strange = sorted(marks - known.keys())
    counts = Counter("".join(grid)) if len(marks) == 2 and (strange or marks <= set(EMPTY_MARKS)) else Counter()
    if counts and n > 2:
        (common, _), (rare, count) = counts.most_common()
        if not strange and count == n and rare != hints.empty_mark:  # such as 0 for a queen among dots
            del known[rare]
            strange = [rare]
        if not hints.partial and count == n and rare in strange and known.get(common, "empty") == "empty":
            return {rare: "piece", common: "empty"}
        if (hints.piece_mark or not hints.partial) and strange == [common] and known[rare] == "piece":
            return {rare: "piece", common: "empty"}
    if strange:
        options = [hints.option(f"{meaning}_mark") for meaning in ("piece", "empty", "blocked")]
        raise error(
            line + next(index for index, marks in enumerate(grid) if strange[0] in marks),
            f"{strange[0]!r} could be a piece, an empty square or a blocked one; "
            f"say which with {options[0]}, {options[1]} or {options[2]}",
        )
    return known


def read(grid: Grid, line: int, hints: Hints) -> Reading:
    meanings = _meanings(grid, line, hints)
    indices = list(range(len(grid)))  # shared by all the squares, to save memory
    squares: dict[str, list[tuple[int, int]]] = {"piece": [], "blocked": []}
    for row, marks in enumerate(grid):
        for column, mark in zip(indices, marks, strict=True):
            if (meaning := meanings[mark]) != "empty":
                squares[meaning].append((row, column))
    notation = "matrix" if all(map(str.isdecimal, grid)) else "grid"
    return Reading(Position(len(grid), squares["piece"], squares["blocked"]), notation, line)


def fault(rows: list[Row], hints: Hints) -> InputError:
    """Why rows that look like a grid are none."""
    for line, cells in rows:
        if word := next((cell for cell in cells if len(cells) > 1 and cell.isalpha() and len(set(cell)) > 2), None):
            return error(line, f"{quoted(word)} is no part of a board; if this line is a title, put # before it")
    widths = [len(cells) if len(cells) > 1 else len(_marks(cells)) for _, cells in rows]
    usual = len(rows) if len(rows) in widths else Counter(widths).most_common(1)[0][0]
    if usual > LARGEST_GRID:
        return error(rows[0].line, f"a grid or matrix is limited to {LARGEST_GRID:,} rows; list the columns instead")
    for (line, _), width in zip(rows, widths, strict=True):
        if width != usual:
            return error(line, f"this row has {width} cells, where {usual} are expected")
    advice = f"; if each row is a list of columns, give {hints.option('notation', 'columns')}"
    advice *= any(cell.isdecimal() for cell in rows[0].cells)
    if usual != len(rows):
        return error(rows[0].line, f"this row has {usual} cells, but there are {len(rows)} rows{advice}")
    for line, cells in rows:
        if (
            odd := next((cell for cell in cells if len(_marks([cell])) > 1 or cell in {"", *_DIGITS}), None)
        ) is not None:
            return error(line, f"{quoted(odd) if odd else 'a blank cell'} does not belong in this grid{advice}")
    return error(rows[0].line, f"these rows are no grid{advice}")
