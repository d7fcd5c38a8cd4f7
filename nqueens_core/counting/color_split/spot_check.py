"""Compares a few cells of each unit with the scalar twin, to catch a vector search that is wrong on this CPU."""

import random

import numpy as np

from nqueens_core.compiled.compiler import Array
from nqueens_core.errors import Miscount

SMALL_TILE = 40  # row sets. With two checks a color on these, the checks would take over 2% of n=16.

_rng = random.Random()


def some_of(size: int) -> list[int]:
    """Which of a color's tables to check, in a block or in a piece of a slab."""
    return _rng.sample(range(size), 1 if size < SMALL_TILE else 2)


def any_place(*sizes: int) -> tuple[int, ...]:
    return tuple(map(_rng.randrange, sizes))


def require_cell(table: Array, place: tuple[int, ...], expected: int) -> None:
    """A full cell is not compared, since its table is counted again in larger ones."""
    if table[place] != expected and table[place] != np.iinfo(table.dtype).max:
        raise Miscount(f"a table cell holds {table[place]}, but the scalar search counts {expected}")
