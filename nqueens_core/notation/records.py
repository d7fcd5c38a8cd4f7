"""The one rule for a record, which is a JSON object, a Python dict or a row of a table.

A value is dropped only when it has been tried and no board was found in it. The look of a word never decides that.
"""

import re
from typing import NamedTuple

from nqueens_core.notation import Hints
from nqueens_core.notation.cells import SQUARE, symbols_of
from nqueens_core.notation.json_squares import has_squares, is_header, number_in, take_size
from nqueens_core.notation.json_text import Members, Value, singles_of
from nqueens_core.notation.keys import NAME_WORDS, meaning_of, names_axis
from nqueens_core.notation.lines import is_title
from nqueens_core.notation.lists import is_digits, square_named
from nqueens_core.notation.words import words_of

FEWEST_DIGITS = 4  # of a board that is written as one number, unless the size is given
_NUMBER = re.compile(r"-?[\d.]+(?:e[-+]?\d+)?")
_DATE_AND_TIME = re.compile(r"[\d./-]+[ T]\d\d?:\d\d[\d:.+Z-]*")  # 2026/12/01 10:00
_ONE_PAIR = re.compile(r"(\d{1,9}) ?[,/] ?(\d{1,9})")


class Answer(NamedTuple):
    """A value that is to be judged."""

    key: str
    value: Value
    has_board_key: bool = False  # without one, it is only presumed to show pieces
    advice: str = ""  # for the case that it cannot be read, and was never meant as a board


class Record(NamedTuple):
    name: str
    answers: list[Answer]
    notes: list[Value]


def sort_out(members: Members, *, is_table_row: bool, size: int | None, squares: int) -> Record:
    """Says of each value whether it is the name, an answer or a note.

    The record's `size`, and so many `squares` of its own, have been taken out of its members.
    """
    names = {key: value for key, value in members.items() if _is_a_name(key, value, is_table_row)}
    board_keys = _keys_for_boards(members, is_table_row)
    is_list_of_names = not board_keys and not squares
    most_rows = size or max([squares, *(_most_rows(members[key]) for key in board_keys)])
    answers, notes = [], {}
    for key, value in members.items():
        if key in names:
            continue
        if key in board_keys:
            answers.append(Answer(key, value, has_board_key=True))
        elif is_list_of_names and _could_be_an_answer(value, size, numbers_are_notes=bool(names)):
            answers.append(Answer(key, value, advice="if this is a note, call the board beside it 'queens'"))
        elif not is_list_of_names and _holds_a_board(value, most_rows):
            answers.append(Answer(key, value, advice="if this is a note, take it out"))
        else:
            notes[key] = value
    name = _name_among(names | notes)
    if is_table_row and not name:
        name = " ".join(filter(None, singles_of(notes).values()))
    return Record(name, answers, list(notes.values()))


def _is_a_name(key: str, value: Value, is_table_row: bool) -> bool:
    return meaning_of(key, is_table_row) == "name" and isinstance(value.content, str)


def _name_among(members: Members) -> str:
    """From the keys with the likeliest word, such as `First name` and `Last name`."""
    texts = {key: text for key, text in singles_of(members).items() if text not in ("", str(None))}
    for word in NAME_WORDS:
        if parts := [text for key, text in texts.items() if word in words_of(key)]:
            return " ".join(parts)
    return ""


def _keys_for_boards(members: Members, is_table_row: bool) -> set[str]:
    """Any value under one of these is judged, however poor it is."""
    has_rows = any(names_axis(key, "row", is_table_row) for key in members)

    def is_for_a_board(key: str, value: Value) -> bool:
        if meaning_of(key, is_table_row) == "board":
            is_a_width = has_rows and names_axis(key, "column", is_table_row) and isinstance(value.content, str)
            return not is_a_width  # as in {"rows": 4, "columns": 4}
        is_list = isinstance(value.content, list | tuple)
        return (is_list and key.lower() == "solutions") or _holds_records(value)

    return {key for key, value in members.items() if is_for_a_board(key, value)}


def _has_a_board_key(value: Value) -> bool:
    return any(meaning_of(key, is_header=False) == "board" for key in value.members)


def _holds_records(value: Value) -> bool:
    """Whether its parts are records with boards of their own. One student's record is an answer, and does not count."""
    if isinstance(value.content, tuple) or _has_a_board_key(value):
        return False
    return any(part.members and not has_squares(part) and _holds_a_board(part, 0) for part in value.parts)


def _could_be_an_answer(value: Value, size: int | None, numbers_are_notes: bool) -> bool:
    """In a list of names, even `null` or a word is somebody's answer."""
    if not isinstance(value.content, str) or value.is_quoted:
        return True
    if _NUMBER.fullmatch(value.content):
        digits = value.content.removesuffix(".0")  # as pandas writes a column of numbers that has a gap
        return (
            not numbers_are_notes and digits.isdecimal() and (len(digits) >= FEWEST_DIGITS or 1 < len(digits) == size)
        )
    return value.content not in (str(True), str(False))


def _most_rows(board: Value) -> int:
    """Of any board in this value. Unless its size is given, a board has an item or a character for each row."""
    if isinstance(board.content, str | tuple):
        return len(board.content)
    return max(len(board.content), take_size(dict(board.members)) or 0, *map(_most_rows, board.parts))


def _holds_a_board(value: Value, most_rows: int) -> bool:
    """Tries a value that stands beside a board of at most so many rows. A faulty board counts, but no bare number."""
    if isinstance(value.content, str):
        is_bare_number = not value.is_quoted and _NUMBER.fullmatch(value.content)
        return not is_bare_number and _reads_as_a_board(value.content, most_rows)
    if isinstance(value.content, tuple):
        return any(map(_could_be_a_cell, value.content))
    if has_squares(value) or is_header(value) or _has_a_board_key(value):
        return True
    return any(_holds_a_board(part, most_rows) for part in value.parts)


def _could_be_a_cell(text: str) -> bool:
    """Of a list of columns, or of a grid."""
    return number_in(text) is not None or len(symbols_of([text.lower()])) == 1


def _reads_as_a_board(text: str, most_rows: int) -> bool:
    """Would the reader take it for a board, or for squares, if it stood on a line after a label?"""
    text = text.strip()
    if SQUARE.fullmatch(text.lower()):  # b4 is a square, but cs101 is none of this board
        return square_named(text.lower(), most_rows) is not None
    if pair := _ONE_PAIR.fullmatch(text):  # nor is a mark such as 9,5
        return max(map(int, pair.groups())) <= most_rows and not is_title("note:", text)
    if is_digits([text], 0, Hints()):
        return True
    return len(text) > 2 and not is_title("note:", text) and not _DATE_AND_TIME.fullmatch(text)
