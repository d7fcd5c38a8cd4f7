"""Recounts the slabs of `shared-lists` by the join."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from nqueens_core.counting.color_split.block import Block
from nqueens_core.counting.color_split.join import backend, tiles
from nqueens_core.counting.color_split.shared_lists.slab import Slab
from nqueens_core.counting.plan import Counted

MOST_ROW_SETS = 500  # which keeps the join's table under 150 MB

prepare, register_bits = backend.prepare, backend.register_bits


def _small_enough(block: Block) -> Iterator[Block]:
    """The block of a slab has one weight for all its terms, which is that of its packed columns."""
    lines, white = block.lines(0), block.even_rows[0].bit_count()
    placements = tiles.typical_placements(lines, max(white, lines - white))
    rows = max(1, min(MOST_ROW_SETS, tiles.MOST_PACKED // placements))
    columns = max(1, min(tiles.MOST_PROBE_SETS, tiles.MOST_PROBES // placements))
    kinds = tiles.cut(block.even_rows, rows), tiles.cut(block.odd_rows, rows), tiles.cut(block.probe_columns, columns)
    for even, odd, probes in product(*kinds):
        weights = {"even_row_weights": [1] * len(even), "probe_weights": [1] * len(probes)}
        yield replace(block, even_rows=even, odd_rows=odd, probe_columns=probes, **weights)  # type: ignore[arg-type]


def _blocks(slabs: list[Slab]) -> Iterator[Block]:
    return (part for slab in slabs for block in slab.blocks() for part in _small_enough(block))


def count(slabs: list[Slab]) -> Counted:
    return Counted((sum(sum(backend.count(block).counts) for block in _blocks(slabs)),))


def time_part(slabs: list[Slab], rng: random.Random) -> float:
    blocks = list(_blocks([rng.choice(slabs)]))
    return backend.time_part(rng.choice(blocks), rng) * len(blocks) * len(slabs) if blocks else 0.0
