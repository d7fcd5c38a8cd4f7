"""Obeys a header such as `col,row` or `name,answer`, and tells when a title could be one that is not understood."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from nqueens_core.notation import Line, Refusal, any_of, quoted
from nqueens_core.notation.lines import WHOLE_BOARD, masked, with_atoms
from nqueens_core.notation.words import speaks_of_blocks, words_of

_ROW = {"row", "rows", "r"}
_COLUMN = {"col", "cols", "column", "columns", "c"}
BOARD_WORDS = {"answer", "solution", "board", "queens", "columns", "fen"}
NAME_WORDS = ("name", "label", "student", "id")  # the likeliest first
_CONTENT = {"value", "kind", "type", "state", "piece", "has", "is"}  # a column that says what is on a square
_FIELD_NAME = re.compile(r"(?:[^\W\d][^\s:=]*(?: [^\s\d:=]+){0,2})?")  # `col_idx`, `row of queen`, or none
_FIELD_BREAK = re.compile(r"[\t;|,]|\S  +\S")  # more than the space in a sentence
_NUMBER = re.compile(r"\d[\d.eE+]*")  # 1 or 1.0e+00
_COLUMN_FIRST = re.compile(r"^(?:(?!rows?\b)\w+ )*col(?:umn)?s?\b")  # in the words of `Queens as (column, row)`
_UNCLEAR_AXES = re.compile(r"\b(?:x y|y x|c r|j i|rank file|file rank|queen row)\b")
_TWO_WORDS = re.compile(r"\W*[^\W\d]\w*[\s,;|/]+[^\W\d]\w*[^\w:=]*")  # `Spalte Zeile`, but not `Ada Byron:`
_KNOWN_TITLE = any_of(r"^\W*(?:a|my|the|rows?)\b", r"\b(?:solution|answer|board|result|queen)s?\b")  # `My homework`


def axes_named(text: str) -> int:
    """2 if the text has a word for the row and one for the column, and otherwise 1 or 0."""
    words = words_of(text)
    return sum(not axis.isdisjoint(words) for axis in (_ROW, _COLUMN))


def _fields(text: str, header: str) -> list[str]:
    """The text, cut at the separator that the header has."""
    for separator in "\t;|,":
        if separator in header:
            field = rf'[{separator}] *(?:"((?:[^"]|"")*)")?([^{separator}]*)'  # `,"2,4,1,3"` or `,Ada`
            return ["".join(parts).strip() for parts in re.findall(field, separator + text.strip(" |"))]
    return text.split()


def _is_header_of(title: str, record: str) -> bool:
    names = _fields(title, title)
    are_names = _FIELD_BREAK.search(title) and all(map(_FIELD_NAME.fullmatch, names))
    return bool(are_names) and len(_fields(record, title)) == len(names)


class Fields:
    """The names of a table's columns, or an object's keys, with the places of those that have a meaning."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = [words_of(name) if _FIELD_NAME.fullmatch(name) else [] for name in names]
        meanings = _ROW, _COLUMN, BOARD_WORDS, _CONTENT, set(NAME_WORDS)
        self.rows, self.columns, self.boards, self.contents, self.people = map(self._places, meanings)
        self.has_pairs = len(self.rows) == len(self.columns) == 1 and self.rows != self.columns
        self.has_blocks = any(map(speaks_of_blocks, names))

    def _places(self, wanted: set[str]) -> list[int]:
        return [place for place, words in enumerate(self.names) if len(words) <= 2 and wanted.intersection(words)]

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
        """The record with its row first, and the board that it belongs to for a label."""
        others = self._others(record)
        label = next((f"board {others[place]}" for place in self.boards if place in others), "")
        return Line(number, "q({},{})".format(*self.axes(record)), "record", label)


fields_named = lru_cache(Fields)  # the objects in a list mostly have the same keys


class _Header(Fields):
    """A title as the names of columns. It is understood if it names a row and a column, or a column of boards."""

    def __init__(self, text: str) -> None:
        super().__init__(_fields(text, text))
        self.text = text
        is_sentence = not _FIELD_BREAK.search(text) and (len(self.names) > 3 or not all(self.names))
        self.has_pairs &= not is_sentence
        has_clauses = ", " in text and any(len(words) > 1 for words in self.names)
        has_cells = any(len("".join(words)) == 1 for words in self.names)  # as in board,c0,c1
        self.has_answers = bool(self.boards) and _is_header_of(text, text) and not has_clauses and not has_cells
        self.is_understood = self.has_pairs or self.has_answers

    def answer(self, line: Line) -> Line:
        """A record as a board, with another of its fields for a label."""
        fields = _fields(line.text, self.text)
        start = self.boards[-1]
        end = len(fields) if start == len(self.names) - 1 else start + 1  # a last field may lack its quotes
        label = next(filter(None, fields[:start] + fields[end:]), f"line {line.number}")
        return Line(line.number, with_atoms(",".join(fields[start:end]).rstrip(",")), "record", f"{label}:")

    def square(self, line: Line) -> Line:
        """A record as a pair with its row first, or the line as it is if it is no record."""
        fields = _fields(line.text, self.text)
        if len(fields) == len(self.names) + 1 and self.text.startswith("  "):  # pandas gives its index no name
            del fields[0]
        has_spare_number = any(map(_NUMBER.fullmatch, fields[len(self.names) :]))
        is_total = line.label and line.role == "title"
        if len(fields) < 2 or has_spare_number or is_total or not any(map(_NUMBER.fullmatch, self.axes(fields))):
            return line
        if line.text.count('"') % 2:
            raise Refusal(line.number, "a note in quotes runs on past this line; keep each record on one line")
        if fault := self.fault(fields):
            raise Refusal(line.number, fault)
        return self.pair(line.number, fields)


def puts_in_doubt(title: str, record: str, notation: str) -> bool:
    """Is the title a header, by which the numbers below it might not be plain columns, or pairs with the row first?"""
    if notation != "pairs":
        return notation == "columns" and (_Header(title).is_understood or _is_header_of(title, record))
    words = " ".join(words_of(title))
    names_two_things = _TWO_WORDS.fullmatch(title) and not _KNOWN_TITLE.search(title)
    may_put_column_first = _COLUMN_FIRST.search(words) or _UNCLEAR_AXES.search(words) or names_two_things
    return bool(may_put_column_first) or _is_header_of(title, record)


def with_records(lines: Iterator[Line]) -> Iterator[Line]:
    """Reads the lines below a header as its records. A comment stays only if it could be a board or a header."""
    header = None
    is_below_data = False
    for line in lines:
        text = line.text.lstrip("#$% ") if line.role == "comment" else line.text
        if line.role != "data" and (found := _Header(text)).is_understood:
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
            line = header.square(line) if header.has_pairs else header.answer(line)
        is_below_data = line.role != "title" and line.has_content
        yield line
