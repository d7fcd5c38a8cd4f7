"""Stage 3: cuts a table's rows into cells, and takes away its rules, borders and labels."""

import re
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from nqueens_core.limits import LARGEST_BOARD, MOST_ENTRIES
from nqueens_core.notation.hints import Hints, Line, check_limit, error

SQUARE = re.compile(r"([a-z]{1,5})([0-9]{1,12})\.?")
BLANK = " "  # the symbol of a blank cell
_SPELLED = {"": BLANK, "nan": BLANK, "none": BLANK, "null": BLANK, "true": "1", "false": "0"}
_NUMBER = re.compile(r"-?[0-9]{1,12}")
_FLOAT = re.compile(r"-?[0-9]{1,12}(?=[.e])(\.[0-9]*)?(e\+0[0-9])?")
_SPACES = str.maketrans(dict.fromkeys(",;|\"'", " "))
_BLANK_CELL = re.compile(r"(?:^|[,;|\t])[ \n\"']*+(?:[,;|\t]|$)")
_BORDER = re.compile(r"(?=.*[-=]{2}|.*-\+-)(?=.*[+|:])[-=+|: \t]++$|[\s|─-╿]*[─━═][\s|─-╿]*+$")
# A rule such as `-----`, or a heading such as `# 1`.
_DECORATION = re.compile(r"\s*+(?:#*([-=_*~+#$%])(?: *+\1){2,}+|[#$%] ?\w{1,2})[\s,;]*+")
_LAST_LABEL = re.compile(r"(?<=[\s,;|│])[0-9]++[\s,;|│]*+$")
_OTHER_COMMA = re.compile(r",(?!0++ *+(?:[;\t]|$))")  # than the decimal one of 1,0
# Between the groups of `0 1; 1 3`, `"0,1", "1,3"`, `0,1 1,3` and `0 1, 1 3`.
_GROUP_BREAKS = [re.compile(each) for each in (";", r"(?<![\"'].)[\"'],\s*[\"']", r"(?<=[0-9]) +(?=[0-9])", ",")]


class Row(NamedTuple):
    line: int
    cells: list[str]  # in lower case; a blank one is ""


def number(cell: str) -> int | None:
    return int(cell) if (cell.isdecimal() and len(cell) <= 12) or _NUMBER.fullmatch(cell) else None


def are_numbers(rows: list[Row]) -> bool:
    """Judges by the last row, which is no header. The reader names any stray cell in the others."""
    return bool(rows) and all(number(cell) is not None for cell in rows[-1].cells)


def symbols_of(cells: list[str]) -> str:
    """The row as that of a grid, spaced or not: one character a square."""
    return "".join(map(_SPELLED.get, cells, cells))


def _words(text: str) -> list[str]:
    return text.translate(_SPACES).split(maxsplit=LARGEST_BOARD + 1).copy()  # the copy has no spare room


def _cells(text: str) -> list[str]:
    """NumPy and spreadsheets write 1 as 1.0, 1,0 or 1.0e+00, which all become 1."""
    if text.count(",") > 1 and not _OTHER_COMMA.search(text):
        text = text.replace(",", ".")
    separator = next((separator for separator in ",;|\t" if separator in text), None)
    if separator and _BLANK_CELL.search(text):
        cells = [cell for part in text.split(separator, LARGEST_BOARD + 1) for cell in _words(part) or [""]]
    else:
        cells = _words(text)
    floats = filter(_FLOAT.fullmatch, set(cells) if "." in text or "e+" in text else ())
    whole = {cell: str(int(float(cell))) for cell in floats if float(cell).is_integer()}
    return [whole.get(cell, cell) for cell in cells] if whole else cells


def has_row_shape(text: str) -> bool:
    """Could the line be a row of a grid, with or without a label at its end?"""
    cells = _cells(_LAST_LABEL.sub("", text[:LARGEST_BOARD].lower()))  # a longer row is refused later
    return len(cells) in (1, len(symbols_of(cells))) and set(symbols_of(cells)).isdisjoint("23456789()[]:")


def is_whole_board(cells: list[str], n: int | None) -> bool:
    """Do the cells name n squares, or make a list of columns on their own?"""
    if cells and SQUARE.fullmatch(cells[0]):
        return len(cells) == n
    return len(cells) > 2 and 1 < max(number(cell) or 0 for cell in cells) <= len(cells)


