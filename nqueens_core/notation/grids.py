"""Stage 4, for grids and matrices: finds the square of symbols in a table, and then what each symbol means."""

from collections import Counter
from collections.abc import Iterator
from math import isqrt

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_GRID
from nqueens_core.notation.cells import BLANK, Row, has_index, is_header, number, symbols_of, trimmed
from nqueens_core.notation.hints import SKIP_ADVICE, Hints, Reading, check_limit, error, quoted
from nqueens_core.position import BLOCKED, Position, piece_drawn

_PIECE, _EMPTY, _DIGITS = set("qr♛♕♜♖1"), set("._-·0"), set("23456789")

Grid = list[str]  # one character a square


def _square(rows: list[Row], hints: Hints) -> Grid | None:
    """The rows as symbols, if they make a square and are not better read as numbers."""
    grid, n = [], len(rows)
    for _, cells in rows:
        symbols = symbols_of(cells) if len(cells) <= n <= LARGEST_GRID else ""
        if len(symbols) != n or (1 < len(cells) < n and symbols.isdecimal()):
            return None
        grid.append(symbols)
    used = set().union(*grid)
    has_stray_blank = BLANK in used and used & _EMPTY  # it is a label's corner, or a slip
    has_columns = used & _DIGITS and hints.notation != "grid" and (len(used - {BLOCKED}) > 2 or n < 3)
    return None if has_stray_blank or has_columns else grid


def _bodies(rows: list[Row]) -> Iterator[list[Row]]:
    """The table as it is, and then without each set of labels that it may have."""
    for top, bottom in ((0, 0), (1, 0), (0, 1), (1, 1)):
        body, headers = rows[top : len(rows) - bottom], rows[:top] + rows[len(rows) - bottom :]
        if len(body) < (2 if headers else 1) or not all(is_header(row, len(body)) for row in headers):
            continue
        # The labels 0 and 1 of a tiny table could as well be its contents.
        is_clear = len(body) > 2 or any(number(cell) is None for _, cells in rows for cell in cells)
        if is_clear or not headers:
            yield body
        if (is_clear or top) and has_index(body):
            yield (body := [Row(line, cells[1:]) for line, cells in body])
        if is_clear and has_index(body, -1):
            yield [Row(line, cells[:-1]) for line, cells in body]


def find(rows: list[Row], hints: Hints) -> Grid | None:
    """The square of symbols that the table holds, inside any labels."""
    if len(rows) > 2 * LARGEST_GRID + 2 or any(len(cells) > 2 * LARGEST_GRID for _, cells in rows):
        return None
    inner = trimmed(rows)
    for table in (rows, inner) if len(inner) >= min(2, len(rows)) else (rows,):
        grid = next(filter(None, (_square(body, hints) for body in _bodies(table))), None)
        # Blank edges are spare only around a grid with no blank cell. Otherwise they could be empty squares.
        if grid and (table is rows or BLANK not in "".join(grid)):
            return grid
    return None


def find_in_row(row: Row, hints: Hints, row_count: int) -> Grid:
    """A grid that is written as a list of strings, or square by square on one line. Empty if there is none."""
    (line, cells), alone = row, row_count == 1
    if 1 < len(cells) == len(cells[0]) and (grid := _square([Row(line, [cell]) for cell in cells], hints)):
        return grid
    symbols = symbols_of(cells) if len(set(cells)) <= 3 and "-1" not in cells else ""
    n, counts = isqrt(len(symbols)), Counter(symbols.replace(BLOCKED, ""))
    if not 2 <= n <= LARGEST_GRID or n * n != len(symbols) or hints.n not in (None, n) or counts.keys() & _DIGITS:
        return []
    if (alone and (hints.n or hints.notation)) or (n > 2 and n in counts.values()):
        return [symbols[start : start + n] for start in range(0, n * n, n)]
    if alone and counts.keys() <= set("01") and (hints.partial or "1" in counts):
        choice = f"{hints.option('notation', 'grid')} or {hints.option('notation', 'columns')}"
        raise error(line, f"this is a {n}x{n} matrix on one line or a list of {n * n} columns; say which with {choice}")
    return []


