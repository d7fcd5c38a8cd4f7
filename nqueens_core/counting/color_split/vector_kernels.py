"""What the two vector searches share: the self-test, the choice of a width, the retry with wider cells, scratch memory,
and the spot check, which compares a few cells of each unit with the twin to catch a search that is wrong on this CPU.
"""

import math
import random
import threading
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

import numpy as np

from nqueens_core import published
from nqueens_core.compiled.compiler import IS_INTERPRETED, Array, make_ready
from nqueens_core.compiled.lanes import LANES, Width, width_of
from nqueens_core.compiled.settings import SECONDS_THAT_REPAY_A_RACE, needs_the_compiler
from nqueens_core.compiled.widths import WidthChoice
from nqueens_core.counting.color_split import twin
from nqueens_core.counting.plan import Counted, timed
from nqueens_core.errors import Miscount

Part = TypeVar("Part")  # a block or a slab

# Table cells take 16 bits, which keeps more of them in cache. A few parts of the largest boards need 32.
NARROW_CELLS, WIDE_CELLS = "uint16", "uint32"
TEST_N = 12  # the smallest even board that takes both of the join's sweeps
SMALL_TILE = 40  # row sets. With two checks a color on these, the checks would take over 2% of n=16.
ALIGNMENT = LANES  # bytes, so that no vector straddles more lines of the cache than it must

_rng = random.Random()
_kept = threading.local()


class VectorKernels(Generic[Part]):
    """One search's kernels, which are compiled apart for each vector width and each type of table cell."""

    def __init__(
        self,
        name: str,
        search: Callable[[Part, Width, str], Counted],
        whole_board: Callable[[int], Iterable[Part]],
        parts_to_race: Callable[[], Iterable[Part]],
        compile_ahead: Callable[[Width, str], None] = lambda *_: None,
    ) -> None:
        """`search` raises OverflowError if a cell is too small. `whole_board` gives the parts of the self-test.
        `make_ready` explains `compile_ahead`.
        """
        self._name, self._search, self._whole_board = name, search, whole_board
        self._parts_to_race, self._compile_ahead = parts_to_race, compile_ahead
        self._choice = WidthChoice(name)
        self._tested: set[tuple[int, str]] = set()

    def register_bits(self) -> int:
        return self._choice.bits

    def prepare(self, work: float = 0) -> None:
        if IS_INTERPRETED:
            raise needs_the_compiler(self._name)
        if work >= SECONDS_THAT_REPAY_A_RACE:
            self._choice.race(self._lap)
        self._make_ready(self.register_bits(), NARROW_CELLS)

    def count(self, part: Part, bits: int) -> Counted:
        try:
            return self._count(part, bits, NARROW_CELLS)
        except OverflowError:
            return self._count(part, bits, WIDE_CELLS)

    def _count(self, part: Part, bits: int, cell_type: str) -> Counted:
        self._make_ready(bits, cell_type)
        return self._search(part, width_of(bits), cell_type)

    def _lap(self, bits: int) -> float:
        self._make_ready(bits, NARROW_CELLS)
        return sum(timed(self.count, part, bits)[1] for part in self._parts_to_race())

    def _make_ready(self, bits: int, cell_type: str) -> None:
        if (bits, cell_type) in self._tested:
            return
        width = width_of(bits)

        def counts_a_small_board() -> bool:
            twin.prepare()  # for the spot checks
            found = (self._search(part, width, cell_type) for part in self._whole_board(TEST_N))
            return sum(sum(counted.counts) for counted in found) == published.QUEENS.values[TEST_N]

        name = f"{self._name} ({bits}-bit, {cell_type})"
        make_ready(name, counts_a_small_board, lambda: self._compile_ahead(width, cell_type))
        self._tested.add((bits, cell_type))


def tables_to_check(tables: int) -> list[int]:
    """Of one color, in a block or a subslab."""
    return _rng.sample(range(tables), 1 if tables < SMALL_TILE else 2)


def random_place(*sizes: int) -> tuple[int, ...]:
    return tuple(map(_rng.randrange, sizes))


def require_cell(table: Array, place: tuple[int, ...], expected: int) -> None:
    """A full cell is not compared, since its table is counted again in larger ones."""
    if table[place] != expected and table[place] != np.iinfo(table.dtype).max:
        raise Miscount(f"a table cell holds {table[place]}, but the scalar search counts {expected}")


def reused(name: str, shape: tuple[int, ...], dtype: Any) -> Array:
    """An array with anything in it, which is the caller's until this thread next asks for the same name.

    The memory is kept from one unit to the next, since fresh pages cost more than filling them.
    """
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory: Array | None = getattr(_kept, name, None)
    if memory is None or len(memory) < size:
        memory = np.empty(size + ALIGNMENT, np.uint8)
        memory = memory[-memory.ctypes.data % ALIGNMENT :]
        setattr(_kept, name, memory)
    return np.ndarray(shape, dtype, memory)
