"""Completes a board by a depth-first search that fills the most constrained row or column first.

Only the open rows and columns take part. Lines 0..m-1 are the open rows, lines m..2m-1 the open columns,
and a square is where a row line crosses a column line. The search goes in bursts of a few milliseconds and keeps its
stack between them, so that its caller can keep time and hand out solutions as they come.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from nqueens_core.board import Board
from nqueens_core.compiled.compiler import Array, helper, kernel, self_test
from nqueens_core.limits import Piece
from nqueens_core.position import Square
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.start import all_columns, open_lines

STEPS_A_BURST = 200_000  # placing a piece takes one for each open row
SAMPLED_PATHS = 256  # a forecast only chooses a search or refuses one, so it need not be close
ENDLESS = 1e30  # placements at one depth: no search gets through so many
FINISHED = -1
PAST_EVERY_RANK = 1 << 62
LINE, ACROSS, RANK = range(3)  # the columns of the stack
_ONLY_COUNT = np.empty((0, 0), np.int64)  # in place of an array for the solutions


class _State(NamedTuple):
    n: int
    diagonals_attack: bool
    in_order: bool
    place: Array  # of each line on the board
    column_line: Array  # of each board column, offset by n, or 0 where none is open
    blocked: Array  # [row line, column line - m]; it has no rows if no square is blocked
    attacked: Array  # [rising or falling, diagonal]
    lines: Array  # [rows or columns]: those from index `depth` on are still open
    free: Array  # how many squares of each open line can still take a piece
    stack: Array  # [depth]: the line being filled, the line across it where the piece stands, and that choice's rank
    depth: Array


@helper
def _is_free(state: _State, row: int, column: int) -> bool:
    """For two open lines."""
    r, c = state.place[row], state.place[column]
    if state.attacked[0, r + c] | state.attacked[1, c - r + state.n]:
        return False
    return len(state.blocked) == 0 or not state.blocked[row, column - len(state.blocked)]


@helper
def _count_attacked(state: _State, depth: int, row: int, column: int, change: int) -> None:
    """Add `change` to the free squares of the open lines, for each that a piece here would attack."""
    r, c = state.place[row], state.place[column]
    for i in range(depth + 1, len(state.stack)):
        other_row, other_column = state.lines[0, i], state.lines[1, i]
        state.free[other_column] += change * _is_free(state, row, other_column)
        state.free[other_row] += change * _is_free(state, other_row, column)
        if state.diagonals_attack:
            for slope in (-1, 1):
                across = state.column_line[state.n + c + slope * (state.place[other_row] - r)]
                if across and _is_free(state, other_row, across):
                    state.free[other_row] += change
                    state.free[across] += change


@helper
def _close(lines: Array, depth: int, line: int) -> None:
    """Move a line to the front of the open ones, which the next depth leaves out."""
    i = depth
    while lines[i] != line:
        i += 1
    lines[i], lines[depth] = lines[depth], line


@helper
def _set_piece(state: _State, depth: int, present: bool) -> None:
    """Place the piece that the stack names at this depth, or take it back."""
    line, across = state.stack[depth, LINE], state.stack[depth, ACROSS]
    row, column = min(line, across), max(line, across)
    r, c = state.place[row], state.place[column]
    if present:
        _close(state.lines[0], depth, row)
        _close(state.lines[1], depth, column)
        _count_attacked(state, depth, row, column, -1)
    state.column_line[state.n + c] = 0 if present else column
    state.attacked[0, r + c] = state.attacked[1, c - r + state.n] = present and state.diagonals_attack
    if not present:
        _count_attacked(state, depth, row, column, 1)


@helper
def _rank(state: _State, line: int, scarce_first: bool) -> int:
    """One number that orders lines: by their free squares if `scarce_first`, and then by their own number."""
    return int(line + len(state.free) * state.free[line] * scarce_first)


@helper
def _choose_line(state: _State, depth: int) -> int:
    """The line with the fewest free squares. To keep the order, the top open row unless a line leaves no choice."""
    top = state.lines[0, depth]
    best = _rank(state, top, True)
    for i in range(depth, len(state.stack)):
        best = min(best, _rank(state, state.lines[0, i], True), _rank(state, state.lines[1, i], True))
        top = min(top, state.lines[0, i])
    line = best % len(state.free)
    return int(top if state.in_order and state.free[line] > 1 else line)


@helper
def _next_choice(state: _State, depth: int) -> int:
    """The rank of the line across the next free square of this depth's line, or -1."""
    line, last, best = state.stack[depth, LINE], state.stack[depth, RANK], -1
    for across in state.lines[int(line < len(state.stack)), depth:]:
        rank = _rank(state, across, not state.in_order)
        if rank > last and (best < 0 or rank < best) and _is_free(state, min(line, across), max(line, across)):
            best = rank
    return best


