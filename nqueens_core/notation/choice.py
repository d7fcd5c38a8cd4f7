"""Stage 4: picks a table's notation by its shape, and has `grids`, `numbers` or `chess` read it.

The shape alone decides. When the chosen reader finds a fault, no other is tried, since a board with a typo could
then pass for another board.
"""

from collections.abc import Iterable, Iterator

from nqueens_core.notation import cells, chess, grids, numbers
from nqueens_core.notation.cells import Row
from nqueens_core.notation.hints import Hints, Reading, error
from nqueens_core.notation.tables import Table
from nqueens_core.notation.titles import Title
from nqueens_core.position import Position


def read_table(table: Table, header: Title, hints: Hints) -> Iterable[Reading]:
    """`header` is the title just above the table."""
    first = table.rows[0]
    if len(table.rows) == 1 and not table.nested and not first.text.strip(" "):  # []
        return [Reading(Position(0, []), "columns", first.number)]
    rows = cells.cut(table.rows)
    table.rows = []  # a million rows are not to be kept twice
    return _read_rows(rows, table, header, hints)


def _read_rows(with_blanks: list[Row], table: Table, header: Title, hints: Hints) -> Iterator[Reading]:
    rows = cells.trimmed(with_blanks)
    widths = {len(row.cells) for row in rows}
    # A lone 0 or 1 is a list of columns, not a 1x1 matrix.
    is_lone_number = len(with_blanks) == 1 and widths == {1} and not table.nested and _are_numbers(rows)
    column_first = numbers.column_first(header, hints) if widths in ({1}, {2}, {3}) and _are_numbers(rows) else None
    notation = hints.notation or ("pairs" if table.atoms or column_first is not None else None)

    if notation == "pairs":
        if column_first is not None and widths == {3} and cells.has_index(rows):
            rows = cells.without_index(rows)
        yield from numbers.read_pairs(cells.unframed(rows), bool(column_first), hints) if rows else ()
    elif (notation == "grid" or not (notation or is_lone_number)) and (grid := grids.find(with_blanks, hints)):
        yield grids.read(grid, with_blanks[0].line, hints)
    elif not rows:
        return
    elif 0 in widths:
        raise grids.fault(rows, hints)
    elif chess.is_fen(rows[0]):
        yield from chess.read_fens(rows)
    elif chess.is_square(rows[0].cells[0]) and not _are_numbers(rows[1:]):
        yield from chess.read_squares(rows, hints)
    elif _are_several_tables(parts := cells.paragraphs(with_blanks), widths):
        for part in parts:
            yield from _read_rows(part, table, header, hints)
    else:
        yield from _read_lists(cells.unframed(with_blanks if _is_sheet(with_blanks, widths) else rows), table, hints)


def _read_lists(rows: list[Row], table: Table, hints: Hints) -> Iterable[Reading]:
    """What is left: a board in each row, pairs, or one list that runs down the rows."""
    if hints.notation != "columns" and (found := grids.find_in_each_row(rows, hints)):
        return (grids.read(grid, row.line, hints) for grid, row in zip(found, rows, strict=True))
    if numbers.are_digits(rows, hints):
        rows = [Row(line, list(digits)) for line, (digits,) in rows]
    widths = {len(row.cells) for row in rows}
    if widths == {2} and (len(rows) > 1 or table.nested) and not hints.notation and _are_numbers(rows):
        return numbers.read_pairs(rows, False, hints)
    if widths == {2} and hints.n not in (None, 2) and not hints.notation:
        raise error(
            rows[0].line, f"if these two numbers are a row and a column, give {hints.option('notation', 'pairs')}"
        )
    if hints.notation == "grid" or (len(rows) > 1 and not hints.notation and _is_faulty_grid(rows, widths)):
        raise grids.fault(rows, hints)
    if widths == {1} and len(rows) > 1:
        return numbers.read_one_a_line(rows, hints)
    return numbers.read_lists(rows, hints)


def _are_numbers(rows: list[Row]) -> bool:
    """Judges by the last row, which is no header. The reader names any stray cell in the others."""
    return bool(rows) and all(cells.number(cell) is not None for cell in rows[-1].cells)


def _is_sheet(with_blanks: list[Row], trimmed_widths: set[int]) -> bool:
    """Rows that differ in width only once they are trimmed end in blank cells, not in spare commas."""
    return len(trimmed_widths) > 1 and len({len(row.cells) for row in with_blanks}) == 1


def _are_several_tables(parts: list[list[Row]], widths: set[int]) -> bool:
    """Blank lines part grids and tables. Pairs, and lists of one number a line, may only be spaced out by them."""
    if len(parts) == 1 or min(map(len, parts)) == 1:
        return False
    return max(widths) > 2 or not _are_numbers(parts[0]) or all(grids.find(part, Hints()) for part in parts)


def _is_faulty_grid(rows: list[Row], widths: set[int]) -> bool:
    """Are these rows more like a grid or matrix with a fault than like lists of columns?"""
    entries = [cell for row in rows for cell in row.cells]
    if widths == {1}:
        return all(len(cell) > 1 and (not cell.strip("01") or cells.number(cell) is None) for cell in entries)
    empty = sum(cell == "0" or cell in numbers.EMPTY_ROW_MARKS for cell in entries)
    return 1 in widths or 2 * empty > len(entries) or not any((cells.number(cell) or 0) > 1 for cell in entries)
