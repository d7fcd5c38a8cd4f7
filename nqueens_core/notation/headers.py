"""Obeys a header such as `col,row` or `name,answer`, and tells when a title could be one that is not understood."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from nqueens_core.notation import Hints, Line, Refusal, any_of, quoted
from nqueens_core.notation.json_text import STAND_IN, Members, Value
from nqueens_core.notation.keys import meaning_of, names_axis
from nqueens_core.notation.lines import WHOLE_BOARD, masked
from nqueens_core.notation.words import speaks_of_blocks, words_of

_CONTENT = {"value", "kind", "type", "state", "piece", "has", "is"}  # a column that says what is on a square
_FIELD_NAME = re.compile(r"(?:[^\W\d][^\s:=]*(?: [^\s\d:=]+){0,2})?")  # `col_idx`, `row of queen`, or none
_FIELD_BREAK = re.compile(r"[\t;|,]|\S  +\S")  # more than the space in a sentence
_NUMBER = re.compile(r"\d[\d.eE+]*")  # 1 or 1.0e+00
_COLUMN_FIRST = re.compile(r"^(?:(?!rows?\b)\w+ )*col(?:umn)?s?\b")  # in the words of `Queens as (column, row)`
_UNCLEAR_AXES = re.compile(r"\b(?:x y|y x|c r|j i|rank file|file rank|queen row)\b")
_TWO_WORDS = re.compile(r"\W*[^\W\d]\w*[\s,;|/]+[^\W\d]\w*[^\w:=]*")  # `Spalte Zeile`, but not `Ada Byron:`
_KNOWN_TITLE = any_of(r"^\W*(?:a|my|the|rows?)\b", r"\b(?:solution|answer|board|result|queen)s?\b")  # `My homework`


def _fields(text: str, header: str) -> list[str]:
    """The text, cut at the separator that the header has."""
    for separator in "\t;|,":
        if separator in header:
            field = rf'[{separator}] *(?:"((?:[^"]|"")*)")?([^{separator}]*)'  # `,"2,4,1,3"` or `,Ada`
            return ["".join(parts).strip() for parts in re.findall(field, separator + text.strip(" |"))]
    return text.split()


def _could_name_a_column(text: str) -> bool:
    """A longer phrase does only if it has a meaning, as `Your solution for 4 queens` has."""
    return bool(_FIELD_NAME.fullmatch(text) or (text[:1].isalpha() and meaning_of(text, is_header=True)))


def _is_header_of(title: str, record: str) -> bool:
    names = _fields(title, title)
    are_names = _FIELD_BREAK.search(title) and all(map(_could_name_a_column, names))
    return bool(are_names) and len(_fields(record, title)) == len(names)


class Fields:
    """The names of a table's columns, or an object's keys, with the places of those that have a meaning."""

    def __init__(self, names: Sequence[str], is_header: bool = False) -> None:
        self.names = [words_of(name) if _FIELD_NAME.fullmatch(name) else [] for name in names]
        plain = {place: name for place, name in enumerate(names) if self.names[place]}
        self.rows = [place for place, name in plain.items() if names_axis(name, "row", is_header)]
        self.columns = [place for place, name in plain.items() if names_axis(name, "column", is_header)]
        self.boards = [place for place, name in enumerate(names) if meaning_of(name, is_header) == "board"]
        self.people = [place for place, name in enumerate(names) if meaning_of(name, is_header) == "name"]
        self.contents = [place for place, words in enumerate(self.names) if len(words) <= 2 and _CONTENT & set(words)]
        self.known_places = {*self.rows, *self.columns, *self.boards, *self.people, *self.contents}
        self.has_pairs = len(self.rows) == len(self.columns) == 1 and self.rows != self.columns
        self.has_blocks = any(map(speaks_of_blocks, names))

    def _others(self, record: list[str]) -> dict[int, str]:
        return {place: text for place, text in enumerate(record) if place not in (self.rows[0], self.columns[0])}

    def axes(self, record: list[str]) -> tuple[str, str]:
        """Its row and its column. One that it lacks is blank."""
        fields = dict(enumerate(record))
        return fields.get(self.rows[0], ""), fields.get(self.columns[0], "")

    def fault(self, record: list[str]) -> str | None:
        """Why the record may not be a piece."""
        others = self._others(record)
        contents = {others.get(place, "q").lower() for place in self.contents}
        is_blocked = any(speaks_of_blocks(text, place in self.people) for place, text in others.items())
        if self.has_blocks or is_blocked or contents - {"queen", "rook", "q", "1", "true"}:
            return f"{quoted(','.join(record))} may be a square with no piece; list only the pieces"
        return None

    def pair(self, number: int, record: list[str]) -> Line:
        """The record with its row first, and for a label whose it is, and which board it belongs to."""
        others = self._others(record)
        people = [others[place] for place in self.people if place in others]
        label = " ".join([*people, *(f"board {others[place]}" for place in self.boards if place in others)])
        return Line(number, "q({},{})".format(*self.axes(record)), "record", label)


fields_named = lru_cache(Fields)  # the objects in a list mostly have the same keys


class _Header(Fields):
    """A title as the names of columns. It is understood if it names a row and a column, or a column of boards."""

    def __init__(self, text: str) -> None:
        self.keys = _fields(text, text)
        super().__init__(self.keys, is_header=True)
        self.text = text
        is_sentence = not _FIELD_BREAK.search(text) and (len(self.names) > 3 or not all(self.names))
        self.has_pairs &= not is_sentence
        has_clauses = ", " in text and any(len(words) > 1 for words in self.names)
        has_cells = any(len("".join(words)) == 1 and words != ["n"] for words in self.names)  # as in board,c0,c1
        self.has_answers = bool(self.boards) and _is_header_of(text, text) and not has_clauses and not has_cells
        self.is_understood = self.has_pairs or self.has_answers

    def record(self, line: Line) -> Value:
        """A row of a table of answers, as JSON would have it. Its last cell may lack its quotes."""
        cells, last = _fields(line.text, self.text), len(self.keys) - 1
        cells[last:] = [",".join(cells[last:]).rstrip(",")]
        members: Members = {}
        for place, (key, cell) in enumerate(zip_longest(self.keys, cells, fillvalue=""), 1):
            members[f"{key} {place}" if key in members else key] = Value(line.number, cell)
        return Value(line.number, members, is_table_row=True)

    def may_be_followed_by(self, other: "_Header") -> bool:
        """Among people's answers, `Ben,no answer` has the look of a header too."""
        return (self.has_pairs and not self.people) or other.has_pairs or self.names == other.names

    def square(self, line: Line) -> Line:
        """A record as a pair with its row first, or the line as it is if it is no record."""
        fields = _fields(line.text, self.text)
        if len(fields) == len(self.names) + 1 and self.text.startswith("  "):  # pandas gives its index no name
            del fields[0]
        has_spare_number = any(map(_NUMBER.fullmatch, fields[len(self.names) :]))
        is_total = line.label and line.role == "title"
        is_meant_as_a_square = self.people or any(map(_NUMBER.fullmatch, self.axes(fields)))  # `Ben,,` is Ben's
        if len(fields) < 2 or has_spare_number or is_total or not is_meant_as_a_square:
            return line
        if line.text.count('"') % 2:
            raise Refusal(line.number, "a note in quotes runs on past this line; keep each record on one line")
        if fault := self.fault(fields):
            raise Refusal(line.number, fault)
        pair = self.pair(line.number, fields)
        return pair if any(self.axes(fields)) else pair._replace(body="")


