"""Stage 2: gathers the data between two titles into tables of rows.

A row is a line, or the inside of a pair of brackets. Brackets around rows make a table of their own.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from nqueens_core.limits import LARGEST_BOARD
from nqueens_core.notation.hints import Line, check_limit, error, quoted

MOST_ROWS = LARGEST_BOARD + 100_000  # room for labels and rules, and for all the solutions of n=13 as grids
DEEPEST = 8

_TOKEN = re.compile(
    r"(?P<pair>[a-zA-Z]\w{0,40}\( *[0-9]+ *, *[0-9]+ *\)|[0-9]{1,9} ?: *[0-9]{1,9})"  # q(1,2) or 1: 2
    r"|(?P<open>(?:[a-zA-Z][\w.]{0,40})?(?:[\[({]|<(?= ?[0-9])))"  # with the name of any call
    r"|(?P<close>[\])}]|(?<=[0-9])>)"
    r"|(?P<text>[^\[\](){}<>:]++(?![\[({:])|[\w.]++|.)"
)
_CLOSERS = {"[": "]", "(": ")", "{": "}", "<": ">"}


@dataclass
class Table:
    nested: bool  # its rows are in brackets within brackets
    rows: list[Line] = field(default_factory=list)
    atoms: set[str] = field(default_factory=set)  # the names of rows such as queen(1,2), or ":" for 1: 2


def gather(lines: Iterable[Line]) -> list[Table]:
    tables, opened, row_count = [Table(nested=False)], list[Line](), 0
    inside: list[str] | None = None  # the text of the last bracket, for as long as that is all it holds
    for line, token in ((each.number, found) for each in lines for found in _TOKEN.finditer(each.text)):
        kind, text, row = token.lastgroup, token[0], None
        if kind in ("open", "pair") and inside is not None:  # so the last bracket holds rows
            _check_is_punctuation(line, "".join(inside))
            tables += [Table(nested=True)] if opened[-1].text in _CLOSERS else []  # a call makes no table
            inside = None
        if kind == "open":
            opened, inside = [*opened, Line(line, text)], []
            check_limit(line, len(opened), DEEPEST, "brackets within brackets")
        elif kind == "close":
            if not opened or text != _CLOSERS[(opening := opened.pop()).text[-1]]:
                raise error(line, f"{text!r} closes nothing")
            if inside is not None:
                row, inside = Line(opening.number, "\n".join(inside)), None
            elif opening.text in _CLOSERS:
                tables.append(Table(nested=bool(opened)))
        elif kind == "pair":
            name, _, numbers = text.rpartition("(")
            row = Line(line, numbers.rstrip(")").replace(":", ","))
            tables[-1].atoms.add(name.lower() or ":")
        elif inside is not None:
            inside.append(text)
        elif opened:
            _check_is_punctuation(line, text)
        elif text == token.string or text.strip(",;. \t\"'"):  # a whole line may be a row of dots
            row = Line(line, text)
        if row:
            tables[-1].rows.append(row)
            row_count += 1
        check_limit(line, max(row_count, len(inside or ())), MOST_ROWS, "rows")
    if opened:
        raise error(opened[-1].number, "a bracket is never closed; is the file cut short?")
    return [table for table in tables if table.rows]


def _check_is_punctuation(line: int, text: str) -> None:
    if stray := text.strip(",; \t"):
        raise error(line, f"{quoted(stray)} stands between lists; leave only the board in the brackets")
