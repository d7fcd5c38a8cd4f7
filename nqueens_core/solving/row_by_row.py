"""Two forms of `first_row.search.count_all`, for queens.

One lists the solutions in lexicographic order. The other counts an empty board's boards at each depth, and holds none.
"""

from collections.abc import Iterator

import numpy as np

from nqueens_core.board import Board
from nqueens_core.compiled.compiler import Array, kernel, self_test, unsigned
from nqueens_core.compiled.lanes import lowest_bit
from nqueens_core.counting.color_split.board_plan import allowed_columns
from nqueens_core.solving.deadline import Deadline

DESCENTS_A_BURST = 1_000_000  # some milliseconds, after which an interrupt or a time limit is seen
ROWS_FILLED_IN_PYTHON = 3  # so that each call of the kernel is short, and an interrupt or a time limit is soon seen


@kernel
def _list_some(allowed: Array, stack: Array, height: int, path: Array, found: Array) -> tuple[int, int]:
    """Go on until `found` is full or the burst is over. Returns the stack's height and the solutions written.

    The stack holds the rows with squares left to try, and `path` the column of each row's queen.
    """
    n, count = len(path), 0
    for _ in range(DESCENTS_A_BURST):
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
            free = allowed[unsigned(row)] & ~(columns | leftward | rightward)
        if row == n:
            for i in range(n):
                found[count, i] = path[i]
            count += 1
    return height, count


def _batches(board: Board, most: int) -> Iterator[Array]:
    n, allowed = board.n, np.array([*allowed_columns(board), 0], np.int64)  # the row below the board has none
    stack, height, path = np.zeros((n + 1, 5), np.int64), 1, np.zeros(n, np.int8)
    stack[0, 1] = allowed[0]
    while height:
        found = np.empty((most, n), np.int8)
        height, count = _list_some(allowed, stack, height, path, found)
        yield found[:count]


@self_test("listing")
def _prepare_listing() -> bool:
    return np.array_equal(next(_batches(Board(4), 3)), [[1, 3, 0, 2], [2, 0, 3, 1]])


def list_queens(board: Board, most: int) -> Iterator[Array]:
    """Arrays of up to `most` solutions, each a row of columns."""
    _prepare_listing()
    return _batches(board, most)


@kernel
def _tally_below(n: int, depth: int, columns: int, leftward: int, rightward: int, sizes: Array) -> None:
    """Add to `sizes` every board that extends this one, which has `depth` queens, as deep as `sizes` goes.

    The masks hold the attacked squares of the next row, and the stack the rows with squares left to try.
    """
    every_column, deepest = (1 << n) - 1, len(sizes) - 1
    stack, height = np.empty((n + 1, 5), np.int64), 0
    free = every_column & ~(columns | leftward | rightward) if depth < deepest else 0
    while free or height:
        if free == 0:
            height -= 1
            depth, free, columns = stack[height, 0], stack[height, 1], stack[height, 2]
            leftward, rightward = stack[height, 3], stack[height, 4]
        queen, top = free & -free, unsigned(height)
        stack[top, 0], stack[top, 1], stack[top, 2] = depth, free ^ queen, columns
        stack[top, 3], stack[top, 4] = leftward, rightward
        height += free != queen
        depth, columns = depth + 1, columns | queen
        leftward, rightward = (leftward | queen) >> 1, (rightward | queen) << 1
        sizes[unsigned(depth)] += 1
        free = every_column & ~(columns | leftward | rightward) if depth < deepest else 0


def _children(n: int, columns: int, leftward: int, rightward: int) -> Iterator[tuple[int, int, int]]:
    for queen in (1 << column for column in range(n)):
        if not queen & (columns | leftward | rightward):
            yield columns | queen, (leftward | queen) >> 1, (rightward | queen) << 1


def _sizes(n: int, deepest: int, deadline: Deadline) -> list[int]:
    def tally(depth: int, masks: tuple[int, int, int], sizes: Array) -> None:
        sizes[depth] += 1
        if depth < min(ROWS_FILLED_IN_PYTHON, deepest):
            for child in _children(n, *masks):
                tally(depth + 1, child, sizes)
        else:
            deadline.check()
            _tally_below(n, depth, *masks, sizes)

    # Each board that starts right of the middle is the mirror image of one that starts left of it.
    left, middle = np.zeros((2, deepest + 1), np.int64)
    for column, masks in enumerate(_children(n, 0, 0, 0)):
        if deepest and 2 * column < n:
            tally(1, masks, middle if 2 * column == n - 1 else left)
    return [1, *(2 * left + middle)[1:].tolist()]


@self_test("depth")
def _prepare_depths() -> bool:
    return _sizes(5, 5, Deadline(None)) == [1, 5, 12, 14, 12, 10]


def queens_by_depth(n: int, deepest: int, deadline: Deadline) -> list[int]:
    """The boards at each depth from 0 to `deepest`, which is at most n."""
    _prepare_depths()
    return _sizes(n, deepest, deadline)
