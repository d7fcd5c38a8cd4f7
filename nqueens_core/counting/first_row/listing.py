"""Lists the solutions of an empty board of queens in lexicographic order, by the search of `search.count_all`."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from nqueens_core.compiled.compiler import Array, kernel, unsigned
from nqueens_core.compiled.lanes import lowest_bit
from nqueens_core.compiled.startup import make_ready

DESCENTS_A_TURN = 1_000_000  # some milliseconds


@kernel
def _list_some(stack: Array, height: int, path: Array, found: Array) -> tuple[int, int]:
    """Go on until `found` is full or the turn is over. Returns the stack's height and the solutions written.

    The stack holds the rows with squares left to try, and `path` the column of each row's queen.
    """
    n, count = len(path), 0
    every_column = (1 << n) - 1
    for _ in range(DESCENTS_A_TURN):
        if height == 0 or count == len(found):
            break
        height -= 1
        row, free, columns = stack[height, 0], stack[height, 1], stack[height, 2]
        leftward, rightward = stack[height, 3], stack[height, 4]
        while free:
            queen, top = free & -free, unsigned(height)
            stack[top, 0], stack[top, 1], stack[top, 2] = row, free ^ queen, columns
            stack[top, 3], stack[top, 4] = leftward, rightward
            height += free != queen
            path[unsigned(row)] = lowest_bit(queen)
            row, columns = row + 1, columns | queen
            leftward, rightward = (leftward | queen) >> 1, (rightward | queen) << 1
            free = every_column & ~(columns | leftward | rightward)
        if row == n:
            for i in range(n):
                found[count, i] = path[i]
            count += 1
    return height, count


def _batches(n: int, most: int) -> Iterator[Array]:
    stack, height, path = np.zeros((n + 1, 5), np.int64), 1, np.zeros(n, np.int8)
    stack[0, 1] = (1 << n) - 1
    while height:
        found = np.empty((most, n), np.int8)
        height, count = _list_some(stack, height, path, found)
        yield found[:count]


@cache
def _prepare() -> None:
    make_ready("listing", lambda: next(_batches(4, 3)).tolist() == [[1, 3, 0, 2], [2, 0, 3, 1]])


def iter_batches(n: int, most: int) -> Iterator[Array]:
    """Arrays of up to `most` solutions, each a row of columns."""
    _prepare()
    return _batches(n, most)
