"""Stage 2: gathers the data between two titles into tables of rows.

A row is a line, or the inside of a pair of brackets. Brackets around rows make a table of their own.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from nqueens_core.limits import LARGEST_BOARD
from nqueens_core.notation.hints import check_limit, error, quoted
from nqueens_core.notation.lines import COMMENT_SIGNS, Line
from nqueens_core.notation.titles import BLOCKING

MOST_ROWS = LARGEST_BOARD + 100_000  # room for labels and rules, and for all the solutions of n=13 as grids
DEEPEST = 8

_STRUCTURE = re.compile(r"[\[\](){}<>:]")
_TOKEN = re.compile(
    r"(?P<entry>[0-9]{1,9}) ?: *(?P<value>[0-9]{1,9})"  # of a dictionary
    r"|(?P<name>[a-zA-Z][\w.]{0,40})?(?P<open>[\[({]|<(?= ?[0-9]))"
    r"|(?P<close>[\])}]|(?<=[0-9])>)"
    r"|(?:[^\[\](){}<>:]++(?![\[({:])|[\w.]++|.)"
)
_CLOSERS = {"[": "]", "(": ")", "{": "}", "<": ">"}


@dataclass
class Table:
    rows: list[Line] = field(default_factory=list)
    nested: bool = False  # its rows are in brackets within brackets
    atoms: bool = False  # its rows are as in queen(1,2)


@dataclass
class _Bracket:
    """A bracket that is open. It holds text, and is then a row, or it holds rows."""

    line: int
    closer: str
    name: str = ""
    texts: list[str] = field(default_factory=list)
    table: Table = field(default_factory=Table)
    holds_tables: bool = False


class _Gatherer:
    def __init__(self) -> None:
        self.open = [_Bracket(0, "")]  # the first stands for the text outside all brackets
        self.finished: list[Table] = []
        self.atom_name = ""
        self.row_count = 0

    def add_line(self, line: Line) -> None:
        has_structure = _STRUCTURE.search(line.text)
        if (has_structure or len(self.open) > 1) and line.text.lstrip().startswith(COMMENT_SIGNS):
            return  # no row of a grid, so a comment after all
        if not has_structure:
            self._add_text(line)
            return
        for token in _TOKEN.finditer(line.text):
            if token["entry"]:
                self._add_row(Line(line.number, f"{token['entry']},{token['value']}"), atom=":")
            elif token["open"]:
                check_limit(line.number, len(self.open), DEEPEST, "brackets within brackets")
                self.open.append(_Bracket(line.number, _CLOSERS[token["open"]], token["name"] or ""))
            elif token["close"]:
                if token[0] != self.open[-1].closer:
                    raise error(line.number, f"{token[0]!r} closes nothing")
                self._close()
            elif len(self.open) > 1 or token[0].strip(",;. \t\"'"):
                self._add_text(Line(line.number, token[0]))

    def _add_text(self, line: Line) -> None:
        bracket = self.open[-1]
        if len(self.open) == 1:
            self._add_row(line)
        elif not (bracket.table.rows or bracket.holds_tables):
            check_limit(line.number, len(bracket.texts), 2 * MOST_ROWS, "parts of a list")
            bracket.texts.append(line.text)
        else:
            _check_is_punctuation(line)

    def _add_row(self, row: Line, atom: str = "") -> None:
        table = self.open[-1].table
        self.row_count += 1
        check_limit(row.number, self.row_count, MOST_ROWS, "rows")
        table.rows.append(row)
        if atom:
            if atom != (self.atom_name or atom) or BLOCKING.search(atom):
                raise error(row.number, f"{quoted(atom)} may not be a piece; leave only the atoms of the pieces")
            table.atoms, self.atom_name = True, atom

    def _close(self) -> None:
        bracket = self.open.pop()
        text, rows = Line(bracket.line, " ".join(bracket.texts)), bracket.table.rows
        if not (rows or bracket.holds_tables):
            is_atom = bracket.name and re.fullmatch(r"\s*[0-9]+\s*,\s*[0-9]+\s*", text.text)
            self._add_row(text, bracket.name.lower() if is_atom else "")
            return
        _check_is_punctuation(text)
        if bracket.name and len(rows) == 1 and not (bracket.table.atoms or bracket.holds_tables):
            self._add_row(rows[0])  # array([1, 3, 0, 2]) is no more than its list
            return
        self._finish(self.open[-1])  # first, to keep the boards in order
        self._finish(bracket)
        self.open[-1].holds_tables = True

    def _finish(self, bracket: _Bracket) -> None:
        if bracket.table.rows:
            bracket.table.nested = bool(bracket.closer)
            self.finished.append(bracket.table)
            bracket.table = Table()

    def end(self) -> list[Table]:
        if len(self.open) > 1:
            raise error(self.open[-1].line, "a bracket is never closed; is the file cut short?")
        self._finish(self.open[0])
        return self.finished


def _check_is_punctuation(line: Line) -> None:
    if stray := line.text.strip(",; \t"):
        raise error(line.number, f"{quoted(stray)} stands between lists, but is in none of them")


def gather(lines: Iterable[Line]) -> Iterator[Table]:
    gatherer = _Gatherer()
    for line in lines:
        gatherer.add_line(line)
    finished = gatherer.end()[::-1]
    while finished:
        yield finished.pop()  # so that each is freed once it is read
