"""Recounts the slabs of `shared-lists` as blocks, by the scalar twin."""

import random

from nqueens_core.counting.backend import ScalarBackend
from nqueens_core.counting.color_split import blocks_by_twin, twin
from nqueens_core.counting.color_split.shared_lists.slab import Slab
from nqueens_core.counting.plan import Counts


def _counts(slabs: list[Slab]) -> Counts:
    return (sum(sum(twin.count(block)) for slab in slabs for block in slab.blocks()),)


def _time_part(slabs: list[Slab], rng: random.Random) -> float:
    return sum(blocks_by_twin.time_part(block, rng) for block in rng.choice(slabs).blocks()) * len(slabs)


BACKEND = ScalarBackend(twin.prepare, _counts, _time_part)
count = BACKEND.count
