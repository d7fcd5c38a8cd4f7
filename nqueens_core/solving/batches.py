"""Solutions in bulk. A *batch* is an array with one row of columns a solution, in lexicographic order."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import psutil

from nqueens_core import published
from nqueens_core.board import Board
from nqueens_core.compiled.compiler import Array
from nqueens_core.errors import InputError
from nqueens_core.limits import Piece
from nqueens_core.position import Square
from nqueens_core.solving.choice import is_listed_row_by_row
from nqueens_core.solving.completion import Search
from nqueens_core.solving.counting import check_whole_count
from nqueens_core.solving.matching import match_rooks
from nqueens_core.solving.puzzle import Puzzle
from nqueens_core.solving.row_by_row import list_queens
from nqueens_core.solving.start import check_searchable, is_empty, open_lines, with_pieces

CELLS_A_BATCH = 1 << 16  # enough to repay NumPy's cost for a call, and few enough for the cache
BETWEEN_ROWS = {"grid": "\n", "columns": " ", "matrix": "],[", "fen": "/"}


def _column_type(n: int) -> np.dtype[Any]:
    """Signed and with room for 2n, so that a sum or a difference of two columns does not wrap."""
    return np.min_scalar_type(-2 * n - 1)


def iter_batches(puzzle: Puzzle, fundamental: bool) -> Iterator[Array]:
    """A batch every few milliseconds, empty if the search met no solution in that time."""
    board = puzzle.board
    if puzzle.is_ruled_out:
        return iter(())
    check_searchable(board)
    batches = _search(puzzle)
    if fundamental and board.n > 1:
        batches = map(_canonical_only, left_half(batches))
    return _checked(batches, board, puzzle.piece, fundamental)


def left_half(batches: Iterator[Array]) -> Iterator[Array]:
    """The solutions whose first row's piece stands in the middle or left of it. The search ends there."""
    for batch in batches:
        left = batch[2 * batch[:, 0] < batch.shape[1]]
        yield left
        if len(left) < len(batch):
            return


def _search(puzzle: Puzzle) -> Iterator[Array]:
    most = 1 + CELLS_A_BATCH // max(1, puzzle.board.n)
    batches = list_queens(puzzle.board, most) if is_listed_row_by_row(puzzle) else _completions(puzzle, most)
    for batch in batches:
        puzzle.deadline.check()
        yield batch


def _checked(batches: Iterator[Array], board: Board, piece: Piece, fundamental: bool) -> Iterator[Array]:
    listed = 0
    for batch in batches:
        listed += len(batch)
        yield batch
    check_whole_count(board, piece, fundamental, listed)


def _completions(puzzle: Puzzle, most: int) -> Iterator[Array]:
    """The search cannot see that the rows below have too few columns left. For rooks, a matching can."""
    board = puzzle.board

    def can_be_finished(rooks: list[Square]) -> bool:
        return match_rooks(with_pieces(board, rooks), puzzle.deadline) is not None

    given = np.zeros(board.n, _column_type(board.n))
    given[[row for row, _ in board.squares]] = [column for _, column in board.squares]
    search, is_hunting = Search(board, puzzle.piece, *open_lines(board), in_order=True), False
    while not search.is_finished:
        found = search.list_some(most, briefly=is_hunting)
        is_hunting = puzzle.piece == "rook" and bool(board.blocked) and len(found) == 0
        if is_hunting:
            search.leave_a_dead_end(can_be_finished)
        batch = np.tile(given, (len(found), 1))
        batch[:, search.rows] = found
        yield batch


def _canonical_only(batch: Array) -> Array:
    """The solutions that none of their eight images comes before."""
    last, each = batch.shape[1] - 1, np.arange(len(batch))
    is_least = np.ones(len(batch), np.bool_)
    for columns in (batch, np.argsort(batch, axis=1)):  # as they are, and transposed
        for image in (columns, last - columns, columns[:, ::-1], last - columns[:, ::-1]):
            first_difference = np.argmax(image != batch, axis=1)
            is_least &= batch[each, first_difference] <= image[each, first_difference]
    return batch[is_least]


def gather(puzzle: Puzzle, fundamental: bool) -> Array:
    """All the solutions in one array, if memory can hold it."""
    board = puzzle.board
    if puzzle.is_ruled_out:
        return np.empty((0, board.n), _column_type(board.n))
    n, batches = board.n, iter_batches(puzzle, fundamental)
    memory = psutil.virtual_memory().total // 2  # joining the batches makes a second copy
    most = memory // max(1, n * _column_type(n).itemsize)
    refusal = InputError(
        f"memory limits an array to {most:,} solutions, and this board is forecast to have more; use iter_solutions"
    )
    if _expected_solutions(puzzle) > most * (8 if fundamental else 1):
        raise refusal

    # The mirror images of the left half's solutions are the right half's, in reverse order.
    is_mirrored = is_empty(board) and n > 1 and not fundamental
    kept, size = [np.empty((0, n), _column_type(n))], 0
    for batch in left_half(batches) if is_mirrored else batches:
        kept.append(batch)
        size += 2 * len(batch) if is_mirrored else len(batch)
        if size > most:  # a forecast can be too low
            raise refusal
    if is_mirrored:
        kept += [n - 1 - batch[batch[:, 0] < n // 2][::-1] for batch in reversed(kept)]
    check_whole_count(board, puzzle.piece, fundamental, sum(map(len, kept)))
    return np.concatenate(kept)


def _expected_solutions(puzzle: Puzzle) -> float:
    """Only to refuse an array: its size always comes from the search."""
    if puzzle.piece == "queen" and is_empty(puzzle.board):
        return published.QUEENS.values.get(puzzle.board.n, math.inf)
    return puzzle.forecast.solutions


def iter_text(batches: Iterator[Array], board: Board, form: str, piece: Piece) -> Iterator[str]:
    """These solutions as `Board.to_text` writes them, in parts. Each ends its line, and an empty line parts grids."""
    n, table, is_first = board.n, None, True
    gap = "\n" if form == "grid" else ""
    for batch in batches:
        if len(batch) > n > 0:  # the table costs as much as writing n boards
            table = _row_texts(board, form, piece, gap) if table is None else table
            parts = iter(["".join(table[np.arange(n), batch].ravel().tolist())])
        else:
            boards = map(board.filled_with, batch.tolist())
            parts = (f"{gap}{solution.to_text(form, piece)}\n" for solution in boards)
        for part in parts:
            yield part.removeprefix(gap) if is_first else part
            is_first = False


def _row_texts(board: Board, form: str, piece: Piece, gap: str) -> Array:
    """[row, column]: what a row adds to the text when its piece stands there, cut from boards with one full column."""
    table = np.empty((board.n, board.n), object)
    for column in range(board.n):
        squares = {(row, column) for row in range(board.n)}
        text = Board(board.n, squares, blocked=set(board.blocked) - squares).to_text(form, piece)
        table[:, column] = text.split(BETWEEN_ROWS[form])
    table[0] = gap + table[0]
    table[:-1] += BETWEEN_ROWS[form]
    table[-1] += "\n"
    return table
