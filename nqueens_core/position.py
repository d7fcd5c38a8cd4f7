"""A board's contents as plain data, between `Board` and the code that reads and draws it."""

from collections.abc import Sequence
from typing import NamedTuple

Square = tuple[int, int]
Conflict = tuple[Square, Square]

LETTERS = {"queen": "Q", "rook": "R"}
EMPTY, BLOCKED = ".", "#"


class Position(NamedTuple):
    n: int
    squares: Sequence[Square]
    blocked: Sequence[Square] = ()
