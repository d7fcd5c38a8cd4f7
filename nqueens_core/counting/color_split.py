"""The color split. Queens on squares of different colors never share a diagonal, so

    Q(n) = sum over row sets R and column sets C of White[R, C] x Black[rows not in R, columns not in C]

where each factor counts the placements on one color that use exactly those lines. The search then
visits placements of about n/2 queens, not n. A unit is one block of the sum.
"""

import math
from collections.abc import Sequence
from functools import cache, cached_property

from nqueens_core import published
from nqueens_core.counting import tiles
from nqueens_core.counting.block import Block
from nqueens_core.counting.plan import Counts, Plan, Stratum


class ColorSplit(Plan):
    name = "color-split.1"

    def _families(self) -> list[tiles.Family]:
        return tiles.families(self.n)

    @cached_property
    def _leading_tiles(self) -> list[tuple[tiles.Family, int]]:
        return [(family, even) for family in self._families() for even in family.leading_tiles()]

    @cached_property
    def strata(self) -> Sequence[Stratum]:
        return [_stratum(family, even) for family, even in self._leading_tiles]

    def block(self, unit: int) -> Block:
        stratum, index = self.locate(unit)
        family, even = self._leading_tiles[stratum]
        return family.block(even, index)

    def size(self, unit: int) -> int:
        block, (family, _) = self.block(unit), self._leading_tiles[self.locate(unit)[0]]
        return block.searches * len(block.probe_columns) * sum(family.placements)

    def prepare(self) -> None:
        _prepare(register_bits(), "uint16")

    def count(self, unit: int) -> Counts:
        return count_block(self.block(unit))

    def recount(self, unit: int) -> Counts:
        from nqueens_core.counting.kernels import scalar_search

        return tuple(scalar_search.count_block(self.block(unit)))


class ColorSplitByFirstRow(ColorSplit):
    """Counts by the first-row queen's distance from the side, as `FirstRow` does. For n of 1 or more."""

    name = "color-split-by-first-row.1"

    def _families(self) -> list[tiles.Family]:
        return tiles.marked_families(self.n)


def _stratum(family: tiles.Family, even: int) -> Stratum:
    kinds = family.odd_rows, family.packed_columns, family.probe_columns
    sets = (count * len(kind[len(kind) // 2]) for count, kind in zip(family.tiles_under(even), kinds, strict=True))
    terms, blocks = len(family.even_rows[even]) * math.prod(sets), family.blocks_under(even)
    # Fitted to timings of n = 20 to 28. It only weights progress and samples.
    nanoseconds = 1.2 * len(family.first_queen_in) + sum(family.placements) * 0.05 * 1.22 ** (family.n - 20)
    return Stratum(blocks, terms * nanoseconds * 1e-9 / blocks + 1e-3)


def count_block(block: Block) -> Counts:
    """Table cells take 16 bits, which keeps more of them in cache. A few blocks of the largest boards need 32."""
    try:
        return _count_block(block, register_bits(), "uint16")
    except OverflowError:
        _prepare(register_bits(), "uint32")
        return _count_block(block, register_bits(), "uint32")


def _count_block(block: Block, bits: int, cell_type: str) -> Counts:
    from nqueens_core.counting.kernels import lanes, vector_search

    if not block.probe_columns:  # every term here is counted with its image in another block
        return (0,) * len(block.first_queen_in)
    return tuple(vector_search.count_block(block, lanes.width_of(bits), cell_type))


@cache
def _prepare(bits: int, cell_type: str) -> None:
    from nqueens_core.counting.kernels.startup import make_ready

    def counts_twelve_queens() -> bool:  # the smallest even board that takes both sweeps
        plan = ColorSplit(12)
        counts = (_count_block(plan.block(unit), bits, cell_type) for unit in range(plan.units))
        return sum(map(sum, counts)) == published.QUEENS.values[plan.n]

    make_ready(f"color-split ({bits}-bit, {cell_type})", counts_twelve_queens)


@cache
def register_bits() -> int:
    """The vector width in use."""
    from nqueens_core.counting.kernels.startup import fastest_register_bits, native_register_bits

    def trial(bits: int) -> None:
        _prepare(bits, "uint16")
        plan = ColorSplit(20)
        for unit in (plan.units // 4, plan.units // 2):  # one of each sweep
            _count_block(plan.block(unit), bits, "uint16")

    return fastest_register_bits(native_register_bits(), trial)
