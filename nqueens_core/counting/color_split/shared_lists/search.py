"""Counts a slab: fills both colors' tables, and hands them to `products.py`. Nothing here changes a unit's result.

White's roots take a set of even rows and its stars the odd rows. Black's roots take the odd rows left over, and its
stars the even ones. So white's tables are kept for one *piece*, a tile of each kind, while black's pass by.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from nqueens_core.compiled.compiler import Array
from nqueens_core.compiled.lanes import Width
from nqueens_core.compiled.llvm import SQUARE
from nqueens_core.compiled.scratch import reused
from nqueens_core.counting.color_split.shared_lists.filling.table import TableFiller
from nqueens_core.counting.color_split.shared_lists.products import Products
from nqueens_core.counting.color_split.shared_lists.slab import EVEN, ODD, Sets, Slab, left_over
from nqueens_core.counting.color_split.spot_check import some_of
from nqueens_core.counting.plan import SLIDE_MODULUS, Counted, timed

# With this, even the worker that has compiled stays under 500 MB. At n=24, 60 MB is 6% slower than 230.
TABLE_BYTES = 160_000_000
# The color with more queens costs more, and gains more from a large tile: so much for each queen of its lead.
TILE_RATIO_A_QUEEN = 1.3
ROUNDS_A_SECOND = 200  # of a piece's expected time. Choosing stars then takes about 1% of it, and saves up to 8%.
MOST_ROUNDS_TIMED = 256  # more would eat a forecast's time. So it errs a few percent high on the largest boards.


def _seconds_a_cell(slab: Slab) -> float:
    """For both colors, fitted to timings of n = 22 to 32."""
    return 1e-9 * max(14, 22 * 1.53 ** (slab.n - 24) * 1.11 ** abs(2 * slab.white_queens - slab.n))


def _tiles(rows: Sets, most: int) -> Iterator[Sets]:
    """Each ends where the most central row changes, so that its sets have much in common."""
    least = (most + 1) // 2
    while len(rows) > most:
        sizes = range(min(most, len(rows) - least), least - 1, -1)
        size = sizes[np.argmax([(rows.sets[at - 1] ^ rows.sets[at]).bit_length() for at in sizes])]
        yield rows[:size]
        rows = rows[size:]
    yield rows


class SlabSearch:
    def __init__(self, slab: Slab, width: Width, cell_type: Any) -> None:
        self._slab, self._cell_type = replace(slab, odd_columns=slab.odd_columns.sorted_by_mark()), cell_type
        columns = self._slab.odd_columns.sets
        self._cells = len(columns) + -len(columns) % SQUARE
        (other_even_columns,) = left_over(slab.n, EVEN, [slab.even_columns])
        self._white = TableFiller(slab.n, EVEN, slab.even_columns, columns, width)
        self._black = TableFiller(slab.n, ODD, other_even_columns, left_over(slab.n, ODD, columns), width)

    def _pieces(self) -> Iterator[Slab]:
        """As large as memory allows, since larger tiles have better stars."""
        slab = self._slab
        area = TABLE_BYTES // np.dtype(self._cell_type).itemsize // self._cells
        ratio = TILE_RATIO_A_QUEEN ** (2 * slab.white_queens - slab.n)
        most_odd = max(round(math.sqrt(area * ratio)), area // len(slab.even_rows) - 1)
        for odd_rows in _tiles(slab.odd_rows, min(most_odd, area // 2 - 1)):
            for even_rows in _tiles(slab.even_rows, area // (len(odd_rows) + 1)):
                yield replace(slab, even_rows=even_rows, odd_rows=odd_rows)

    def _take_piece(self, piece: Slab, most_rounds: float = math.inf) -> None:
        seconds = len(piece.even_rows) * len(piece.odd_rows) * self._cells * _seconds_a_cell(piece)
        rounds = int(min(seconds * ROUNDS_A_SECOND, most_rounds))
        rounds = 1 << rounds.bit_length() >> 1  # a power of two, so that the same cover is often asked for again
        self._white.take_tile(piece.odd_rows.sets, rounds)
        self._black.take_tile(left_over(piece.n, EVEN, piece.even_rows.sets), rounds)

    def _tables(self, piece: Slab) -> tuple[Array, Array]:
        """Room for all of white's tables in a piece, and for one of black's."""
        whites = reused("white", (len(piece.even_rows), len(piece.odd_rows) + 1, self._cells), self._cell_type)
        return whites, reused("black", (len(piece.even_rows) + 1, self._cells), self._cell_type)

    def _count_piece(self, piece: Slab) -> Counted:
        self._take_piece(piece)
        whites, blacks = self._tables(piece)
        for even, rows in enumerate(piece.even_rows.sets):
            self._white.fill(whites[even], rows)
        for even in some_of(len(piece.even_rows)):
            self._white.check_a_cell(whites[even], piece.even_rows.sets[even])
        checked, products = some_of(len(piece.odd_rows)), Products(piece, self._cell_type)
        for odd, rows in enumerate(left_over(piece.n, ODD, piece.odd_rows.sets)):
            self._black.fill(blacks, rows)
            if odd in checked:
                self._black.check_a_cell(blacks, rows)
            if not products.add(whites, odd, blacks):
                raise OverflowError(f"a table cell of n={piece.n} is too large for {blacks.dtype}")
        return products.counted()

    def count(self) -> Counted:
        """The slab's count, and its part of the slide check. A table cell too large for its type raises."""
        counts, slides = zip(*map(self._count_piece, self._pieces()), strict=True)
        return Counted((sum(count for (count,) in counts),), sum(slides) % SLIDE_MODULUS)

    def time_part(self, rng: random.Random) -> float:
        """The seconds that `count` would take, from one random table of each color in one random piece."""
        pieces = list(self._pieces())
        (piece,) = rng.choices(pieces, [piece.terms for piece in pieces])
        even_rows, odd_rows = piece.even_rows.sets, left_over(piece.n, ODD, piece.odd_rows.sets)
        _, seconds = timed(self._take_piece, piece, MOST_ROUNDS_TIMED)
        whites, blacks = self._tables(piece)
        even, odd = rng.randrange(len(even_rows)), rng.randrange(len(odd_rows))
        seconds += len(even_rows) * self._white.time_part(whites[even], even_rows[even], rng)
        seconds += len(odd_rows) * self._black.time_part(blacks, odd_rows[odd], rng)
        products, setting_up = timed(Products, piece, self._cell_type)
        seconds += setting_up + timed(products.counted)[1]  # on zeros, since white's other tables hold anything
        # A first call is slow, and a piece makes only one, so the second is timed.
        products.add(whites, (odd + 1) % len(odd_rows), blacks)
        seconds += len(odd_rows) * timed(products.add, whites, odd, blacks)[1]
        return seconds * self._slab.terms / piece.terms
