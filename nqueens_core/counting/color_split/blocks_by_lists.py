"""Recounts the blocks of `color-split` by shared lists."""

import random
from itertools import product

from nqueens_core.counting.color_split.block import Block
from nqueens_core.counting.color_split.shared_lists import backend
from nqueens_core.counting.color_split.shared_lists.slab import EVEN, ODD, Sets, Slab, ranked
from nqueens_core.counting.plan import Counted

prepare, register_bits = backend.prepare, backend.register_bits


def _slabs(block: Block) -> list[Slab]:
    """Each set of even columns makes a slab, in which a set's mark is its weight."""

    def sets(line_sets: list[int], weights: list[int], parity: int) -> Sets:
        marked = sorted(zip((ranked(block.n, parity, line_set) for line_set in line_sets), weights, strict=True))
        return Sets([ranked_set for ranked_set, _ in marked], [weight for _, weight in marked])

    if not block.probe_columns:
        return []
    even_rows = sets(block.even_rows, block.even_row_weights, EVEN)
    odd_rows = sets(block.odd_rows, [1] * len(block.odd_rows), ODD)
    odd_columns = sets(block.probe_columns, block.probe_weights, ODD)
    slabs = []
    for columns, weight in zip(block.packed_columns, block.packed_weights, strict=True):
        marks = product(set(even_rows.marks), set(odd_columns.marks))
        weights = {(rows, 1, probes): rows * weight * probes for rows, probes in marks}
        slabs.append(Slab(block.n, even_rows, odd_rows, ranked(block.n, EVEN, columns), odd_columns, weights))
    return slabs


def count(block: Block) -> Counted:
    """The slide check holds only for the slabs of `shared-lists`, so these give no part of it."""
    return Counted(backend.count(_slabs(block)).counts)


def time_part(block: Block, rng: random.Random) -> float:
    return backend.time_part(slabs, rng) if (slabs := _slabs(block)) else 0.0
