"""Cuts lines of data into tables of cells. A row is a line, or the inside of a pair of brackets."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from nqueens_core.limits import MOST_ENTRIES
from nqueens_core.notation import BracketRefusal, Line, Refusal, any_of, check_limit
from nqueens_core.notation.words import speaks_of_blocks

BLANK = " "  # the symbol of a blank cell
EMPTY_ROW = {"-1", ".", "_", "-", "?", "*", "none", "null", "nan", ""}  # in a list of columns
SQUARE = re.compile(r"([a-z]{1,5})([0-9]{1,12})\.?")  # b4
_SPELLED = {"": BLANK, "nan": BLANK, "none": BLANK, "null": BLANK, "true": "1", "false": "0"}
_ATOM = re.compile(r"\b([a-z][\w.]{0,40}+)\([^(),]*,[^(),]*\)")  # queen(1,2)
_CALL = re.compile(r"\b[a-z][\w.]{0,40}+(?:\((\[[^\[\]]*\])[\s,]*\)|(?=[\[({]))")  # `array([1, 0])`, or the q of `q(`
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_TOKEN = any_of(
    r"(?P<row>\[[^\[\](){}]*+\]|\([^\[\](){}]*+\)|\{[^\[\](){}]*+\})",  # [1, 3]
    r"(?P<open>[\[({])(?=\s*[\[({])",  # the first bracket of [[1, 3]]
    r"(?P<bracket>[\])}]|[\[({][^\[\](){}]*)",  # its last one, or one that has no partner
    r"[^\[\](){}\n]+|\n",
)
_CSV = re.compile(r"[^\[]*?[,;\t]\S")  # `1,3`, but not `1, 3` or `[1,3]`
_FLOAT = re.compile(r"-?\d{1,12}(?=[.e])(?:\.\d*)?(?:e\+0\d)?")  # 1., 1.0 or 1.2e+01
_DECIMAL_COMMAS = re.compile(r"(?:[^,]*+,0+ *(?=[;\t]|$)){2,}+[^,]*")  # 1,0;0,0
_BLANK_CELL = re.compile(r"(?:^|[,;|\t])[ \n\"']*+(?:[,;|\t]|$)")  # as in `1,,0`
_INDEX = re.compile(r"^[\s|]*\d{1,3}[\s,;|]+|[\s,;|]\d{1,3}[\s,;|]*$")  # each 4 of `4 .Q.. 4`
_BORDER = any_of(r"(?=.*[+|:])(?=.*(?:--|==|-\+-))[-=+|:\s]+", r"(?=.*[─━═])[\s|─-╿]+")  # +---+ or ┌───┐
_RULE = any_of(r"#*([-=_*~+#$%])(?: *\1){2,}[\s,;]*", r"[#$%] ?(?:\w\w?|\d+)[\s,;]*")  # `-----` or `# 1`
_PUNCTUATION = ",;. \t\n\"'"  # which may stand between brackets
_TO_SPACES = str.maketrans(",;|\"'", "     ")
_BRACKETS_TO_SPACES = str.maketrans("[](){}:=", "        ")
_ROW_BREAKS = [
    re.compile(";"),  # 0 1; 1 3
    re.compile(r"(?<![\"'].)[\"'],\s*[\"']"),  # "0,1", "1,3"
    re.compile(r"(?<=\d) +(?=\d)"),  # 0,1 1,3
    re.compile(","),  # 0 1, 1 3
]


class Row(NamedTuple):
    line: int
    cells: list[str]  # in lower case; a blank one is ""


class Table(NamedTuple):
    rows: list[Row]
    is_nested: bool  # its rows are in brackets within brackets
    is_csv: bool
    has_atoms: bool  # such as queen(1,2)
    rules: set[int]  # the lines that could be a rule or a heading, and no row


def number(cell: str) -> int | None:
    return int(cell) if len(cell) <= 12 and cell.removeprefix("-").isdecimal() else None


def symbols_of(cells: list[str]) -> str:
    """The row as that of a grid, spaced or not: one character a square."""
    return "".join(map(_SPELLED.get, cells, cells))


def split(text: str) -> list[str]:
    """The cells of a row. NumPy and spreadsheets write 1 as 1.0 or 1.0e+00, which both become 1."""
    separators = [mark for mark in ",;|\t" if mark in text]
    parts = text.split(separators[0]) if separators and _BLANK_CELL.search(text) else [text]
    cells = [cell for part in parts for cell in part.translate(_TO_SPACES).split() or [""]]
    floats = filter(_FLOAT.fullmatch, set(cells)) if "." in text or "e+" in text else ()
    whole = {cell: str(int(float(cell))) for cell in floats if float(cell).is_integer()}
    return [whole.get(cell, cell) for cell in cells] if whole else cells


def cells_without_brackets(text: str) -> list[str]:
    """All the words and numbers, whatever parts them. `q = array([1, 0])` has q, 1 and 0."""
    return split(_CALL.sub(r"\1", text.lower()).translate(_BRACKETS_TO_SPACES).translate(_TO_SPACES))


def is_rule(text: str) -> bool:
    """Could it be a rule, a border or a heading such as `# 1`?"""
    return bool(_RULE.fullmatch(text.strip()) or _BORDER.fullmatch(text))


def has_row_shape(text: str) -> bool:
    """Could the text be a row of a grid, with or without a number at each end?"""
    cells = split(_INDEX.sub("", text.lower()))
    symbols = symbols_of(cells)
    return len(cells) in (1, len(symbols)) and set(symbols).isdisjoint("23456789()[]")


def is_whole_list(cells: list[str]) -> bool:
    """Do the cells make a board on their own: a FEN, four squares or more, or a list of columns?"""
    if cells[0].count("/") > 2 or (len(cells) > 3 and SQUARE.fullmatch(cells[0])):
        return True
    return len(cells) > 2 and 1 < max(number(cell) or 0 for cell in cells) <= len(cells)


def is_permutation(cells: list[str]) -> bool:
    return any(set(cells) == {str(base + i) for i in range(len(cells))} for base in (0, 1))


def _rows_in(line: int, text: str) -> list[Row]:
    """One row, or several that have one separator between their cells and another between them."""
    if _BORDER.fullmatch(text):
        return []
    wrapped = text.strip().split("\n")
    if len(wrapped) > 1 and all(is_whole_list(split(part.strip(" ,"))) for part in wrapped):
        raise Refusal(line, "each line in these brackets could be a whole board; put each board on one line")
    if text.rstrip().endswith("|"):  # a frame
        text = text.strip().removeprefix("|").removesuffix("|")
    if _DECIMAL_COMMAS.fullmatch(text):
        text = text.replace(",", ".")
    cells = split(text)
    if (len(cells) > 3 or "/" in text) and ("," in text or ";" in text):
        for row_break in _ROW_BREAKS:
            parts = row_break.split(text.strip(" ,;\n"))
            if len(parts) > 1 and all(len(split(part.strip())) > 1 or "/" in part for part in parts):  # a / is a FEN's
                return [Row(line, split(part.strip())) for part in parts]
    return [Row(line, cells)]


def tables(lines: list[Line]) -> Iterator[Table | Refusal]:
    """Each bracket that holds other brackets starts or ends a table."""
    text = "\n".join(line.body for line in lines).lower()
    words = len(text.translate(_TO_SPACES).split(maxsplit=MOST_ENTRIES))  # to refuse a huge text before it is cut up
    check_limit(lines[0].number, max(words, *map(text.count, ",;|\t[({])}")), MOST_ENTRIES, "cells")
    atoms = sorted(set(_ATOM.findall(text)))
    if len(atoms) > 1 or any(map(speaks_of_blocks, atoms)):
        raise Refusal(lines[0].number, f"not all of {atoms[:3]} may be pieces; leave only those that are")
    rules = {line.number for line in lines if _RULE.fullmatch(line.body.strip())}
    table = Table([], False, bool(_CSV.match(text)), bool(atoms), rules)
    closers: list[str] = []  # for each bracket that is open
    index = 0
    for token in _TOKEN.finditer(_CALL.sub(r"\1", text)):
        part, line = token[0], lines[index]
        index += part.count("\n")
        if token["row"]:
            table.rows.extend(_rows_in(line.number, part[1:-1] if part[1:-1].strip(" \n") else "[]"))
        elif token["open"] or token["bracket"]:
            yield table._replace(is_nested=bool(closers))
            table = table._replace(rows=[])
            if token["open"]:
                closers.append(_CLOSING[part])
            elif not closers or closers.pop() != part:
                yield BracketRefusal(line.number, f"{part[0]!r} has no partner")
        elif part.strip(_PUNCTUATION) or (part == line.body and part.strip(" ") and not closers):  # as is `....`
            table.rows.extend(_rows_in(line.number, part))
    if closers:
        raise BracketRefusal(lines[-1].number, "a bracket is never closed")
    yield table


def without_rules(rows: list[Row], rules: set[int]) -> list[Row]:
    """`----` and `# 1` are rows only among others that have their shape and symbols."""
    if not rules:
        return rows
    others = [cells for line, cells in rows if line not in rules]
    shapes = {(len(cells), len(symbols_of(cells))) for cells in others}
    symbols = set("#$%").union(*map("".join, others))
    if "2" in symbols:
        shapes.discard((2, 2))  # these are pairs, and no 2x2 grid

    def fits(cells: list[str]) -> bool:
        return (len(cells), len(symbols_of(cells))) in shapes and cells[0][:1] in symbols

    return [row for row in rows if row.line not in rules or fits(row.cells)]


def _are_even(rows: list[Row]) -> bool:
    return len({len(row.cells) for row in rows}) == 1


def _trimmed(rows: list[Row]) -> list[Row]:
    """Without blank rows, indents and trailing commas, unless those could be empty squares or empty rows."""
    if all(all(row.cells) for row in rows):
        return rows
    filled = [row for row in rows if any(row.cells)]
    places = [[place for place, cell in enumerate(row.cells) if cell] for row in filled]
    indent = min((each[0] for each in places), default=0)
    filled = [Row(line, cells[: each[-1] + 1]) for (line, cells), each in zip(filled, places, strict=True)]
    inner = [Row(line, cells[indent:]) for line, cells in filled]
    has_blank_corner = inner and not inner[0].cells[0] and is_header(inner[0], len(inner[0].cells) - 1)
    if any("" in row.cells for row in (inner[1:] if has_blank_corner else inner)):
        return rows if _are_even(rows) else filled
    is_one_cell = len(rows) > 1 and [len(row.cells) for row in inner] == [1]
    return rows if inner and _are_even(rows) and (is_one_cell or not _are_even(inner)) else inner


def tidied(rows: list[Row]) -> list[Row]:
    """The rows without spare blank cells, or the header and index that pandas adds."""
    rows = _trimmed(rows)
    if len(rows) > 1 and is_header(rows[0], len(rows[1].cells) - 1) and has_index(rows[1:]):
        return [Row(line, cells[1:]) for line, cells in rows[1:]]
    return rows


def _are_labels(cells: list[str]) -> bool:
    """Do they run a, b, c, or count up from 0 or 1 or down to it, as in 0, 1, 2 or c1, c2, c3?"""
    n = len(cells)
    if cells[0] == "a":
        return cells == list(ascii_lowercase[:n])
    prefix = cells[0].rstrip("0123456789")
    runs = range(n), range(1, n + 1), range(n, 0, -1), range(n - 1, -1, -1)
    return any(all(cell == f"{prefix}{label}" for cell, label in zip(cells, run, strict=True)) for run in runs)


def is_header(row: Row, width: int) -> bool:
    """Does the row label `width` columns, with or without gaps, or a name in the corner?"""
    cells = [cell for cell in row.cells if cell]
    cells = list(cells[0]) if len(cells) == 1 else cells
    if len(cells) > width > 0 and number(cells[0]) is None:
        del cells[0]
    return 0 < len(cells) == width and _are_labels(cells)


def has_index(rows: list[Row], side: int = 0) -> bool:
    """Is the first cell of each row its label? With a `side` of -1, the last cell."""
    return all(len(cells) > 1 for _, cells in rows) and _are_labels([cells[side] for _, cells in rows])
