"""Stage 3: cuts a table's rows into cells, and takes away its rules, borders and labels."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from nqueens_core.limits import LARGEST_BOARD, MOST_ENTRIES
from nqueens_core.notation.hints import check_limit
from nqueens_core.notation.lines import COMMENT_SIGNS, Line

_NUMBER = re.compile(r"-?[0-9]{1,12}")
_FLOAT = re.compile(r"-?[0-9]{1,12}(?=[.e])(\.[0-9]*)?(e\+0[0-9])?")
_SPACES = str.maketrans(dict.fromkeys(",;|\"'", " "))
_BLANK_CELL = re.compile(r"(?:^|[,;|\t])[ \"']*+(?:[,;|\t]|$)")
_BORDER = re.compile(r"(?=.*[-=]{2}|.*-\+-)(?=.*[+|:])[-=+|: \t]++$|[\s\u2500-\u257f]*[─━═][\s\u2500-\u257f]*+$")
_RULE_MARKS = set("-=_*~+#")
_OTHER_COMMA = re.compile(r",(?!0++ *+(?:[;\t]|$))")  # than the decimal one of 1,0
# Between the groups of `0 1; 1 3`, `"0,1", "1,3"`, `0,1 1,3` and `0 1, 1 3`.
_GROUP_BREAKS = [re.compile(pattern) for pattern in (";", r"[\"'], *[\"']", r"(?<=[0-9]) +(?=[0-9])", ",")]


class Row(NamedTuple):
    line: int
    cells: list[str]  # in lower case; a blank one is ""


def number(cell: str) -> int | None:
    return int(cell) if (cell.isdecimal() and len(cell) <= 12) or _NUMBER.fullmatch(cell) else None


def _with_whole_numbers(cells: list[str]) -> list[str]:
    """NumPy and spreadsheets write 1 as 1.0 or 1.0e+00."""
    whole = {cell: str(int(float(cell))) for cell in set(cells) if _FLOAT.fullmatch(cell) and float(cell).is_integer()}
    return [whole.get(cell, cell) for cell in cells] if whole else cells


def _words(text: str) -> list[str]:
    return text.translate(_SPACES).split(maxsplit=LARGEST_BOARD + 1).copy()  # the copy has no spare room


def _split(text: str) -> list[str]:
    separator = next((separator for separator in ",;|\t" if separator in text), None)
    if not separator or not _BLANK_CELL.search(text):
        return _words(text)
    return [cell for part in text.split(separator, LARGEST_BOARD + 1) for cell in _words(part) or [""]]


def _groups(text: str, cells: list[str]) -> list[list[str]]:
    """The rows that are written on one line, with one separator between cells and another between rows."""
    if len(cells) >= 4 and ("," in text or ";" in text):
        for group_break in _GROUP_BREAKS:
            first = group_break.search(text)
            if first and (width := len(_words(text[: first.start()]))) > 1 and len(cells) >= 2 * width:
                groups = [_words(part) for part in group_break.split(text.strip(" ,;"), len(cells))]
                if all(len(group) == width for group in groups):
                    return groups
    return [cells]


def _shape(cells: list[str]) -> tuple[int, bool]:
    """How many squares the row would have in a grid, and whether they are spaced."""
    return (len(cells[0]), False) if len(cells) == 1 else (len(cells), True)


def _is_rule(text: str) -> bool:
    marks = text.rstrip(",; \t").replace(" ", "")
    marks = marks.lstrip("#") or marks  # a comment may draw one too
    return len(marks) > 2 and marks[0] in _RULE_MARKS and not marks.strip(marks[0])


def _without_rules(lines: list[Line], rows: list[Row]) -> list[Row]:
    """`----` and `# . .` are rows only in a grid that has their shape and their marks."""
    doubtful = {line.number for line in lines if _is_rule(line.text) or line.text.lstrip().startswith(COMMENT_SIGNS)}
    if not doubtful:
        return rows
    sure = [row for row in rows if row.line not in doubtful]
    if not sure:
        is_grid = len(rows) == _shape(rows[0].cells)[0] or not all(_is_rule(line.text) for line in lines)
        return rows if is_grid else []
    shapes = {_shape(row.cells) for row in sure}
    marks = set().union(*("".join(row.cells) for row in sure))
    if not any(map(str.isdigit, marks)):
        marks |= set("#$%")
    return [
        row
        for row in rows
        if row.line not in doubtful or (_shape(row.cells) in shapes and "".join(row.cells)[0] in marks)
    ]


def cut(lines: list[Line]) -> list[Row]:
    lines = [
        line if line.text.isascii() else Line(line.number, re.sub("[│┃║]", "|", line.text))
        for line in lines
        if not _BORDER.match(line.text)
    ]
    framed = all(re.search(r"\|[\s0-9]*$", line.text[-20:]) for line in lines if "|" in line.text)
    rows: list[Row] = []
    count = 0
    for line, text in lines:
        if framed and "|" in text:
            text = text.strip().removeprefix("|").removesuffix("|")
        if text.count(",") > 1 and not _OTHER_COMMA.search(text):
            text = text.replace(",", ".")
        cells = _split(text := text.lower())
        count += len(cells)
        check_limit(line, len(cells), LARGEST_BOARD + 1, "entries in a row")
        check_limit(line, count, MOST_ENTRIES, "cells")
        has_floats = "." in text or "e+" in text
        rows += [Row(line, _with_whole_numbers(group) if has_floats else group) for group in _groups(text, cells)]
    return _without_rules(lines, rows)


def trimmed(rows: list[Row]) -> list[Row]:
    """Without blank rows, and without the blank cells at the edges that come of indents and trailing commas."""
    if not any("" in row.cells for row in rows):
        return rows
    rows = [row for row in rows if any(row.cells)]
    indent = min((next(i for i, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    for index, (line, cells) in enumerate(rows):
        end = len(cells) - next(i for i, cell in enumerate(reversed(cells)) if cell)
        rows[index] = Row(line, cells[indent:end])
    return rows


def paragraphs(rows: list[Row]) -> list[list[Row]]:
    """The rows, parted wherever more lines lie between two of them than is usual."""
    gaps = [below.line - above.line for above, below in pairwise(rows)]
    tally = Counter(gaps)
    usual = max(1, min(tally, key=lambda gap: (-tally[gap], gap), default=1))
    cuts = [0, *(index for index, gap in enumerate(gaps, 1) if gap > usual), len(rows)]
    return [rows[start:end] for start, end in pairwise(cuts)]


def are_labels(cells: Sequence[str]) -> bool:
    """Do they run a, b, c, or count up from 0 or 1 or down to it, as in 0, 1, 2 or c1, c2, c3?"""
    if cells[0] == "a":
        return list(cells) == list(ascii_lowercase[: len(cells)])
    prefix, n = cells[0].rstrip("0123456789"), len(cells)
    runs = range(n), range(1, n + 1), range(n, 0, -1), range(n - 1, -1, -1)
    return any(all(cell == f"{prefix}{label}" for cell, label in zip(cells, run, strict=True)) for run in runs)


def is_header(row: Row, width: int) -> bool:
    """Does the row label `width` columns, with or without a name in the corner?"""
    cells = [cell for cell in row.cells[: 2 * width + 2] if cell]
    if len(cells) == 1:
        cells = list(cells[0][: width + 1])
    if len(cells) > width and number(cells[0]) is None:
        cells = cells[1:]
    return len(cells) == width and are_labels(cells)


def has_index(rows: list[Row], side: int = 0) -> bool:
    """Is the first cell of each row its label? With a `side` of -1, the last cell."""
    return all(len(cells) > 1 for _, cells in rows) and are_labels([cells[side] for _, cells in rows])


def without_index(rows: list[Row]) -> list[Row]:
    return [Row(line, cells[1:]) for line, cells in rows]


def unframed(rows: list[Row]) -> list[Row]:
    """Without the header and the index that pandas gives a table."""
    body = rows[1:]
    if body and len(body[0].cells) > 1 and is_header(rows[0], len(body[0].cells) - 1) and has_index(body):
        return without_index(body)
    return rows
