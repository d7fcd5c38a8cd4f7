"""Stage 4, for FEN and for squares by their chess names."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from nqueens_core.limits import LARGEST_BOARD, MOST_SQUARES
from nqueens_core.notation.cells import Row
from nqueens_core.notation.hints import Hints, Reading, check_limit, error, quoted
from nqueens_core.notation.numbers import boards_of, distinct
from nqueens_core.position import Position, Square

_FEN = re.compile(r"[a-z0-9]+/|[qr1] [wb]$")
_FEN_FIELD = re.compile(r"[wb]|-|[kq]{1,4}|[a-z]?[0-9]+")
_SQUARE = re.compile(r"([a-z]{1,5})([0-9]{1,12})\.?")


def is_fen(row: Row) -> bool:
    return bool(_FEN.match(" ".join(row.cells[:2])))


def _fen(line: int, placement: str) -> Reading:
    n = placement.count("/") + 1
    check_limit(line, n, LARGEST_BOARD, "ranks")
    check_limit(line, placement.count("q") + placement.count("r"), MOST_SQUARES, "pieces")
    squares = []
    for row, rank in enumerate(placement.split("/")):
        column = 0
        for item in re.finditer(r"([1-9][0-9]{0,11})|([qr])|.", rank):
            if not item.lastindex:
                raise error(line, f"{item[0]!r} in the FEN is neither a queen, a rook nor a number of empty squares")
            if item[2]:
                squares.append((row, column))
            column += 1 if item[2] else int(item[1])
            if column > n:
                break
        if column != n:
            raise error(line, f"the FEN has {n} ranks, but {quoted(rank)} is not {n} squares wide")
    return Reading(Position(n, squares), "FEN", line)


def read_fens(rows: list[Row]) -> Iterator[Reading]:
    for line, cells in rows:
        if not is_fen(Row(line, cells)):
            raise error(line, "this is no FEN, unlike the line above it")
        for index, cell in enumerate(cells):
            if index == 0 or "/" in cell:
                yield _fen(line, cell)
            elif not _FEN_FIELD.fullmatch(cell):
                raise error(line, f"{quoted(cell)} is no field of a FEN")


def square_name(n: int, square: Square) -> str:
    """For boards of up to 26 columns."""
    return f"{ascii_lowercase[square[1]]}{n - square[0]}"


def is_square(cell: str) -> bool:
    return bool(_SQUARE.fullmatch(cell))


def _square(line: int, name: str, n: int) -> Square:
    """After z come aa, ab and so on, as in a spreadsheet."""
    if not (match := _SQUARE.fullmatch(name)):
        raise error(line, f"{quoted(name)} is not a square such as b4")
    letters, rank, file = match[1], int(match[2]), 0
    if n <= len(ascii_lowercase) and len(letters) == 2 and letters[0] in "qr":
        letters = letters[1]  # as in Qb4
    for letter in letters:
        file = 26 * file + ascii_lowercase.index(letter) + 1
    if not (file <= n and 1 <= rank <= n):
        raise error(line, f"{name} is off the {n}x{n} board")
    return n - rank, file - 1


def read_squares(table: list[Row], hints: Hints) -> Iterator[Reading]:
    if hints.n is None:
        raise error(table[0].line, f"chess squares do not say how large the board is; give it with {hints.option('n')}")
    for rows in boards_of(table, hints.n, lambda row: len(row.cells)):
        check_limit(rows[0].line, sum(len(cells) for _, cells in rows), LARGEST_BOARD, "squares")
        squares = [_square(line, cell, hints.n) for line, cells in rows for cell in cells if cell]
        yield Reading(Position(hints.n, distinct(squares, rows[0].line)), "squares", rows[0].line)
