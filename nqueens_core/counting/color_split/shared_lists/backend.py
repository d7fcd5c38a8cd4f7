"""Counts slabs by shared lists, at the vector width that suits this CPU."""

import random
from functools import cache

from nqueens_core import published
from nqueens_core.compiled.lanes import width_of
from nqueens_core.compiled.startup import fastest_register_bits, make_ready, native_register_bits
from nqueens_core.counting.color_split import twin
from nqueens_core.counting.color_split.shared_lists.plans import SharedLists
from nqueens_core.counting.color_split.shared_lists.search import SlabSearch
from nqueens_core.counting.color_split.shared_lists.slab import Slab
from nqueens_core.counting.plan import Counts, timed


def prepare() -> None:
    _prepare(register_bits(), "uint16")


def count(slabs: list[Slab]) -> Counts:
    return (sum(map(_count_slab, slabs)),)


def _count_slab(slab: Slab) -> int:
    """Table cells take 16 bits, which halves the memory. A few slabs of the largest boards need 32."""
    try:
        return _count(slab, register_bits(), "uint16")
    except OverflowError:
        _prepare(register_bits(), "uint32")
        return _count(slab, register_bits(), "uint32")


def _count(slab: Slab, bits: int, cell_type: str) -> int:
    return SlabSearch(slab, width_of(bits), cell_type).count()


def time_part(slabs: list[Slab], rng: random.Random) -> float:
    (slab,) = rng.choices(slabs, [slab.terms for slab in slabs])
    search, setting_up = timed(SlabSearch, slab, width_of(register_bits()), "uint16")
    return (setting_up + search.time_part(rng)) * sum(slab.terms for slab in slabs) / slab.terms


@cache
def _prepare(bits: int, cell_type: str) -> None:
    def counts_twelve_queens() -> bool:
        plan = SharedLists(12)
        slabs = (slab for unit in range(plan.units) for slab in plan.describe(unit))
        return sum(_count(slab, bits, cell_type) for slab in slabs) == published.QUEENS.values[plan.n]

    twin.prepare()  # for the spot checks
    make_ready(f"shared-lists ({bits}-bit, {cell_type})", counts_twelve_queens)


@cache
def register_bits() -> int:
    """The vector width in use."""

    def trial(bits: int) -> None:
        _prepare(bits, "uint16")
        plan = SharedLists(26)  # whose lists are of middling length
        _count(plan.describe(plan.units // 2)[-1].cut_down(30, 1500), bits, "uint16")

    return fastest_register_bits("shared-lists", native_register_bits(), trial)