@kernel
def _count_free(state: _State) -> None:
    for row in state.lines[0]:
        for column in state.lines[1]:
            if _is_free(state, row, column):
                state.free[row] += 1
                state.free[column] += 1


@kernel
def _advance(state: _State, steps: int, found: Array) -> int:
    """Search until the steps are spent, and return the number of solutions met.

    If `found` has rows, it gets each solution's board column for each open row, and the search stops when it is full.
    """
    stack, depth, solutions = state.stack, state.depth[0], 0
    while steps > 0 and depth != FINISHED:
        if depth == len(stack):
            for i in range(depth if len(found) else 0):
                found[solutions, state.lines[0, i]] = state.place[state.lines[1, i]]
            solutions, depth = solutions + 1, depth - 1
            if solutions == len(found):
                break
            continue
        if stack[depth, RANK] < 0:
            stack[depth, LINE] = _choose_line(state, depth)
        else:
            _set_piece(state, depth, False)
        stack[depth, RANK] = _next_choice(state, depth)
        if stack[depth, RANK] < 0:
            depth -= 1
            continue
        stack[depth, ACROSS] = stack[depth, RANK] % len(state.free)
        _set_piece(state, depth, True)
        steps, depth = steps - (len(stack) - depth), depth + 1
    state.depth[0] = depth
    return solutions


@kernel
def _sample(state: _State, draws: Array) -> tuple[float, float]:
    """Knuth's estimates of the search's steps and solutions, added up over one random path for each row of `draws`.

    A piece on the path stands for as many as the product of the numbers of choices that led to it.
    """
    stack, steps, solutions = state.stack, 0.0, 0.0
    for path in range(len(draws)):
        depth, weight = 0, 1.0
        while depth < len(stack):
            line = stack[depth, LINE] = _choose_line(state, depth)
            weight *= state.free[line]
            if weight == 0:
                break
            if weight > ENDLESS:
                return math.inf, math.inf
            to_skip = draws[path, depth] % state.free[line]
            for across in state.lines[int(line < len(stack)), depth:]:
                to_skip -= _is_free(state, min(line, across), max(line, across))
                if to_skip < 0:
                    stack[depth, ACROSS] = across
                    break
            _set_piece(state, depth, True)
            steps, depth = steps + weight * (len(stack) - depth), depth + 1
        solutions += weight
        for placed in range(depth - 1, -1, -1):
            _set_piece(state, placed, False)
    return steps, solutions


def _start(board: Board, piece: Piece, rows: list[int], columns: list[int], in_order: bool) -> _State:
    n, m = board.n, len(rows)
    row_line, column_line = np.full(n, -1), np.zeros(3 * n, np.int64)
    row_line[rows], column_line[n + np.array(columns, int)] = range(m), range(m, 2 * m)
    blocked, attacked = np.zeros((m if board.blocked else 0, m), np.bool_), np.zeros((2, 2 * n), np.bool_)
    r, c = np.array(board.blocked, int).reshape(-1, 2).T
    still_open = (row_line[r] >= 0) & (column_line[n + c] > 0)
    blocked[row_line[r[still_open]], column_line[n + c[still_open]] - m] = True
    if piece == "queen":
        r, c = np.array(board.squares, int).reshape(-1, 2).T
        attacked[0, r + c] = attacked[1, c - r + n] = True
    state = _State(
        n,
        piece == "queen",
        in_order,
        np.array(rows + columns, np.int64),
        column_line,
        blocked,
        attacked,
        lines=np.arange(2 * m).reshape(2, m),
        free=np.zeros(2 * m, np.int64),
        stack=np.full((m, 3), -1, np.int64),
        depth=np.zeros(1, np.int64),
    )
    _count_free(state)
    return state


@self_test("completion")
def _prepare() -> bool:
    return _advance(_start(Board(6), "queen", *open_lines(Board(6)), False), 10_000, _ONLY_COUNT) == 4


