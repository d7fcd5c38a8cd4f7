"""A board's contents as plain data, between `Board` and the code that reads and draws it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nqueens_core.limits import Piece

Square = tuple[int, int]
Conflict = tuple[Square, Square]

LETTERS = {"queen": "Q", "rook": "R"}
EMPTY, BLOCKED = ".", "#"


class Position(NamedTuple):
    n: int
    squares: Sequence[Square]
    blocked: Sequence[Square] = ()


def piece_drawn(symbols: Iterable[str]) -> Piece:
    """Rooks if a grid or a FEN, in lower case, has their letter or figure and not a queen's. Otherwise queens."""
    used = set(symbols)
    return "rook" if used & set("r♜♖") and not used & set("q♛♕") else "queen"
