"""Counts a block by the join, at the vector width that suits this CPU."""

import random
from functools import cache

from nqueens_core import published
from nqueens_core.compiled.lanes import width_of
from nqueens_core.compiled.startup import fastest_register_bits, make_ready, native_register_bits
from nqueens_core.counting.color_split import twin
from nqueens_core.counting.color_split.block import Block
from nqueens_core.counting.color_split.join import search
from nqueens_core.counting.color_split.join.plans import ColorSplit
from nqueens_core.counting.plan import Counts


def prepare() -> None:
    _prepare(register_bits(), "uint16")


def count(block: Block) -> Counts:
    """Table cells take 16 bits, which keeps more of them in cache. A few blocks of the largest boards need 32."""
    try:
        return _count(block, register_bits(), "uint16")
    except OverflowError:
        _prepare(register_bits(), "uint32")
        return _count(block, register_bits(), "uint32")


def time_part(block: Block, rng: random.Random) -> float:
    return search.time_part(block, width_of(register_bits()), rng) if block.probe_columns else 0.0


def _count(block: Block, bits: int, cell_type: str) -> Counts:
    if not block.probe_columns:  # every term here is counted with its image in another block
        return (0,) * len(block.first_queen_in)
    return tuple(search.count_block(block, width_of(bits), cell_type))


@cache
def _prepare(bits: int, cell_type: str) -> None:
    def counts_twelve_queens() -> bool:  # the smallest even board that takes both sweeps
        plan = ColorSplit(12)
        counts = (_count(plan.describe(unit), bits, cell_type) for unit in range(plan.units))
        return sum(map(sum, counts)) == published.QUEENS.values[plan.n]

    twin.prepare()  # for the spot checks
    make_ready(f"color-split ({bits}-bit, {cell_type})", counts_twelve_queens)


@cache
def register_bits() -> int:
    """The vector width in use."""

    def trial(bits: int) -> None:
        _prepare(bits, "uint16")
        plan = ColorSplit(20)
        for unit in (plan.units // 4, plan.units // 2):  # one of each sweep
            _count(plan.describe(unit), bits, "uint16")

    return fastest_register_bits("color-split", native_register_bits(), trial)
