"""Counts a slab: both colors' tables, multiplied cell by cell and added up.

White's roots take a set of even rows and its stars the odd rows. Black's roots take the odd rows left over, and its
stars the even ones. So white's tables are kept for one *piece*, a tile of each kind, while black's pass by.
"""

import math
import random
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from nqueens_core.compiled.compiler import Array, kernel
from nqueens_core.compiled.lanes import Width
from nqueens_core.compiled.llvm import SQUARE
from nqueens_core.compiled.scratch import reused
from nqueens_core.counting.color_split.shared_lists.filling.table import Color
from nqueens_core.counting.color_split.shared_lists.plans import term_cost
from nqueens_core.counting.color_split.shared_lists.slab import EVEN, ODD, Sets, Slab, left_over, tiles
from nqueens_core.counting.color_split.spot_check import some_of
from nqueens_core.counting.plan import timed

# With this, even the worker that has compiled stays under 500 MB. At n=24, 60 MB is 6% slower than 230.
TABLE_BYTES = 160_000_000
LARGEST_CELL = (1 << 24) - 1  # so that a row of 2^14 products cannot pass 2^62
# The color with more queens costs more, and gains more from a large tile: so much for each queen of its lead.
TILE_RATIO_A_QUEEN = 1.3
ROUNDS_A_SECOND = 200  # of a piece's expected time. Choosing stars then takes about 1% of it, and saves up to 8%.
MOST_ROUNDS_TIMED = 256  # more would eat a forecast's time. So it errs a few percent high on the largest boards.


@kernel
def _multiply(whites: Array, odd: int, blacks: Array, bounds: Array, sums: Array) -> int:
    """sums[even, part] = white x black over the cells of each part. Returns the largest cell."""
    largest = blacks.dtype.type(0)
    for even in range(len(sums)):
        for part in range(len(bounds) - 1):
            white = whites[even, odd, bounds[part] : bounds[part + 1]]
            black = blacks[even, bounds[part] : bounds[part + 1]]
            total = np.uint64(0)
            for cell in range(len(white)):
                total += np.uint64(white[cell]) * np.uint64(black[cell])
                largest = max(largest, white[cell], black[cell])
            sums[even, part] = total
    return int(largest)


class SlabSearch:
    def __init__(self, slab: Slab, width: Width, cell_type: Any) -> None:
        self._slab, self._cell_type = slab, cell_type
        self._column_marks = sorted(set(slab.odd_columns.marks))
        by_mark = [slab.odd_columns.marked(mark) for mark in self._column_marks]
        columns = [column_set for part in by_mark for column_set in part]
        self._bounds = np.cumsum([0, *map(len, by_mark)])
        self._cells = len(columns) + -len(columns) % SQUARE
        (other_even_columns,) = left_over(slab.n, EVEN, [slab.even_columns])
        self._white = Color(slab.n, EVEN, slab.even_columns, columns, width)
        self._black = Color(slab.n, ODD, other_even_columns, left_over(slab.n, ODD, columns), width)

    def _pieces(self) -> Iterator[tuple[Sets, Sets]]:
        """Tiles of even and of odd rows, as large as memory allows, since larger ones have better stars."""
        even_rows, odd_rows = self._slab.even_rows, self._slab.odd_rows
        area = TABLE_BYTES // np.dtype(self._cell_type).itemsize // self._cells
        ratio = TILE_RATIO_A_QUEEN ** (2 * self._slab.white_queens - self._slab.n)
        most_odd = max(round(math.sqrt(area * ratio)), area // len(even_rows) - 1)
        for odd_tile in tiles(odd_rows.sets, min(most_odd, area // 2 - 1)):
            for even_tile in tiles(even_rows.sets, area // (len(odd_rows[odd_tile]) + 1)):
                yield even_rows[even_tile], odd_rows[odd_tile]

    def _take_piece(self, even_rows: Sets, odd_rows: Sets, most_rounds: float = math.inf) -> None:
        seconds = len(even_rows) * len(odd_rows) * self._cells * term_cost(self._slab.n, self._slab.white_queens) / 1e9
        rounds = int(min(seconds * ROUNDS_A_SECOND, most_rounds))
        rounds = 1 << rounds.bit_length() >> 1  # a power of two, so that the same cover is often asked for again
        self._white.take_tile(odd_rows.sets, rounds)
        self._black.take_tile(left_over(self._slab.n, EVEN, even_rows.sets), rounds)

    def _tables(self, even_rows: Sets, odd_rows: Sets) -> tuple[Array, Array]:
        """Room for all of white's tables in a piece, and for one of black's."""
        whites = reused("white", (len(even_rows), len(odd_rows) + 1, self._cells), self._cell_type)
        return whites, reused("black", (len(even_rows) + 1, self._cells), self._cell_type)

    def _count_piece(self, even_rows: Sets, odd_rows: Sets) -> int:
        """A table cell too large for its type raises."""
        self._take_piece(even_rows, odd_rows)
        whites, blacks = self._tables(even_rows, odd_rows)
        for even, rows in enumerate(even_rows.sets):
            self._white.fill(whites[even], rows)
        for even in some_of(len(even_rows)):
            self._white.check_a_cell(whites[even], even_rows.sets[even])
        checked = some_of(len(odd_rows))
        sums = np.empty((len(odd_rows), len(even_rows), len(self._column_marks)), np.int64)
        for odd, rows in enumerate(left_over(self._slab.n, ODD, odd_rows.sets)):
            self._black.fill(blacks, rows)
            if odd in checked:
                self._black.check_a_cell(blacks, rows)
            if _multiply(whites, odd, blacks, self._bounds, sums[odd]) >= min(np.iinfo(blacks.dtype).max, LARGEST_CELL):
                raise OverflowError(f"a table cell of n={self._slab.n} is too large for {blacks.dtype}")
        total = 0
        for even_mark, odd_mark, part in product(set(even_rows.marks), set(odd_rows.marks), range(sums.shape[2])):
            alike = sums[np.equal(odd_rows.marks, odd_mark), :, part][:, np.equal(even_rows.marks, even_mark)]
            low, high = int((alike & 0xFFFFFFFF).sum()), int((alike >> 32).sum())  # apart, so that neither wraps
            total += self._slab.weights[even_mark, odd_mark, self._column_marks[part]] * (low + (high << 32))
        return total

    def count(self) -> int:
        return sum(self._count_piece(*piece) for piece in self._pieces())

    def time_part(self, rng: random.Random) -> float:
        """The seconds that `count` would take, from one random table of each color in one random piece."""
        pieces = list(self._pieces())
        areas = [len(even_rows) * len(odd_rows) for even_rows, odd_rows in pieces]
        ((even_rows, odd_rows),) = rng.choices(pieces, areas)
        _, seconds = timed(self._take_piece, even_rows, odd_rows, MOST_ROUNDS_TIMED)
        whites, blacks = self._tables(even_rows, odd_rows)
        even, odd = rng.randrange(len(even_rows)), rng.randrange(len(odd_rows))
        seconds += len(even_rows) * self._white.time_part(whites[even], even_rows.sets[even], rng)
        seconds += len(odd_rows) * self._black.time_part(blacks, left_over(self._slab.n, ODD, odd_rows.sets)[odd], rng)
        sums = np.empty((len(even_rows), len(self._column_marks)), np.int64)
        seconds += len(odd_rows) * timed(_multiply, whites, odd, blacks, self._bounds, sums)[1]
        return seconds * sum(areas) / (len(even_rows) * len(odd_rows))