def puts_in_doubt(title: str, record: str, notation: str) -> bool:
    """Is the title a header, by which the numbers below it might not be plain columns, or pairs with the row first?"""
    if notation != "pairs":
        return notation == "columns" and (_Header(title).is_understood or _is_header_of(title, record))
    words = " ".join(words_of(title))
    names_two_things = _TWO_WORDS.fullmatch(title) and not _KNOWN_TITLE.search(title)
    may_put_column_first = _COLUMN_FIRST.search(words) or _UNCLEAR_AXES.search(words) or names_two_things
    return bool(may_put_column_first) or _is_header_of(title, record)


def not_understood(header: str, notation: str, hints: Hints) -> str:
    advice = f"write a table under row,column, or give {hints.option('notation', notation)} to skip it"
    return f"the header {quoted(header)} is not understood; {advice}"


def with_records(lines: Iterator[Line], values: dict[int, list[Value]]) -> Iterator[Line]:
    """Reads the lines below a header as its records. A comment stays only if it could be a board or a header.

    A record of answers is added to the `values`, by its line, and is replaced by a stand-in as JSON is.
    """
    header: _Header | None = None
    is_below_data = False
    for line in lines:
        text = line.text.lstrip("#$% ") if line.role == "comment" else line.text
        found = None if line.role == "data" else _Header(text)
        if found and found.is_understood and (header is None or header.may_be_followed_by(found)):
            header = found
            line = Line(line.number, text, "title")
        elif line.role == "comment" and WHOLE_BOARD.search(masked(line.text)):
            line = line._replace(role="title")
        elif line.role == "comment":
            if is_below_data or not puts_in_doubt(text, text, "pairs"):
                continue
            line = Line(line.number, text, "title")
        elif header and not line.text.strip(",; \t"):  # an empty row of the table
            continue
        elif header and line.text.strip("-:| "):  # unlike the rule below a header in Markdown
            if header.has_pairs:
                line = header.square(line)
            elif line.number not in values:
                values[line.number] = [header.record(line)]
                line = Line(line.number, STAND_IN, "record")
        is_below_data = line.role != "title" and line.has_content
        yield line
