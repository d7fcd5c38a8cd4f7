"""Finds the boards among JSON values or the rows of a table, with the label and the size of each."""

from nqueens_core.notation import Line, json_squares, records
from nqueens_core.notation.finds import Find, refused
from nqueens_core.notation.json_text import Value
from nqueens_core.notation.lines import is_title, with_atoms

_BLANK = "the board is blank"
_NO_ANSWER = "there is no board beside this name"
_NO_BOARD = "the JSON has no list of numbers or of rows, and no object with a row and a column"


def _is_words(value: Value) -> bool:
    return isinstance(value.content, str) and is_title("", value.content)


def _has_a_digit(value: Value) -> bool:
    return any(map(str.isdecimal, str(value.content)))


def _row(value: Value) -> Line:
    return Line(value.line, f"[{', '.join(value.texts)}]")


def _labelled(finds: list[Find], label: str) -> list[Find]:
    """The label goes before any that stands nearer to a board."""
    for find in finds:
        find.label = f"{label} {find.label}".strip()
    return finds


def _sized(finds: list[Find], size: int | None) -> list[Find]:
    """The size that stands nearest to a board is its own."""
    for find in finds:
        find.size = size if find.size is None else find.size
    return finds


class _Finder:
    """Each method takes the `size` that is given further out, if any is."""

    def __init__(self) -> None:
        self.note_lines: set[int] = set()  # of the notes that hold a digit

    def find(self, value: Value, size: int | None) -> list[Find]:
        if isinstance(value.content, dict):
            return self._one_by_one([value], size)
        if isinstance(value.content, list):
            return self._in_list(value.content, size)
        if isinstance(value.content, tuple):
            return [Find([_row(value)])]
        if not value.content.strip() or value.content == str(None):
            return refused(value.line, _BLANK)
        return [Find([Line(value.line, with_atoms(text)) for text in value.content.splitlines() if text])]

    def _in_list(self, items: list[Value], size: int | None) -> list[Find]:
        first, *others = items
        if all(isinstance(item.content, tuple) for item in items):
            return [Find([Line(first.line, "["), *map(_row, items), Line(items[-1].line, "]")])]
        if all(isinstance(item.content, str) and len(item.content.strip().splitlines()) == 1 for item in items):
            return [Find([Line(item.line, with_atoms(str(item.content).strip())) for item in items])]
        if others and json_squares.is_header(first):
            return json_squares.under_header(first, others)
        if len(others) == 1 and _is_words(first):  # ["Ada", [1, 3, 0, 2]]
            return _labelled(self.find(others[0], size), str(first.content))
        return self._one_by_one(items, size)

    def _one_by_one(self, items: list[Value], size_around: int | None) -> list[Find]:
        """The squares among the items make one board, and each other item has its own."""
        finds, squares, size = [], [], None
        for item, is_square in zip(items, json_squares.squares_among(items), strict=True):
            read = self._in_record if isinstance(item.content, dict) else self.find
            if is_square:
                squares.append(item)
            elif found := read(item, size or size_around):
                finds += _sized(found, size)
            else:
                size = json_squares.take_size(dict(item.members)) or size  # as a title gives it
        return finds + _sized(json_squares.from_records(squares), size)

    def _in_record(self, value: Value, size_around: int | None) -> list[Find]:
        members = dict(value.members)
        size = json_squares.take_size(members, value.is_table_row)
        finds = [] if value.is_table_row else json_squares.take_table(members)
        squares = sum(len(find.lines) for find in finds)
        record = records.sort_out(members, is_table_row=value.is_table_row, size=size or size_around, squares=squares)
        for note in record.notes:
            self.note_lines |= {part.line for part in note.parts or [note] if _has_a_digit(part)}
        for answer in record.answers:
            key_says_more = len(record.answers) > 1 or not answer.has_board_key
            finds += _labelled(self._in_answer(answer, size or size_around), answer.key if key_says_more else "")
        if record.name and not finds:
            finds = refused(value.line, _NO_ANSWER)
        return _sized(_labelled(finds, record.name), size)

    def _in_answer(self, answer: records.Answer, size: int | None) -> list[Find]:
        """Never nothing, so that no answer is lost."""
        if json_squares.is_header(answer.value):
            return refused(answer.value.line, "this header stands apart; put it first in the list of its rows")
        finds = self.find(answer.value, size) if answer.value.content else []
        finds = finds or refused(answer.value.line, _BLANK)
        for find in finds:
            if not find.keys:  # the innermost key says whether these are pieces
                find.is_presumed = not answer.has_board_key
            find.keys.insert(0, answer.key)
            find.advice = answer.advice or find.advice
        return finds


def finds_in(values: list[Value], size: int | None) -> tuple[list[Find], set[int]]:
    """The boards, and the lines that hold only notes, with a digit among them."""
    root = values[0] if len(values) == 1 else Value(values[0].line, values)
    finder = _Finder()
    finds = finder.find(root, size) or refused(root.line, _NO_BOARD)
    read = {line.number for find in finds for line in find.lines}
    return finds, finder.note_lines - read
