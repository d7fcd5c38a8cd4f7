"""The plans of the method `color-split`. A unit is one block of the sum."""

import math
from collections.abc import Sequence
from functools import cached_property

from nqueens_core.counting.color_split.block import Block
from nqueens_core.counting.color_split.join import tiles
from nqueens_core.counting.plan import Plan, Stratum


class ColorSplit(Plan):
    name = "color-split.1"

    def _families(self) -> list[tiles.TileFamily]:
        return tiles.families(self.n)

    @cached_property
    def _leading_tiles(self) -> list[tuple[tiles.TileFamily, int]]:
        return [(family, even) for family in self._families() for even in family.leading_tiles()]

    @cached_property
    def strata(self) -> Sequence[Stratum]:
        return [_stratum(family, even) for family, even in self._leading_tiles]

    def describe(self, unit: int) -> Block:
        stratum, index = self.locate(unit)
        family, even = self._leading_tiles[stratum]
        return family.block(even, index)

    def size(self, unit: int) -> int:
        block, (family, _) = self.describe(unit), self._leading_tiles[self.locate(unit)[0]]
        return block.searches * len(block.probe_columns) * sum(family.placements)


class ColorSplitByFirstRow(ColorSplit):
    """Counts by the first-row queen's distance from the side, as `FirstRow` does. For n of 1 or more."""

    name = "color-split-by-first-row.1"

    def _families(self) -> list[tiles.TileFamily]:
        return tiles.by_first_row_families(self.n)


def _stratum(family: tiles.TileFamily, even: int) -> Stratum:
    kinds = family.odd_rows, family.packed_columns, family.probe_columns
    sets = (count * len(kind[len(kind) // 2]) for count, kind in zip(family.tiles_under(even), kinds, strict=True))
    terms, blocks = len(family.even_rows[even]) * math.prod(sets), family.blocks_under(even)
    # Fitted to timings of n = 20 to 28. It only weights progress and samples.
    nanoseconds = 1.2 * len(family.first_queen_in) + sum(family.placements) * 0.05 * 1.22 ** (family.n - 20)
    return Stratum(blocks, terms * nanoseconds * 1e-9 / blocks + 1e-3)
