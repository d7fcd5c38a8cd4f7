"""Solutions in bulk. A *batch* is an array with one row of columns a solution, in lexicographic order."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nqueens_core import published
from nqueens_core.board import Board
from nqueens_core.compiled.compiler import Array
from nqueens_core.solving.completion import Search
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.start import check_searchable, is_empty, open_lines

CELLS_A_BATCH = 1 << 16
LARGEST_LISTED_ROW_BY_ROW = 62  # a row's bit mask must fit a signed word


def column_type(n: int) -> np.dtype[Any]:
    """Signed and with room for 2n, so that a sum or a difference of two columns does not wrap."""
    return np.min_scalar_type(-2 * n - 1)


def iter_batches(board: Board, piece: str, fundamental: bool, deadline: Deadline) -> Iterator[Array]:
    """A batch every few milliseconds, empty if the search met no solution in that time."""
    if board.count_conflicts(piece):
        return iter(())
    check_searchable(board)
    batches = _search(board, piece, deadline)
    if fundamental and board.n > 1:
        batches = map(_canonical_only, left_half(batches))
    return _checked(batches, board, piece, fundamental)


def left_half(batches: Iterator[Array]) -> Iterator[Array]:
    """The solutions whose first row's piece stands in the middle or left of it. The search ends there."""
    for batch in batches:
        left = batch[2 * batch[:, 0] < batch.shape[1]]
        yield left
        if len(left) < len(batch):
            return


def _search(board: Board, piece: str, deadline: Deadline) -> Iterator[Array]:
    n, most = board.n, 1 + CELLS_A_BATCH // max(1, board.n)
    # The plain search takes far cheaper steps, but pieces and blocks make dead ends that it would meet too late.
    if piece == "queen" and is_empty(board) and n <= LARGEST_LISTED_ROW_BY_ROW:
        from nqueens_core.counting.first_row import listing

        batches = listing.iter_batches(n, most)
    else:
        batches = _completions(board, piece, most)
    for batch in batches:
        deadline.check()
        yield batch


def _checked(batches: Iterator[Array], board: Board, piece: str, fundamental: bool) -> Iterator[Array]:
    listed = 0
    for batch in batches:
        listed += len(batch)
        yield batch
    check_whole_count(board, piece, fundamental, listed)


def check_whole_count(board: Board, piece: str, fundamental: bool, solutions: int) -> None:
    """Raises `Miscount` if another number is published for this board."""
    queens, rooks = published.QUEENS, published.ROOKS
    if fundamental:
        queens, rooks = published.QUEENS_FUNDAMENTAL, published.ROOKS_FUNDAMENTAL
    if is_empty(board):
        (queens if piece == "queen" else rooks).checked(board.n, solutions)


def _completions(board: Board, piece: str, most: int) -> Iterator[Array]:
    given = np.zeros(board.n, column_type(board.n))
    given[[row for row, _ in board.squares]] = [column for _, column in board.squares]
    search = Search(board, piece, *open_lines(board), in_order=True)
    while not search.is_finished:
        found = search.list_some(most)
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
