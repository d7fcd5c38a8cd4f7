"""Completes a large board of queens by repair, after Sosič and Gu (1994).

Each empty row gets a column of its own, so only diagonals can conflict. Nearly every row finds a safe square among the
columns that are left. The few queens that do not are mended by swapping columns with others. That takes a few dozen
steps a row, whatever the size. It can get stuck, which proves nothing about the board.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from nqueens_core.board import Board
from nqueens_core.compiled.compiler import Array, inlined, kernel, self_test
from nqueens_core.position import Square
from nqueens_core.solving.deadline import Deadline

STEPS_A_BURST = 1_000_000  # some milliseconds, after which an interrupt or a time limit is seen
MOST_STEPS_A_ROW, SPARE_STEPS = 200, 5_000_000  # A board that needs more is too crowded for repair.
NEARBY_COLUMNS = 2_048  # among which the search for a safe one starts, so that it stays in the cache
# A blocked square or a given queen counts as this many attacks, so a swap escapes it even at the price of a few others.
FIXED_ATTACK = 8


class _Queens(NamedTuple):
    n: int
    rows: Array  # of the queens that may move
    columns: Array
    diagonals: Array  # [rising or falling, diagonal]: the queens on it
    blocked: Array  # the columns of the blocked squares, in order of row and then of column
    blocked_spans: Array  # [start or end, queen]: its row's part of `blocked`
    first_try: Array  # [queen]: a random number, from which its search for a column or a partner starts
    is_suspect: Array  # [queen]: it may have been put on an attacked square. Every conflict has such a queen.


@inlined
def _attacks(queens: _Queens, i: int, column: int) -> int:
    """On this square of queen i's row, while that queen is off the board."""
    row = queens.rows[i]
    attacks = queens.diagonals[0, row + column] + queens.diagonals[1, queens.n + column - row]
    first, end = queens.blocked_spans[0, i], queens.blocked_spans[1, i]
    if first < end:
        place = first + np.searchsorted(queens.blocked[first:end], column)
        attacks += FIXED_ATTACK * (place < end and queens.blocked[place] == column)
    return int(attacks)


@inlined
def _add(queens: _Queens, i: int, change: int) -> None:
    queens.diagonals[0, queens.rows[i] + queens.columns[i]] += change
    queens.diagonals[1, queens.n + queens.columns[i] - queens.rows[i]] += change


@inlined
def _put_down(queens: _Queens, i: int) -> int:
    """Returns the attacks that this adds to the board."""
    attacks = _attacks(queens, i, queens.columns[i])
    _add(queens, i, 1)
    return attacks


@inlined
def _lift(queens: _Queens, i: int) -> int:
    """Returns the attacks that this takes from the board."""
    _add(queens, i, -1)
    return _attacks(queens, i, queens.columns[i])


@inlined
def _is_attacked(queens: _Queens, i: int) -> bool:
    _lift(queens, i)
    return _put_down(queens, i) > 0


@inlined
def _swap(queens: _Queens, i: int, j: int) -> int:
    """Swap two queens' columns, and return the change in the board's attacks."""
    before = _lift(queens, i) + _lift(queens, j)
    queens.columns[i], queens.columns[j] = queens.columns[j], queens.columns[i]
    return _put_down(queens, i) + _put_down(queens, j) - before


@kernel
def _place_some(queens: _Queens, i: int) -> tuple[int, int]:
    """From queen i on, give each a safe column that no earlier one has, if any is. Returns the next i and the steps."""
    columns, steps = queens.columns, 0
    while i < len(columns) and steps < STEPS_A_BURST:
        j = i + queens.first_try[i] % min(len(columns) - i, NEARBY_COLUMNS)
        for _ in range(len(columns) - i):
            steps, j = steps + 1, j + 1 if j + 1 < len(columns) else i
            if _attacks(queens, i, columns[j]) == 0:
                break
        else:
            queens.is_suspect[i] = True
        columns[i], columns[j] = columns[j], columns[i]
        _add(queens, i, 1)
        i += 1
    return i, steps


