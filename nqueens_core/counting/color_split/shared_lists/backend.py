"""The back end that counts slabs by shared lists."""

import random

from nqueens_core.compiled.lanes import Width, width_of
from nqueens_core.counting.color_split.shared_lists.plans import SharedLists
from nqueens_core.counting.color_split.shared_lists.search import SlabSearch
from nqueens_core.counting.color_split.shared_lists.slab import Slab
from nqueens_core.counting.color_split.vector_kernels import NARROW_CELLS, VectorKernels
from nqueens_core.counting.plan import SLIDE_MODULUS, Counted, timed


def _search(slab: Slab, width: Width, cell_type: str) -> Counted:
    return SlabSearch(slab, width, cell_type).count()


def _whole_board(n: int) -> list[Slab]:
    plan = SharedLists(n)
    return [slab for unit in range(plan.units) for slab in plan.describe(unit)]


def _racecourse() -> list[Slab]:
    plan = SharedLists(26)  # whose lists are of middling length
    return [plan.describe(plan.units // 2)[-1].cut_down(30, 1500)]


_KERNELS = VectorKernels("shared-lists", _search, _whole_board, _racecourse)
prepare, register_bits = _KERNELS.prepare, _KERNELS.register_bits


def count(slabs: list[Slab]) -> Counted:
    found = [_KERNELS.count(slab, register_bits()) for slab in slabs]
    slide = sum(counted.slide or 0 for counted in found) % SLIDE_MODULUS
    return Counted((sum(counted.counts[0] for counted in found),), slide)


def time_part(slabs: list[Slab], rng: random.Random) -> float:
    (slab,) = rng.choices(slabs, [slab.terms for slab in slabs])
    search, setting_up = timed(SlabSearch, slab, width_of(register_bits()), NARROW_CELLS)
    return (setting_up + search.time_part(rng)) * sum(slab.terms for slab in slabs) / slab.terms
