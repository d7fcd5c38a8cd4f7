"""Counts the slabs of `shared-lists` as blocks, by the scalar twin."""

from nqueens_core.counting.color_split import twin
from nqueens_core.counting.color_split.shared_lists.slab import Slab
from nqueens_core.counting.plan import Counts

prepare = twin.prepare


def count(slabs: list[Slab]) -> Counts:
    return (sum(sum(twin.count(block)) for slab in slabs for block in slab.blocks()),)
