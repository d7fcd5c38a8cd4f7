"""Which sets of columns a pass visits, for the column sets that it is asked for, and where their boards go.

It visits each set that is part of a wanted one, up to those that lack two columns. A set's *level* is its size.
"""

from typing import NamedTuple

import numpy as np

from nqueens_core.compiled.compiler import Array

COLUMN_BITS = 4
COLUMN_MASK = (1 << COLUMN_BITS) - 1


class Routes(NamedTuple):
    """A *step* visits one set. The steps are in rising order of ranked sets, but here bit i stands for column i."""

    taken: Array  # [step]: its columns
    open: Array  # [step]: the other columns of the wanted sets that it is part of
    pairs: Array  # two columns, and above them the cell of the wanted set that a step of the last level makes with them
    first_pair: Array  # [step], and one past the last pair


def bits_by_set(sets: Array, lines: int) -> Array:
    """[set, i]: the position of its i-th bit. The sets are all of one size."""
    return np.nonzero(sets[:, None] >> np.arange(lines) & 1)[1].reshape(len(sets), -1)


def without_two(sets: Array, lines: int) -> tuple[Array, Array, Array]:
    """[set, pair of its bits]: the set without them, and the positions of the two."""
    bits = bits_by_set(sets, lines)
    first, second = (bits[:, i] for i in np.triu_indices(bits.shape[1], 1))
    return sets[:, None] ^ 1 << first ^ 1 << second, first, second


def _unions_above(wanted: list[int], lines: int) -> Array:
    """[any set]: the union of the wanted sets that it is part of."""
    unions = np.zeros(1 << lines, np.int64)
    unions[wanted] = wanted
    for bit in range(lines):
        without, with_it = unions.reshape(-1, 2, 1 << bit).swapaxes(0, 1)
        without |= with_it
    return unions


def routes_to(wanted: list[int], columns: Array) -> Routes:
    """For ranked sets of three or more, whose bits stand for `columns`. A set's cell is its place in `wanted`."""
    size, lines = wanted[0].bit_count(), len(columns)
    lacking_two, first, second = map(np.ravel, without_two(np.array(wanted, np.int64), lines))
    cells = np.repeat(np.arange(len(wanted)), size * (size - 1) // 2)
    left, right = np.minimum(columns[first], columns[second]), np.maximum(columns[first], columns[second])
    order = np.argsort(lacking_two.astype(np.uint16), kind="stable")
    pairs = ((cells << COLUMN_BITS | right) << COLUMN_BITS | left)[order].astype(np.uint32)

    unions = _unions_above(wanted, lines)
    sets = np.flatnonzero(unions)
    sets = sets[np.bitwise_count(sets) <= size - 2]
    taken, within = ((own[:, None] >> np.arange(lines) & 1) @ (1 << columns) for own in (sets, unions[sets]))
    return Routes(taken, within ^ taken, pairs, np.searchsorted(lacking_two[order], np.append(sets, 1 << lines)))