class Search:
    """For a board with no conflict, whose open rows and columns are given in rising order."""

    def __init__(
        self,
        board: Board,
        piece: Piece,
        rows: list[int],
        columns: list[int],
        in_order: bool = False,
        seed: int | None = None,
    ) -> None:
        _prepare()
        if seed is not None:
            shuffle = np.random.default_rng(seed).permutation
            rows, columns = shuffle(rows).tolist(), shuffle(columns).tolist()
        self.rows, self._state = rows, _start(board, piece, rows, columns, in_order)
        # Filling m rows takes m^2 / 2 steps. A third more allows for some backtracking.
        self.bursts_to_fill_the_board = 1 + len(rows) ** 2 * 2 // 3 // STEPS_A_BURST

    @property
    def is_finished(self) -> bool:
        return bool(self._state.depth[0] == FINISHED)

    def count_some(self) -> int:
        """Search for one burst, and return the number of solutions met."""
        return _advance(self._state, STEPS_A_BURST, _ONLY_COUNT)

    def count_the_rest(self, deadline: Deadline) -> int:
        total = 0
        while not self.is_finished:
            deadline.check()
            total += self.count_some()
        return total

    def list_some(self, most: int, *, briefly: bool = False) -> Array:
        """Search for one burst, or until it meets `most` solutions. Returns each as the columns of `rows`.

        A brief burst is only long enough to fill the board twice.
        """
        found = np.empty((most, len(self.rows)), np.int64)
        steps = min(STEPS_A_BURST, 1 + len(self.rows) ** 2) if briefly else STEPS_A_BURST
        return found[: _advance(self._state, steps, found)]

    def leave_a_dead_end(self, can_be_finished: Callable[[list[Square]], bool]) -> None:
        """After a burst that met no solution, take back the first piece that leaves none, and all those after it."""
        state, depth = self._state, max(0, self._state.depth[0])
        lines = np.sort(state.stack[:depth, [LINE, ACROSS]])  # each piece's row, and then its column
        pieces = [(row, column) for row, column in state.place[lines].tolist()]
        if pieces and not can_be_finished(pieces):
            first_wrong = bisect_left(range(depth - 1), True, key=lambda last: not can_be_finished(pieces[: last + 1]))
            state.stack[first_wrong + 1 : depth, RANK] = PAST_EVERY_RANK  # so the search finds no other choice there
            state.depth[0] = depth - 1


def first_found(board: Board, deadline: Deadline, seed: int | None) -> list[int] | None:
    """The columns of a solution, for a board of queens with no conflict, or None if it has none."""
    # One search runs to the end, and so can prove that there is no solution. An unlucky early choice can
    # trap it for ages, so it takes turns with short searches that break ties in other ways.
    lines, seeds = open_lines(board), count((seed or 0) + 1)
    thorough = Search(board, "queen", *lines, seed=seed)
    search = thorough
    while True:
        for _ in range(search.bursts_to_fill_the_board):
            deadline.check()
            if len(found := search.list_some(1)):
                return all_columns(board, zip(search.rows, found[0].tolist(), strict=True))
            if search.is_finished:
                return None
        search = Search(board, "queen", *lines, seed=next(seeds)) if search is thorough else thorough


class Forecast(NamedTuple):
    """Of a whole search. Both are infinite if it could never be finished."""

    steps: float
    solutions: float


@self_test("forecast")
def _prepare_forecast() -> bool:
    """The paths of six rooks are all alike, so any sample is exact."""
    return _sample(_start(Board(6), "rook", *open_lines(Board(6)), False), np.ones((1, 6), np.int64))[1] == 720


def forecast(board: Board, piece: Piece, deadline: Deadline) -> Forecast:
    """For a board with no conflict. It is right on average, and the same every time."""
    _prepare_forecast()
    rows, columns = open_lines(board)
    state = _start(board, piece, rows, columns, False)
    draws = np.random.default_rng(0).integers(1 << 62, size=(SAMPLED_PATHS, len(rows)))
    paths_a_burst, steps, solutions = 1 + STEPS_A_BURST // (1 + len(rows) ** 2), 0.0, 0.0
    for first in range(0, SAMPLED_PATHS, paths_a_burst):
        deadline.check()
        more_steps, more_solutions = _sample(state, draws[first : first + paths_a_burst])
        steps, solutions = steps + more_steps, solutions + more_solutions
        if steps == math.inf:
            break
    return Forecast(steps / SAMPLED_PATHS, solutions / SAMPLED_PATHS)
