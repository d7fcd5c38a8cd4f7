"""What a key means: that of a JSON object, the name of a table's column, or the label of a list.

A key may be a person's name, so it has a meaning only if it is the word for that. A header may say more.
"""

import re
from functools import lru_cache
from typing import Literal

from nqueens_core.notation.words import words_of

Meaning = Literal["board", "name", "size"]

BOARD_WORDS = {"answer", "solution", "board", "queens", "columns", "fen"}
NAME_WORDS = ("name", "label", "student", "id")  # the likeliest first
_SIZE_WORDS = {"n", "size"}
_AXIS_WORDS = {"row": {"row", "rows"}, "column": {"col", "cols", "column", "columns"}}
_AXIS_MENTIONS = {"r", "c"}.union(*_AXIS_WORDS.values())
_UNSPACED = re.compile(r"[^\W\d]+")  # `queen_row` is one, and `Ann Row` is two


@lru_cache
def meaning_of(key: str, is_header: bool) -> Meaning | None:
    """A header has the meaning of its last word, as `Board size` has, unless it is a phrase with a word for a board."""
    if is_header:
        words = words_of(key)
        word = words[-1] if words else ""
        if len(words) > 2 and BOARD_WORDS.intersection(words):
            return "board"
    else:
        word = key.strip().lower()
        words = [word.rstrip("0123456789 _-#")]  # as in `answer 2`. `student 2` is somebody, and no key for a name.
    if word in NAME_WORDS:
        return "name"
    if word in _SIZE_WORDS:
        return "size"
    return "board" if BOARD_WORDS.intersection(words) else None


def names_axis(key: str, axis: str, is_header: bool) -> bool:
    """Whether it stands for the "row", or for the "column". `r` and `c` do only alone, since they are also initials."""
    if key.strip(" :=").lower() == axis[0]:
        return True
    words = words_of(key)
    could_be_a_person = not is_header and len(_UNSPACED.findall(key)) > 1
    return len(words) <= 2 and not could_be_a_person and not _AXIS_WORDS[axis].isdisjoint(words)


def mentions_an_axis(text: str) -> bool:
    """A quick test, which every name of a row or a column passes."""
    return not _AXIS_MENTIONS.isdisjoint(words_of(text))
