"""Recounts the blocks of `color-split` by the scalar twin."""

import random

from nqueens_core.counting.backend import ScalarBackend
from nqueens_core.counting.color_split import twin
from nqueens_core.counting.color_split.block import Block
from nqueens_core.counting.plan import Counts, timed


def _counts(block: Block) -> Counts:
    return tuple(twin.count(block))


def time_part(block: Block, rng: random.Random) -> float:
    part = block.cut_down(3 if block.n > 24 else 6)
    return timed(twin.count, part)[1] * block.searches / part.searches


BACKEND = ScalarBackend(twin.prepare, _counts, time_part)
