"""Which lists a search needs for the column sets that it is asked for, and how boards pass from list to list.

*Level* j has a list for each set of j columns that is part of a wanted set. The last level lacks two columns.
"""

from typing import NamedTuple

import numpy as np

from nqueens_core.compiled.compiler import Array

COLUMN_BITS = 4
COLUMN_MASK = (1 << COLUMN_BITS) - 1


class Routes(NamedTuple):
    """Lists are numbered through all the levels. Where an item holds several numbers, the columns are lowest."""

    levels: Array  # the first list of each level, and one past the last list
    sources: Array  # [list, i]: a column, and the list one level up that lacks only that column
    pairs: Array  # two columns, and the cell of the wanted set that a last list makes with them
    first_pair: Array  # [last list]: where its pairs start
    open_columns: Array  # [last list]: a bit for each column in its pairs


def bits_by_set(sets: Array, lines: int) -> Array:
    """[set, i]: the position of its i-th bit. The sets are all of one size."""
    return np.nonzero(sets[:, None] >> np.arange(lines) & 1)[1].reshape(len(sets), -1)


def without_two(sets: Array, lines: int) -> tuple[Array, Array, Array]:
    """[set, pair of its bits]: the set without them, and the positions of the two."""
    bits = bits_by_set(sets, lines)
    first, second = (bits[:, i] for i in np.triu_indices(bits.shape[1], 1))
    return sets[:, None] ^ 1 << first ^ 1 << second, first, second


def routes_to(wanted: list[int], columns: Array) -> Routes:
    """For ranked sets of three or more, whose bits stand for `columns`. A set's cell is its place in `wanted`."""
    size = wanted[0].bit_count()
    lacking_two, first, second = map(np.ravel, without_two(np.array(wanted, np.int64), len(columns)))
    cells = np.repeat(np.arange(len(wanted)), size * (size - 1) // 2)
    order = np.argsort(lacking_two.astype(np.uint16), kind="stable")
    left = np.minimum(columns[first], columns[second])[order]
    right = np.maximum(columns[first], columns[second])[order]
    first_pair = np.flatnonzero(np.diff(lacking_two[order], prepend=-1, append=-1))

    by_level = [lacking_two[order][first_pair[:-1]]]
    while by_level[0][0]:
        by_level.insert(0, np.unique(by_level[0][:, None] ^ 1 << bits_by_set(by_level[0], len(columns))))
    levels = np.cumsum([0, *map(len, by_level)])
    number = np.zeros(1 << len(columns), np.int64)
    number[np.concatenate(by_level)] = np.arange(levels[-1])
    sources = np.zeros((levels[-1], size - 2), np.uint32)
    for level, lists in enumerate(by_level[1:], 1):
        members = bits_by_set(lists, len(columns))
        parents = number[lists[:, None] ^ 1 << members]
        sources[levels[level] : levels[level + 1], :level] = parents << COLUMN_BITS | columns[members]

    pairs = (cells[order] << COLUMN_BITS | right) << COLUMN_BITS | left
    open_columns = np.bitwise_or.reduceat(1 << left | 1 << right, first_pair[:-1])
    return Routes(levels, sources, pairs.astype(np.uint32), first_pair, open_columns)
