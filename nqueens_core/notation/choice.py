"""Stage 4: picks a table's notation by its shape, and has `grids`, `numbers` or `chess` read it.

The shape alone decides. When the chosen reader finds a fault, no other is tried, since a board with a typo could
then pass for another board.
"""

import re
from collections.abc import Iterable, Iterator

from nqueens_core.notation import cells, chess, grids, numbers
from nqueens_core.notation.brackets import Table
from nqueens_core.notation.cells import Row
from nqueens_core.notation.hints import SKIP_ADVICE, Hints, Line, Reading, error, quoted
from nqueens_core.notation.titles import BLOCKING
from nqueens_core.position import Position

# The last names in a header of pairs.
_AXES = re.compile(
    r"\b(?:(?:r|rows?) (?:c|cols?|columns?)|i j|(?P<swapped>(?:c|cols?|columns?) (?:r|rows?))"
    r"|(?P<unclear>x y|y x|rank file|file rank|queen row))(?P<notes> notes?| comments?)?$"
)


def read_table(table: Table, titles: list[Line], hints: Hints) -> Iterable[Reading]:
    """The last of the `titles` above the table may be its header."""
    line, text, _ = table.rows[0]
    if len(table.atoms) > 1 or any(map(BLOCKING.search, table.atoms)):
        raise error(line, f"not all of {sorted(table.atoms)[:3]} may be pieces; leave only the atoms of the pieces")
    if len(table.rows) == 1 and not table.nested and not text.strip(" \n"):  # []
        return [Reading(Position(0, []), "columns", line)]
    with_blanks = cells.cut(table.rows, hints)
    del table.rows[1:]  # a million rows are not to be kept twice
    rows = cells.trimmed(with_blanks)
    if titles and hints.notation in (None, "pairs") and (pairs := _named_pairs(rows, titles[-1], hints)):
        return numbers.read_pairs(pairs, hints)
    if rows and (hints.notation == "pairs" or (table.atoms and not hints.notation)):
        return numbers.read_pairs(rows, hints)
    return _read_rows(with_blanks, table, hints)


def _named_pairs(rows: list[Row], header: Line, hints: Hints) -> list[Row]:
    """The rows as pairs with the row first, if the header says that they are pairs."""
    axes = _AXES.search(" ".join(re.findall(r"[a-z]+", header.text.lower())))
    if axes and axes["notes"]:
        rows = [row if BLOCKING.search(" ".join(row.cells)) else Row(row.line, row.cells[:2]) for row in rows]
    if not axes or not cells.are_numbers(rows) or len(rows[-1].cells) > 3:
        return []
    if axes["unclear"] and not hints.notation:
        advice = f"name them row and column, or give {hints.option('notation', 'pairs')} if the row is first"
        raise error(header.number, f"{quoted(header.text)} does not say which is the row, from the top; {advice}")
    rows = [Row(line, row[1:]) for line, row in rows] if len(rows[-1].cells) == 3 and cells.has_index(rows) else rows
    return [Row(line, pair[::-1]) for line, pair in rows] if axes["swapped"] else rows


def _read_rows(with_blanks: list[Row], table: Table, hints: Hints) -> Iterator[Reading]:
    """Most rows decide between FEN, squares and numbers, so that an error names the odd one."""
    rows, parts = cells.trimmed(with_blanks), cells.paragraphs(with_blanks)
    is_lone_number = not table.nested and [row.cells for row in rows[:2]] in ([["0"]], [["1"]])
    may_be_grid = hints.notation == "grid" or not (hints.notation or (is_lone_number and len(with_blanks) == 1))
    if may_be_grid and (grid := grids.find(with_blanks, hints)):
        yield grids.read(grid, with_blanks[0].line, hints)
    elif 2 * sum(bool(chess.FEN.match(" ".join(row.cells[:2]))) for row in rows) >= len(rows):
        yield from chess.read_fens(rows)
    elif 2 * sum(bool(cells.SQUARE.fullmatch(row.cells[0])) for row in rows) >= len(rows):
        yield from chess.read_squares(rows, hints)
    elif len(parts) > 1 and min(map(len, parts)) > 1 and any(grids.find(part, hints) for part in parts):
        for part in parts:
            yield from _read_rows(part, table, hints)
    else:
        # Blank cells are no spare commas if trimming them leaves ragged rows, or one cell of a whole sheet.
        is_cut_up = len({len(row.cells) for row in rows}) > 1 or (is_lone_number and len(with_blanks) > 1)
        is_sheet = is_cut_up and len({len(row.cells) for row in with_blanks}) == 1
        yield from _read_lists(with_blanks if is_sheet else rows, table, hints)


def _read_lists(rows: list[Row], table: Table, hints: Hints) -> Iterable[Reading]:
    """What is left: a board in each row, pairs, or one list that runs down the rows."""
    if len(rows) > 1 and cells.is_header(rows[0], len(rows[1].cells) - 1) and cells.has_index(rows[1:]):
        rows = [Row(line, row[1:]) for line, row in rows[1:]]  # without the header and the index that pandas writes
    if hints.notation != "columns" and all(grids.find_in_row(row, hints, len(rows)) for row in rows):
        return (grids.read(grids.find_in_row(row, hints, len(rows)), row.line, hints) for row in rows)
    if numbers.are_digits(rows, hints):
        rows = [Row(line, list(digits)) for line, (digits,) in rows]
    widths = {len(row.cells) for row in rows}
    if widths == {2} and not hints.notation and cells.are_numbers(rows) and (len(rows) > 1 or table.nested):
        return numbers.read_pairs(rows, hints)
    if widths == {2} and not hints.notation and hints.n not in (None, 2):
        raise error(rows[0].line, f"if these are a row and a column, give {hints.option('notation', 'pairs')}")
    if hints.notation == "grid" or (not hints.notation and grids.are_like_a_grid(rows)):
        raise grids.fault(rows, hints)
    if len(rows) > 1 and not hints.notation:
        _check_all_are_lists(rows, table, hints)
    if len(rows) > 1 and widths == {1}:
        return numbers.read_one_a_line(rows, hints)
    return (numbers.read_list([row], "columns", hints) for row in rows)


def _check_all_are_lists(rows: list[Row], table: Table, hints: Hints) -> None:
    """A count, a header or an index would each pass for columns."""
    lone = [row for row in rows if len(row.cells) == 1]
    if 0 < len(lone) < len(rows):
        raise error(lone[0].line, f"{quoted(lone[0].cells[0])} stands alone among longer rows; {SKIP_ADVICE}")
    (line, first), advice = rows[0], f"if so delete it, and if not give {hints.option('notation', 'columns')}"
    is_csv = not table.nested and re.search(r"[,;\t]\S", table.rows[0].text)
    below = [row.cells[0] for row in lone[1:]] if first == ["0"] and hints.n != len(rows) else []
    is_over_a_list = len(below) > 3 and "0" in below and numbers.is_permutation(below)
    if is_over_a_list or (is_csv and cells.is_header(rows[0], sum(map(bool, first)))):
        raise error(line, f"this line could be the header that pandas writes; {advice}")
    if cells.has_index(rows) and all(numbers.is_permutation(row.cells[1:]) for row in rows):
        raise error(line, f"the first column could be numbering the lists; {advice}")
