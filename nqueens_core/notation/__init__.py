"""Reads boards as people write them. docs/boards.md lists the notations."""

import re

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD, checked_size
from nqueens_core.notation.cells import parse_cells
from nqueens_core.notation.chess import FEN, SQUARE, parse_fen, parse_squares
from nqueens_core.notation.csplib import parse_csplib
from nqueens_core.notation.lines import board_lines
from nqueens_core.position import Position


def parse(text: str, n: int | None, base: int | None) -> Position:
    if not isinstance(text, str):
        raise InputError(f"a board is read from text, not from {type(text).__name__}")
    if base not in (None, 0, 1):
        raise InputError(f"--base must be 0 or 1, not {base!r}")
    if n is not None:
        n = checked_size(n, LARGEST_BOARD, "a board")
    lines = board_lines(text)
    first = lines[0].text.lstrip("[(\"' ").lower()
    if first.startswith("letting"):
        position = parse_csplib(lines)
    elif FEN.match(first):
        position = parse_fen(lines)
    elif re.match(rf"{SQUARE}\b", first):
        position = parse_squares(lines, n)
    else:
        position = parse_cells(lines, base)
    if n not in (None, position.n):
        raise lines[0].error(f"the board is {position.n}x{position.n}, but n is given as {n}")
    return position
