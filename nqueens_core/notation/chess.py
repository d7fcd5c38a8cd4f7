"""Stage 4, for FEN and for squares by their chess names."""

import re
from collections.abc import Iterator
from itertools import accumulate
from string import ascii_lowercase

from nqueens_core.limits import LARGEST_BOARD, MOST_SQUARES
from nqueens_core.notation.cells import SQUARE, Row
from nqueens_core.notation.hints import Hints, Reading, check_limit, error, quoted
from nqueens_core.notation.numbers import boards_of
from nqueens_core.position import Position, Square, piece_drawn

FEN = re.compile(r"[a-z]*[0-9qr][a-z0-9]*/|[qr1] [wb]$")  # how one starts
_RANK = re.compile(r"(?:[qr]|[1-9][0-9]{0,11}+(?![0-9]))++")
_FEN_FIELD = re.compile(r"[wb]|-|[kq]{1,4}|[a-z]?[0-9]+")


def _fen(line: int, placement: str) -> Reading:
    n = placement.count("/") + 1
    check_limit(line, n, LARGEST_BOARD, "ranks")
    check_limit(line, placement.count("q") + placement.count("r"), MOST_SQUARES, "pieces")
    squares = []
    for row, rank in enumerate(placement.split("/")):
        if not _RANK.fullmatch(rank):
            raise error(line, f"{quoted(rank)} is no rank of a FEN, which holds only Q, R and numbers of empty squares")
        *columns, width = accumulate(int(gap or 0) + 1 for gap in re.split("[qr]", rank))  # counted from 1
        if width != n + 1:
            raise error(line, f"the FEN has {n} ranks, but {quoted(rank)} is not {n} squares wide")
        squares += [(row, column - 1) for column in columns]
    return Reading(Position(n, squares), "FEN", line, piece_drawn(placement))


def read_fens(rows: list[Row]) -> Iterator[Reading]:
    for line, cells in rows:
        for index, cell in enumerate(cells):
            if index == 0 or "/" in cell:
                yield _fen(line, cell)
            elif not _FEN_FIELD.fullmatch(cell):
                raise error(line, f"{quoted(cell)} is no field of a FEN")


def square_name(n: int, square: Square) -> str:
    """For boards of up to 26 columns."""
    return f"{ascii_lowercase[square[1]]}{n - square[0]}"


def square_named(name: str, n: int) -> Square | None:
    """None unless the board has such a square. After z come aa, ab and so on, as in a spreadsheet."""
    if not (match := SQUARE.fullmatch(name)):
        return None
    letters, rank, file = match[1], int(match[2]), 0
    starts_with_piece = n <= len(ascii_lowercase) and len(letters) == 2 and letters[0] in "qr"  # as in Qb4
    for letter in letters[1:] if starts_with_piece else letters:
        file = 26 * file + ascii_lowercase.index(letter) + 1
    return (n - rank, file - 1) if file <= n and 1 <= rank <= n else None


def read_squares(table: list[Row], hints: Hints) -> Iterator[Reading]:
    if (n := hints.n) is None:
        raise error(table[0].line, f"chess squares do not say how large the board is; give it with {hints.option('n')}")
    for rows in boards_of(table, lambda rows: sum(len(cells) for _, cells in rows) >= max(n, 2)):
        check_limit(rows[0].line, sum(len(cells) for _, cells in rows), LARGEST_BOARD, "squares")
        squares = []
        for line, name in ((line, cell) for line, cells in rows for cell in cells if cell):
            if not (square := square_named(name, n)):
                raise error(line, f"{quoted(name)} is no square of the {n}x{n} board")
            squares.append(square)
        yield Reading(Position(n, squares), "squares", rows[0].line)
