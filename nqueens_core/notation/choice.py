"""Parts a table into boards, and picks the notation of each by its shape alone, so that a typo never changes it."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from math import isqrt

from nqueens_core.limits import MOST_ENTRIES
from nqueens_core.notation import SKIP_ADVICE, Hints, Line, Reading, Refusal, cells, check_limit, grids, lists, quoted
from nqueens_core.notation.cells import Row, Table

SAMPLE = 100  # rows, or parts, that speak for a long table
MOST_WIDTHS = 8  # of gaps between rows. Each takes a pass over the table, so wider gaps count as one.
_READERS = {"grid": grids.read, "pairs": lists.read_pairs, "squares": lists.read_squares, "column": lists.read_columns}


def read_lines(lines: list[Line], hints: Hints) -> Iterator[Reading | Refusal]:
    cells_so_far = 0
    try:
        for table in cells.tables(lines):
            if isinstance(table, Refusal):
                yield table
            elif table.rows:
                cells_so_far += sum(len(row.cells) for row in table.rows)
                check_limit(table.rows[-1].line, cells_so_far, MOST_ENTRIES, "cells")
                yield from _read_table(table, hints)
    except Refusal as refusal:
        yield refusal


def _read_table(table: Table, hints: Hints) -> Iterator[Reading | Refusal]:
    """A fault of a whole table does not cost the tables after it."""
    try:
        yield from _TableReader(table, hints).read()
    except Refusal as refusal:
        yield refusal


def _most(rows: list[Row], test: Callable[[list[str]], object]) -> bool:
    """Most rows decide, so that a refusal names the odd one."""
    return 2 * sum(1 for row in rows[:SAMPLE] if test(row.cells)) > len(rows[:SAMPLE])


def _stands_apart(row: Row, beside: Row) -> bool:
    """As does a size above a board, a count below it, or a list beside its drawing."""
    if len(row.cells) == 1 and row.cells[0].isdecimal():
        first = beside.cells[0]
        is_its_width = row.cells[0] == str(len(first)) != "1" and cells.number(first) is None  # the 3 above `#..`
        return len(beside.cells) > 1 or is_its_width or (len(first) > 3 and len(row.cells[0]) < 3)
    could_be_in_a_matrix = row.cells.count("0") > 2 or "" in row.cells or cells.is_header(row, len(row.cells))
    return cells.is_whole_list(row.cells) and not could_be_in_a_matrix


def _partings(rows: list[Row], only_wide: bool) -> Iterator[list[list[Row]]]:
    """The rows parted at the widest gaps, then at narrower ones too, and at last, unless `only_wide`, at every row.

    A gap is wider for more lines, then for a first or last row that stands apart, then for a line full of pairs.
    """
    rows_on = Counter(row.line for row in rows)
    gaps = []
    for above, below in pairwise(rows):
        is_first_apart = above is rows[0] and _stands_apart(above, below)
        is_last_apart = below is rows[-1] and _stands_apart(below, above)
        is_one_line_full = (rows_on[above.line] > 2) != (rows_on[below.line] > 2)
        gaps.append((below.line - above.line, is_first_apart or is_last_apart, is_one_line_full))
    widths = sorted(set(gaps))[:MOST_WIDTHS]
    usual = max(1, widths[0][0] if widths else 0), False, False
    for width in reversed(widths):
        if width > usual or not only_wide:
            cuts = [place for place, gap in enumerate(gaps, 1) if gap >= width]
            yield [rows[start:end] for start, end in pairwise([0, *cuts, len(rows)])]


class _TableReader:
    """Reads one table, which may hold several boards."""

    def __init__(self, table: Table, hints: Hints) -> None:
        self.table = table
        self.hints = hints
        self.may_be_grid = hints.notation in (None, "grid")
        self.rows = table.rows if self._is_grid(table.rows) else self._tidied()
        self.is_one_row = len(self.rows) == 1
        self.is_one_list = hints.n == len(self.rows) or cells.is_permutation([row[0] for _, row in self.rows])
        rows_named = {row[0] for _, row in self.rows if len(row) == 2}  # a whole board of pairs has a piece in each
        self.fewest_pieces = max(2, hints.n) if hints.n else max(3, len(rows_named))

    def read(self) -> Iterator[Reading | Refusal]:
        if not self.rows:
            return
        for shape, rows in self._boards(self.rows):
            try:
                yield self._read_row(rows[0]) if shape == "row" else _READERS[shape](rows, self.hints)
            except Refusal as refusal:
                yield refusal

    def _tidied(self) -> list[Row]:
        rows = cells.without_rules(self.table.rows, self.table.rules)
        parts = (part for parts in _partings(rows, only_wide=True) for part in parts[:SAMPLE])
        if not self.table.has_atoms and not self._is_grid(rows) and not any(map(self._is_grid, parts)):
            rows = cells.tidied(rows)
            self._check_for_labels(rows)
        return rows

    def _check_for_labels(self, rows: list[Row]) -> None:
        """Above or beside lists, a header or an index alone looks like more of them."""
        if len(rows) < 2 or len(rows[0].cells) == 2 or self.hints.notation:
            return
        line, first = rows[0]
        advice = f"if so delete it, and if not give {self.hints.option('notation', 'columns')}"
        is_csv = self.table.is_csv and not self.table.is_nested and len(first) > 2
        is_above_rows = is_csv and all(first[:3]) and cells.is_header(rows[0], len(first))
        column = [row[0] for _, row in rows[1:]]
        is_above_a_column = first == ["0"] and len(column) > 3 and "0" in column and cells.is_permutation(column)
        if is_above_rows or (is_above_a_column and self.hints.n != len(rows)):
            raise Refusal(line, f"this line could be a header; {advice}")
        if cells.has_index(rows) and _most(rows, lambda row: cells.is_permutation(row[1:])):
            raise Refusal(line, f"the first column could be an index; {advice}")

    def _is_grid(self, rows: list[Row]) -> bool:
        could_be_atoms = self.table.has_atoms and len(rows) == 2
        return self.may_be_grid and len(rows) > 1 and not could_be_atoms and bool(grids.find(rows, self.hints))

    def _shape(self, rows: list[Row]) -> str:
        """The notation in which the rows would make one board, or "row" if each is a board."""
        hints = self.hints
        could_be_pairs = len(rows) > 1 or self.table.is_nested or self.table.has_atoms
        if self._is_grid(rows):
            return "grid"
        if _most(rows, lambda row: cells.SQUARE.fullmatch(row[0])):
            return "squares"
        if hints.notation == "pairs" or (not hints.notation and could_be_pairs and _most(rows, lists.is_pair)):
            return "pairs"
        if len(rows) == 1 or _most(rows, lambda row: lists.FEN.match(row[0]) or grids.find_in_row(row, hints, False)):
            return "row"
        if hints.notation == "grid" or (self.may_be_grid and grids.are_like_a_grid(rows)):
            return "grid"  # whose reader names the fault
        is_column = _most(rows, lambda row: len(row) == 1 and not lists.is_digits(row, len(rows), hints))
        return "column" if is_column and not any(cells.is_whole_list(row) for _, row in rows[:SAMPLE]) else "row"

    def _is_whole(self, rows: list[Row]) -> bool:
        """Are the rows a whole board, and not just a part of one?"""
        shape = self._shape(rows)
        if shape == "column":
            return not self.is_one_list and cells.is_whole_list([row[0] for _, row in rows])
        if shape == "grid":
            return len(rows) > 2 or self._is_grid(rows)
        pieces = sum(len(row) for _, row in rows) if shape == "squares" else len(rows)
        return shape != "row" and pieces >= self.fewest_pieces

    def _boards(self, rows: list[Row]) -> Iterator[tuple[str, list[Row]]]:
        """The shape and rows of each board. The rows are parted in the first way that makes any part a whole board."""
        shape = self._shape(rows)
        is_sound_grid = shape == "grid" and self._is_grid(rows)
        if len(rows) > 1 and not is_sound_grid:
            for parts in _partings(rows, only_wide=shape == "grid"):
                if any(map(self._is_whole, parts[:SAMPLE])) or (shape == "row" and len(parts) == len(rows)):
                    for part in parts:
                        yield from self._boards(part)
                    return
        yield shape, rows

    def _read_row(self, whole: Row) -> Reading:
        """A board in one row: a FEN, a grid or a list of columns."""
        line, row = whole
        hints = self.hints
        if lists.FEN.match(" ".join(row[:2])):
            return lists.read_fen(whole)
        letters = cells.symbols_of(row)
        if len(row) > 1 and letters.isalpha() and len(set(letters)) > 2:
            raise Refusal(line, f"{quoted(' '.join(row))} is no board; {SKIP_ADVICE}")
        is_number = row[0].isdecimal() and not self.table.is_nested
        if self.may_be_grid and self.is_one_row and not is_number and grids.find([whole], hints):  # 1x1
            return grids.read([whole], hints)
        if hints.notation != "columns" and (grid := grids.find_in_row(row, hints, self.is_one_row)):
            return grids.read([Row(line, list(symbols)) for symbols in grid], hints)
        is_digits = lists.is_digits(row, 0, hints) and _most(self.rows, lambda row: len(row) == 1)
        if is_digits or (self.is_one_row and row in (["0"], ["1"], ["[]"])):
            return lists.read_columns([Row(line, list(row[0].strip("[]")))], hints)
        if len(row) == 1:
            cause = f"{quoted(row[0])} is no board, nor the size or the count of the boards; {SKIP_ADVICE}"
            raise Refusal(line, cause, number=cells.number(row[0]))
        if self.is_one_row and not hints.notation and (doubt := _other_reading(row, hints)):
            raise Refusal(line, doubt)
        return lists.read_columns([whole], hints)


def _other_reading(row: list[str], hints: Hints) -> str | None:
    """What else a list of columns could be."""
    if lists.is_pair(row) and hints.n not in (None, 2):
        return f"if these are a row and a column, give {hints.option('notation', 'pairs')}"
    if hints.n is not None:
        return None
    is_square = isqrt(len(row)) ** 2 == len(row)
    if is_square and set(row) <= set("01#") and (hints.partial or "1" in row):
        choice = f"{hints.option('notation', 'grid')} or {hints.option('notation', 'columns')}"
        return f"this is a matrix on one line or a list of columns; say which with {choice}"
    if row[0] in ("-", "*") and len(row) > 4 and cells.is_permutation(row[1:]):
        return f"{row[0]!r} could be a bullet or an empty row; take it away, or write . for the row"
    return None