def _meanings(grid: Grid, line: int, hints: Hints) -> dict[str, str]:
    """Says of each symbol whether it is a "piece", "empty" or "blocked"."""
    known = dict.fromkeys(_PIECE, "piece") | dict.fromkeys([*_EMPTY, BLANK], "empty") | {BLOCKED: "blocked"}
    named = (hints.piece_mark.lower(), hints.empty_mark.lower(), hints.blocked_mark.lower())
    known |= zip(named, ("piece", "empty", "blocked"), strict=True)
    used, n = set().union(*grid), len(grid)
    if len(used) == 2 and n > 2:
        # Of just two symbols, the one on exactly n squares is the piece, even a 0 among dots.
        (common, _), (rare, count) = Counter("".join(grid)).most_common()
        if count == n and known.get(rare) == known.get(common) == "empty" and rare not in named:
            del known[rare]
        is_piece = known[rare] == "piece" if rare in known else count == n
        if is_piece and known.get(common, "empty") == "empty" and (rare in named or not hints.partial):
            return {rare: "piece", common: "empty"}
    if strange := min(used - known.keys(), default=""):
        choice = "{}, {} or {}".format(*map(hints.option, ("piece_mark", "empty_mark", "blocked_mark")))
        line += next(index for index, symbols in enumerate(grid) if strange in symbols)
        raise error(line, f"{strange!r} could be a piece, an empty square or a blocked one; say which with {choice}")
    return known


def read(grid: Grid, line: int, hints: Hints) -> Reading:
    meanings = _meanings(grid, line, hints)
    indices = list(range(len(grid)))  # shared by all the squares, to save memory
    squares: dict[str, list[tuple[int, int]]] = {"piece": [], "blocked": []}
    for row, symbols in enumerate(grid):
        for column, symbol in zip(indices, symbols, strict=True):
            if (meaning := meanings[symbol]) != "empty":
                squares[meaning].append((row, column))
    position = Position(len(grid), squares["piece"], squares["blocked"])
    return Reading(position, "matrix" if all(map(str.isdecimal, grid)) else "grid", line, piece_drawn("".join(grid)))


def are_like_a_grid(rows: list[Row]) -> bool:
    """Are these rows more like a grid with a fault than like lists of columns?"""
    counts = Counter("".join(symbols_of(cells) for _, cells in rows if cells != ["-1"]))
    is_mostly_empty = 2 * sum(counts[symbol] for symbol in (*_EMPTY, BLANK)) > counts.total()
    return counts.total() > len(rows) > 1 and (is_mostly_empty or _DIGITS.isdisjoint(counts))


def fault(rows: list[Row], hints: Hints) -> InputError:
    """Why rows that look like a grid are none."""
    widths = [len(cells) if len(cells) > 1 else len(symbols_of(cells)) for _, cells in rows]
    usual = len(rows) if len(rows) in widths else Counter(widths).most_common(1)[0][0]
    check_limit(rows[0].line, usual, LARGEST_GRID, "squares in a row of a grid")
    advice = f"if each row is a list of columns, give {hints.option('notation', 'columns')}"
    advice = "write . in each empty square" if any("" in cells for _, cells in rows) else advice
    for (line, cells), width in zip(rows, widths, strict=True):
        if width != usual:
            return error(line, f"this row has {width} cells, where {usual} are expected; {advice}; {SKIP_ADVICE}")
        for cell in cells if usual == len(rows) and len(cells) > 1 else ():
            if len(symbols_of([cell])) > 1 or cell in ("", *_DIGITS):
                return error(line, f"{quoted(cell) if cell else 'a blank cell'} does not belong in this grid; {advice}")
    return error(rows[0].line, f"this row has {usual} cells, but there are {len(rows)} rows; {advice}; {SKIP_ADVICE}")
