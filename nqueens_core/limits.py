"""The sizes that the project accepts, and the checks that refuse the rest."""

import operator
from typing import Literal, SupportsIndex, get_args

from nqueens_core.errors import InputError

Piece = Literal["queen", "rook"]
Symmetry = Literal["half_turn", "quarter_turn"]
PIECES, SYMMETRIES = get_args(Piece), get_args(Symmetry)

# A row of queens is a 32-bit mask. Python prints no integer of over 4,300 digits, which 1,559 rooks would pass.
MOST_COUNTED = {"queen": 32, "rook": 1_000}
MOST_ROOKS_SEARCHED = 20  # 21! passes 64 bits
MOST_QUEENS_BY_DEPTH = 18  # it visits the whole search tree, on one core
DEEPEST_ON_LARGE_BOARDS = 7  # the depth to which boards past MOST_QUEENS_BY_DEPTH are counted
MOST_QUEENS_BY_SQUARE = 20  # on an empty board. Any other has the next two limits.
LARGEST_BY_SQUARE = 1_000
MOST_HOURS = 1  # to count by square, or rooks with blocked squares, as forecast for a typical core
LARGEST_PERMANENT = 40  # empty rows. One more would pass that time.
MOST_POLYNOMIAL_BYTES = 2 << 30  # for the states of a rook polynomial, which would fill any memory within that time
LARGEST_BOARD = 1_000_000  # its list of columns is 7 MB of text
LARGEST_GRID = 2_000  # for the forms that grow as n^2
LARGEST_DRAWING = 200  # a square is then under four pixels
LARGEST_SEARCH = 10_000  # empty rows
LARGEST_FILE = 64 << 20  # bytes
MOST_SQUARES = LARGEST_GRID**2  # pieces and blocked squares, on one board that is read from text
MOST_ENTRIES = 6_000_000  # lines or cells in one text: enough for all the solutions of n=14


def whole_number(value: SupportsIndex, what: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {value!r}") from None


def checked_size(n: SupportsIndex, limit: int, purpose: str) -> int:
    size = whole_number(n, "n")
    if size < 0:
        raise InputError(f"n must be 0 or more, not {size}")
    if size > limit:
        raise InputError(f"n={size:,} is past the limit of {limit:,} for {purpose}")
    return size


def check_piece(piece: str) -> None:
    if piece not in PIECES:
        raise InputError(f"piece must be 'queen' or 'rook', not {piece!r}")