def _groups(line: int, text: str, cells: list[str], hints: Hints) -> list[list[str]]:
    """The rows that are written as one, with one separator between cells and another between rows."""
    for group_break in _GROUP_BREAKS if len(cells) >= 4 and ("," in text or ";" in text) else ():
        if (first := group_break.search(text)) and 1 < len(_cells(text[: first.start()])) < len(cells):
            groups = [_cells(part.strip()) for part in group_break.split(text.strip(" ,;\n"), len(cells))]
            if min(map(len, groups)) > 1 and sum(map(len, groups)) <= len(cells):
                return groups
    if "\n" in text.strip() and all(is_whole_board(_words(part), hints.n) for part in text.strip().split("\n")):
        raise error(line, "each line in these brackets could be a whole board; put each board in brackets, on one line")
    return [cells]


def _without_decoration(rows: list[Row], doubtful: set[int]) -> list[Row]:
    """`----` and `# 1` are rows if they make most of a grid, or stand in one that has their shape and symbols."""
    sure = [cells for line, cells in rows if line not in doubtful]
    if len(doubtful) > len(sure) and len(rows) - len(symbols_of(rows[-1].cells)) in (0, 1):
        return rows
    shapes, used = {(len(cells), len(symbols_of(cells))) for cells in sure}, set("#$%").union(*map("".join, sure))
    fitting = {line for line, row in rows if (len(row), len(symbols_of(row))) in shapes and row[0][:1] in used}
    return [row for row in rows if row.line not in doubtful or row.line in fitting]


def cut(lines: list[Line], hints: Hints) -> list[Row]:
    lines = [line for line in lines if not _BORDER.match(line.text)]
    framed = all(re.search(r"\|[\s0-9]*$", line.text[-20:]) for line in lines if "|" in line.text)
    rows, count = list[Row](), 0
    for line, text, _ in lines:
        if framed and "|" in text:
            text = text.strip().removeprefix("|").removesuffix("|")
        cells = _cells(text := text.lower()) or ["[]"]  # so that an empty row is refused by name
        count += len(cells)
        check_limit(line, len(cells), LARGEST_BOARD + 1, "entries in a row")
        check_limit(line, count, MOST_ENTRIES, "cells")
        rows += [Row(line, group) for group in _groups(line, text, cells, hints)]
    doubtful = {line.number for line in lines if _DECORATION.fullmatch(line.text)}
    return _without_decoration(rows, doubtful) if doubtful else rows


def trimmed(rows: list[Row]) -> list[Row]:
    """Without blank rows, and without the blank cells at the edges that come of indents and trailing commas."""
    if not any("" in row.cells for row in rows):
        return rows
    rows = [row for row in rows if any(row.cells)]
    indent = min((next(i for i, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    ends = (len(cells) - next(i for i, cell in enumerate(reversed(cells)) if cell) for _, cells in rows)
    return [Row(line, cells[indent:end]) for (line, cells), end in zip(rows, ends, strict=True)]


def paragraphs(rows: list[Row]) -> list[list[Row]]:
    """The rows, parted wherever more lines lie between two of them than between the closest two."""
    gaps = [below.line - above.line for above, below in pairwise(rows)]
    usual = max(1, min(gaps, default=1))
    cuts = [0, *(index for index, gap in enumerate(gaps, 1) if gap > usual), len(rows)]
    return [rows[start:end] for start, end in pairwise(cuts)]


def _are_labels(cells: list[str]) -> bool:
    """Do they run a, b, c, or count up from 0 or 1 or down to it, as in 0, 1, 2 or c1, c2, c3?"""
    if cells[0] == "a":
        return cells == list(ascii_lowercase[: len(cells)])
    prefix, n = cells[0].rstrip("0123456789"), len(cells)
    runs = range(n), range(1, n + 1), range(n, 0, -1), range(n - 1, -1, -1)
    return any(all(cell == f"{prefix}{label}" for cell, label in zip(cells, run, strict=True)) for run in runs)


def is_header(row: Row, width: int) -> bool:
    """Does the row label `width` columns, with or without a name in the corner?"""
    cells = [cell for cell in row.cells[: 2 * width + 2] if cell]
    cells = list(cells[0][: width + 1]) if len(cells) == 1 else cells  # with no gaps, as in abcd
    if len(cells) > width and number(cells[0]) is None:
        cells = cells[1:]
    return 0 < len(cells) == width and _are_labels(cells)


def has_index(rows: list[Row], side: int = 0) -> bool:
    """Is the first cell of each row its label? With a `side` of -1, the last cell."""
    return all(len(cells) > 1 for _, cells in rows) and _are_labels([cells[side] for _, cells in rows])