@kernel
def _mend_some(queens: _Queens, i: int) -> tuple[int, int, int, int]:
    """From queen i on, give each suspect that is attacked one swap that lessens the attacks, if any does.

    Returns the next i, the steps, and the numbers of queens that were attacked and that were swapped.
    """
    m, steps, attacked, swapped = len(queens.rows), 0, 0, 0
    while i < m and steps < STEPS_A_BURST:
        if queens.is_suspect[i] and _is_attacked(queens, i):
            attacked += 1
            for tried in range(m):
                steps, j = steps + 1, (queens.first_try[i] + tried) % m
                if j != i:
                    if _swap(queens, i, j) < 0:
                        swapped, queens.is_suspect[j] = swapped + 1, True
                        break
                    _swap(queens, i, j)
        i, steps = i + 1, steps + 1
    return i, steps, attacked, swapped


def _as_arrays(squares: tuple[Square, ...]) -> Array:
    """Their rows and their columns."""
    return np.fromiter(chain.from_iterable(squares), np.int32, 2 * len(squares)).reshape(-1, 2).T.copy()


def _start(board: Board, given: Array, seed: int) -> _Queens:
    n, random, (given_rows, given_columns) = board.n, np.random.default_rng(seed), given
    rows, columns = (random.permutation(np.delete(np.arange(n, dtype=np.int32), full)) for full in given)
    diagonals = np.zeros((2, 2 * n), np.int8)  # small, for the cache. Random columns never crowd a hundred on one.
    diagonals[0, given_rows + given_columns] = diagonals[1, n + given_columns - given_rows] = FIXED_ATTACK
    blocked_rows, blocked_columns = _as_arrays(board.blocked)
    spans = np.zeros((2, len(rows)), np.int32)
    if board.blocked:
        in_row = np.bincount(blocked_rows, minlength=n).astype(np.int32)
        rows = rows[np.argsort(-in_row[rows], kind="stable")]  # those with the least choice go first
        spans[1] = np.cumsum(in_row, dtype=np.int32)[rows]
        spans[0] = spans[1] - in_row[rows]
    first_try, is_suspect = random.integers(n, size=len(rows), dtype=np.int32), np.zeros(len(rows), np.bool_)
    return _Queens(n, rows, columns, diagonals, blocked_columns, spans, first_try, is_suspect)


def _repaired(board: Board, seed: int, deadline: Deadline) -> list[int] | None:
    given = _as_arrays(board.squares)
    queens = _start(board, given, seed)
    m, i = len(queens.rows), 0
    steps_left = MOST_STEPS_A_ROW * m + SPARE_STEPS
    while i < m and steps_left > 0:
        deadline.check()
        i, steps = _place_some(queens, i)
        steps_left -= steps
    while steps_left > 0:
        i = attacked = swapped = 0
        while i < m and steps_left > 0:
            deadline.check()
            i, steps, more_attacked, more_swapped = _mend_some(queens, i)
            steps_left, attacked, swapped = steps_left - steps, attacked + more_attacked, swapped + more_swapped
        if i == m and not attacked:
            columns = np.empty(board.n, np.int64)
            columns[given[0]], columns[queens.rows] = given[1], queens.columns
            return list(columns.tolist())
        if not swapped:
            if queens.is_suspect.all():
                break
            queens.is_suspect[:] = True  # a suspect cannot move, but perhaps the queen that it attacks can
    return None


@self_test("repair")
def _prepare() -> bool:
    tries = (_repaired(Board(100), seed, Deadline(None)) for seed in range(20))
    return any(columns and Board.from_columns(columns).is_solution() for columns in tries)


def repair_queens(board: Board, seed: int, deadline: Deadline) -> list[int] | None:
    """The columns of a solution, for a board with no conflict, or None if this try got stuck."""
    _prepare()
    return _repaired(board, seed, deadline)
