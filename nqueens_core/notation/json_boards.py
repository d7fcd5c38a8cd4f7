"""Finds the boards among JSON values, with the label and the size of each. All else is notes."""

from collections.abc import Iterator

from nqueens_core.notation import Hints, Line, json_squares
from nqueens_core.notation.headers import BOARD_WORDS, NAME_WORDS
from nqueens_core.notation.json_squares import Find, refused
from nqueens_core.notation.json_text import Members, Value, singles_of
from nqueens_core.notation.lines import is_title, with_atoms
from nqueens_core.notation.lists import is_digits
from nqueens_core.notation.sections import kind_of
from nqueens_core.notation.words import words_of

_BLANK = "the board is blank"
_NO_ANSWER = "there is no board beside this name"
_NO_BOARD = "the JSON has no list of numbers or of rows, and no object with a row and a column"


def _all_members(values: list[Value]) -> Iterator[tuple[str, Value]]:
    for value in values:
        if isinstance(value.content, list | dict):
            yield from value.members.items()
            yield from _all_members(value.parts)


def _name_key(members: Members) -> str | None:
    keys = [key for key, text in singles_of(members).items() if text not in ("", str(None))]
    return next((key for word in NAME_WORDS for key in keys if word in words_of(key)), None)


def _name_in(members: Members) -> str:
    key = _name_key(members)
    return "" if key is None else str(members[key].content)


def _is_words(value: Value) -> bool:
    return isinstance(value.content, str) and is_title("", value.content)


def _is_listed_board(value: Value) -> bool:
    """Is it a list that could hold boards? A list of words is a note."""
    if isinstance(value.content, list):
        return not all(map(_is_words, value.content))
    return isinstance(value.content, tuple) and bool(value.content)


def _is_written_board(value: Value) -> bool:
    """Is it a single value such as "1 3 0 2" or 2413?"""
    text = value.content
    return isinstance(text, str) and (is_digits([text], 0, Hints()) or not is_title("note:", text))


def _is_person(key: str) -> bool:
    return key[:1].isupper() and kind_of(key) == "name"


def _row(value: Value) -> Line:
    return Line(value.line, f"[{', '.join(value.texts)}]")


def _described(finds: list[Find], label: str, size: int | None) -> list[Find]:
    """The label and the size that stand nearest to a board are its own."""
    for find in finds:
        find.label = find.label or label
        find.size = size if find.size is None else find.size
    return finds


class _Finder:
    def __init__(self, board_keys: set[str]) -> None:
        self.board_keys = board_keys  # under these any value is a board, however poor
        self.note_lines: set[int] = set()  # of the notes that hold a digit
        self.caption_lines: set[int] = set()  # of the names and the sizes

    def find(self, value: Value) -> list[Find]:
        if isinstance(value.content, dict):
            return self._one_by_one([value])
        if isinstance(value.content, list):
            return self._in_list(value.content)
        if isinstance(value.content, tuple):
            return [Find([_row(value)])]
        if not value.content.strip() or value.content == str(None):
            return refused(value.line, _BLANK)
        return [Find([Line(value.line, with_atoms(text)) for text in value.content.splitlines() if text])]

    def _in_list(self, items: list[Value]) -> list[Find]:
        first, *others = items
        if all(isinstance(item.content, tuple) for item in items):
            return [Find([Line(first.line, "["), *map(_row, items), Line(items[-1].line, "]")])]
        if all(isinstance(item.content, str) and len(item.content.strip().splitlines()) == 1 for item in items):
            return [Find([Line(item.line, with_atoms(str(item.content).strip())) for item in items])]
        if others and json_squares.is_header(first):
            return json_squares.under_header(first, others)
        if len(others) == 1 and _is_words(first):  # ["Ada", [1, 3, 0, 2]]
            return _described(self.find(others[0]), str(first.content), None)
        return self._one_by_one(items)

    def _one_by_one(self, items: list[Value]) -> list[Find]:
        """The squares among the items make one board, and each other item has its own."""
        finds, squares, size = [], [], None
        for item, is_square in zip(items, json_squares.squares_among(items), strict=True):
            if is_square:
                squares.append(item)
            elif found := self._in_object(item) if isinstance(item.content, dict) else self.find(item):
                finds += _described(found, "", size)
            elif name := _name_in(item.members):
                finds += refused(item.line, _NO_ANSWER, name)
            else:
                size = json_squares.size_in(item.members) or size  # as a title gives it
        finds += _described(json_squares.from_records(squares), "", size)
        return [] if all(find.fault == _NO_ANSWER for find in finds) else finds  # names alone are notes

    def _in_object(self, value: Value) -> list[Find]:
        members = dict(value.members)
        name, size = _name_in(members), json_squares.size_in(members)
        for key in _name_key(members), json_squares.size_key(members):
            if key is not None:
                self.caption_lines.add(members.pop(key).line)
        finds = json_squares.take_table(members)
        by_key = self._by_key(members)
        for key, found in by_key.items():
            for find in found:
                find.keys.insert(0, key)
            finds += _described(found, f"{name} {key}".strip() if len(by_key) > 1 else "", None)
        return _described(finds, name, size)

    def _by_key(self, members: Members) -> dict[str, list[Find]]:
        has_people = any(_is_person(key) and _is_listed_board(value) for key, value in members.items())
        by_key = {}
        for key, value in members.items():
            is_answer = has_people and _is_person(key) and (value.content == () or _is_written_board(value))
            if is_answer or key in self.board_keys or isinstance(value.content, dict):
                if found := refused(value.line, _BLANK) if value.content == () else self.find(value):
                    by_key[key] = found
            elif json_squares.is_header(value):
                by_key[key] = refused(value.line, "this header stands apart; put it first in the list of its rows")
            else:
                notes = value.parts or [value]
                self.note_lines |= {note.line for note in notes if any(map(str.isdecimal, str(note.content)))}
        return by_key


def finds_in(values: list[Value]) -> tuple[list[Find], set[int]]:
    """The boards, and the lines that hold only notes, with a digit among them.

    A key that holds a list of numbers holds boards wherever it stands. Only if no list is a board may single values be.
    """
    root = values[0] if len(values) == 1 else Value(values[0].line, values)
    finder = _Finder({key for key, value in _all_members(values) if _is_listed_board(value)})
    if not (finds := finder.find(root)):
        written = {key for key, value in _all_members(values) if _is_written_board(value)}
        likely = {key for key in written if BOARD_WORDS.intersection(words_of(key))}
        finder = _Finder(finder.board_keys | (likely or written))
        finds = finder.find(root) or refused(root.line, _NO_BOARD)
    for find in finds:
        names = (key for key in find.keys if _is_person(key) or (len(finds) > 1 and kind_of(key) == "name"))
        find.label = find.label or next(names, "")
    read = {line.number for find in finds for line in find.lines}
    return finds, finder.note_lines - finder.caption_lines - read
