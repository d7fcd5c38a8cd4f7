"""Lists the placements of queens on a quarter: rows of one parity crossed with columns of one parity.

Lines are numbered within their parity, so a set of them fits 16 bits. A placement is known to the
other quarter of its color only by its diagonals, which fit the low 63 bits of one word: first that
color's rising diagonals, then its falling ones.
"""

from typing import NamedTuple

import numpy as np

from nqueens_core.compiled.compiler import Array, helper, kernel, unsigned
from nqueens_core.compiled.lanes import lowest_bit
from nqueens_core.counting.color_split.block import Block

COLUMN_BITS = 4
GROUP_SHIFT = 48  # above the columns of 12 queens, the most that a quarter can hold in a solution
RISING, FALLING, ALLOWED = range(3)  # what `describe_rows` says of a row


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


def describe_rows(block: Block, row_sets: list[int], row_parity: int, column_parity: int) -> Array:
    """[row set, row]: the rising and the falling diagonal of the row's first square, and its allowed columns.

    Column j adds j to both diagonals. The sets must be of one size.
    """
    n, lines = block.n, block.lines(row_parity)
    first_falling = n - (row_parity != column_parity)
    every_row = np.empty((lines, 3), np.int64)
    for line, row in enumerate(range(row_parity, n, 2)):
        rising, falling = (row + column_parity) // 2, first_falling + (column_parity - row + n - 1) // 2
        every_row[line] = rising, falling, block.allowed_columns(row, column_parity)
    _, members = np.nonzero(np.array(row_sets)[:, np.newaxis] >> np.arange(lines) & 1)
    return every_row[members.reshape(len(row_sets), row_sets[0].bit_count())]


@helper
def _search(rows: Array, wanted: ColumnSets, first_row: int, stack: Array, found: Array) -> int:
    """Depth-first search. Returns how many placements exist, and writes those that `found` has room for."""
    last, count = len(rows) - 1, 0
    depth = diagonals = used = columns = 0
    free = wanted.next_columns[0] & rows[0, ALLOWED] & first_row
    while True:
        if free == 0:
            if depth == 0:
                return count
            depth -= 1
            free, diagonals, used, columns = stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3]
            continue
        queen = free & -free
        free ^= queen
        new_diagonals = diagonals | queen << rows[depth, RISING] | queen << rows[depth, FALLING]
        new_columns = columns | lowest_bit(queen) << COLUMN_BITS * depth
        if depth == last:
            if count < len(found):
                found[count, 0] = new_diagonals
                found[count, 1] = new_columns | np.int64(wanted.group[used | queen]) << GROUP_SHIFT
            count += 1
            continue
        next_row = unsigned(depth + 1)
        attacked = new_diagonals >> rows[next_row, RISING] | new_diagonals >> rows[next_row, FALLING]
        below = wanted.next_columns[unsigned(used | queen)] & rows[next_row, ALLOWED] & ~attacked
        if below:
            stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3] = free, diagonals, used, columns
            depth, free, diagonals, used, columns = depth + 1, below, new_diagonals, used | queen, new_columns


@kernel
def list_placements(rows: Array, wanted: ColumnSets, first_row: int, room: int) -> Placements:
    """Every placement on these rows and a wanted column set, with the first queen in `first_row`.

    `room` is a guess at their number; a guess too low costs a second search.
    """
    stack = np.empty((len(rows), 4), np.int64)
    while True:
        found = np.empty((room + 1, 2), np.int64)
        found[0, 0] = found[0, 1] = 0  # the one placement of no queens
        count = _search(rows, wanted, first_row, stack, found) if len(rows) else 1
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
