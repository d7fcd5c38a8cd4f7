"""FEN, and squares by their chess names."""

import re
from string import ascii_lowercase

from nqueens_core.limits import LARGEST_BOARD
from nqueens_core.notation.lines import Line, quoted, whole_number
from nqueens_core.position import Position, Square

FEN = re.compile(r"[a-z0-9]+/|[qr1] [wb] ")
SQUARE = r"([a-z]{1,5})([0-9]+)"


def parse_fen(lines: list[Line]) -> Position:
    line = lines[0]
    if len(lines) > 1:
        raise lines[1].error("there is more after the FEN; give one board")
    ranks = line.text.lower().strip("\"',;").split(maxsplit=1)[0].split("/", LARGEST_BOARD)
    if len(ranks) > LARGEST_BOARD:
        raise line.error(f"more than {LARGEST_BOARD:,} ranks is past the limit for a board")
    squares = []
    for row, rank in enumerate(ranks):
        column = 0
        for item in re.finditer(r"([0-9]+)|([qr])|.", rank):
            if not item.lastindex:
                raise line.error(f"{item[0]!r} in the FEN is neither a queen, a rook nor a number")
            if item[2]:
                squares.append((row, column))
            column += 1 if item[2] else whole_number(line, item[1])
            if column > len(ranks):
                break
        if column != len(ranks):
            raise line.error(f"the FEN has {len(ranks)} ranks, but {quoted(rank)} is not {len(ranks)} squares wide")
    return Position(len(ranks), squares)


def square_name(n: int, square: Square) -> str:
    """For boards of up to 26 columns."""
    return f"{ascii_lowercase[square[1]]}{n - square[0]}"


def parse_squares(lines: list[Line], n: int | None) -> Position:
    """After z come aa, ab and so on, as in a spreadsheet."""
    squares = []
    for line in lines:
        for name in re.finditer(r"[^\s,;\"'()\[\]]+", line.text.lower()):
            if not (match := re.fullmatch(SQUARE, name[0])):
                raise line.error(f"{quoted(name[0])} is not a square such as b4")
            if n is None:
                raise line.error("chess squares do not say how large the board is; give it with --n")
            letters, rank, file = match[1], whole_number(line, match[2]), 0
            if n <= len(ascii_lowercase) and len(letters) == 2 and letters[0] in "qr":
                letters = letters[1]  # as in Qb4
            for letter in letters:
                file = 26 * file + ascii_lowercase.index(letter) + 1
            if not (file <= n and 1 <= rank <= n):
                raise line.error(f"{name[0]} is off the {n}x{n} board")
            squares.append((n - rank, file - 1))
    assert n is not None
    return Position(n, squares)
