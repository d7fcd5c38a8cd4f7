"""Lists the placements of queens on a quarter: rows of one parity crossed with columns of one parity.

Lines are numbered within their parity, so a set of them fits 16 bits. A placement is known to the
other quarter of its color only by its diagonals, which fit the low 63 bits of one word: first that
color's rising diagonals, then its falling ones.
"""

from typing import NamedTuple

import numpy as np

from nqueens_core.compiled.compiler import Array, helper, kernel
from nqueens_core.compiled.lanes import lowest_bit

COLUMN_BITS = 4
GROUP_SHIFT = 48  # above the columns of 12 queens, the most that a quarter can hold in a solution


class Placements(NamedTuple):
    """Group g holds the placements on the g-th column set, at starts[g]:starts[g + 1]."""

    starts: Array
    diagonals: Array
    columns: Array  # COLUMN_BITS for each row, the first row lowest


class ColumnSets(NamedTuple):
    """The column sets wanted, as two tables indexed by the columns used so far."""

    size: int
    next_columns: Array  # those that still lead to a wanted set
    group: Array


@kernel
def column_tables(sets: Array, lines: int) -> tuple[Array, Array]:
    next_columns, group = np.zeros(1 << lines, np.int32), np.zeros(1 << lines, np.int32)
    for index in range(len(sets)):
        next_columns[sets[index]], group[sets[index]] = sets[index], index
    for column in range(lines):
        for used in range(1 << lines):
            next_columns[used] |= next_columns[used | 1 << column]
    for used in range(1 << lines):
        next_columns[used] &= ~used
    return next_columns, group


def column_sets(sets: list[int], lines: int) -> ColumnSets:
    return ColumnSets(len(sets), *column_tables(np.array(sets, np.int64), lines))


def row_shifts(n: int, row_set: int, row_parity: int, column_parity: int) -> Array:
    """For each row, the rising and the falling diagonal of its first square. Column j adds j to both."""
    rows = [2 * i + row_parity for i in range(row_set.bit_length()) if row_set >> i & 1]
    rising = n - (row_parity != column_parity)
    shifts = [((row + column_parity) // 2, rising + (column_parity - row + n - 1) // 2) for row in rows]
    return np.array(shifts, np.int64).reshape(-1, 2)


@helper
def _search(shifts: Array, wanted: ColumnSets, first_row: int, stack: Array, found: Array) -> int:
    """Depth-first search. Returns how many placements exist, and writes those that `found` has room for."""
    last, count = len(shifts) - 1, 0
    depth = diagonals = used = columns = 0
    free = wanted.next_columns[0] & first_row
    while True:
        if free == 0:
            if depth == 0:
                return count
            depth -= 1
            free, diagonals, used, columns = stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3]
            continue
        queen = free & -free
        free ^= queen
        new_diagonals = diagonals | queen << shifts[depth, 0] | queen << shifts[depth, 1]
        new_columns = columns | lowest_bit(queen) << COLUMN_BITS * depth
        if depth == last:
            if count < len(found):
                found[count, 0] = new_diagonals
                found[count, 1] = new_columns | np.int64(wanted.group[used | queen]) << GROUP_SHIFT
            count += 1
            continue
        attacked = new_diagonals >> shifts[depth + 1, 0] | new_diagonals >> shifts[depth + 1, 1]
        below = wanted.next_columns[used | queen] & ~attacked
        if below:
            stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3] = free, diagonals, used, columns
            depth, free, diagonals, used, columns = depth + 1, below, new_diagonals, used | queen, new_columns


@kernel
def list_placements(shifts: Array, wanted: ColumnSets, first_row: int, room: int) -> Placements:
    """Every placement on these rows and a wanted column set, with the first queen in `first_row`.

    `room` is a guess at their number; a guess too low costs a second search.
    """
    stack = np.empty((len(shifts), 4), np.int64)
    while True:
        found = np.empty((room + 1, 2), np.int64)
        found[0, 0] = found[0, 1] = 0  # the one placement of no queens
        count = _search(shifts, wanted, first_row, stack, found) if len(shifts) else 1
        if count <= room:
            break
        room = count
    starts = np.zeros(wanted.size + 2, np.int64)
    for i in range(count):
        starts[(found[i, 1] >> GROUP_SHIFT) + 2] += 1
    for group in range(wanted.size):
        starts[group + 2] += starts[group + 1]
    diagonals, columns = np.empty(count, np.int64), np.empty(count, np.int64)
    for i in range(count):
        cursor = (found[i, 1] >> GROUP_SHIFT) + 1
        diagonals[starts[cursor]], columns[starts[cursor]] = found[i, 0], found[i, 1]
        starts[cursor] += 1
    return Placements(starts[:-1], diagonals, columns)
