"""The back end that counts a block by the join."""

import random

from nqueens_core.compiled.lanes import Width, width_of
from nqueens_core.counting.color_split.block import Block
from nqueens_core.counting.color_split.join import search
from nqueens_core.counting.color_split.join.plans import ColorSplit
from nqueens_core.counting.color_split.vector_kernels import VectorKernels
from nqueens_core.counting.plan import Counted


def _search(block: Block, width: Width, cell_type: str) -> Counted:
    if not block.probe_columns:  # every term here is counted with its image in another block
        return Counted((0,) * len(block.first_queen_in))
    return Counted(tuple(search.count_block(block, width, cell_type)))


def _whole_board(n: int) -> list[Block]:
    plan = ColorSplit(n)
    return [plan.describe(unit) for unit in range(plan.units)]


def _racecourse() -> list[Block]:
    plan = ColorSplit(20)
    return [plan.describe(plan.units // 4), plan.describe(plan.units // 2)]  # one of each sweep


_KERNELS = VectorKernels("color-split", _search, _whole_board, _racecourse, search.compile_sweeps)
prepare, register_bits = _KERNELS.prepare, _KERNELS.register_bits


def count(block: Block) -> Counted:
    return _KERNELS.count(block, register_bits())


def time_part(block: Block, rng: random.Random) -> float:
    return search.time_part(block, width_of(register_bits()), rng) if block.probe_columns else 0.0
