"""Gathers all of a board's solutions in one array, if memory can hold it."""

import math

import numpy as np
import psutil

from nqueens_core import published
from nqueens_core.board import Board
from nqueens_core.compiled.compiler import Array
from nqueens_core.errors import InputError
from nqueens_core.solving.batches import check_whole_count, column_type, iter_batches, left_half
from nqueens_core.solving.completion import forecast
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.start import is_empty


def gather(board: Board, piece: str, fundamental: bool, deadline: Deadline) -> Array:
    n, batches = board.n, iter_batches(board, piece, fundamental, deadline)
    most = _bytes_of_memory() // 2 // max(1, n * column_type(n).itemsize)  # joining the batches makes a second copy
    refusal = InputError(
        f"memory limits an array to {most:,} solutions, and this board is forecast to have more; use iter_solutions"
    )
    if not board.count_conflicts(piece) and _expected_solutions(board, piece) > most * (8 if fundamental else 1):
        raise refusal

    # The mirror images of the left half's solutions are the right half's, in reverse order.
    is_mirrored = is_empty(board) and n > 1 and not fundamental
    kept, size = [np.empty((0, n), column_type(n))], 0
    for batch in left_half(batches) if is_mirrored else batches:
        kept.append(batch)
        size += len(batch) * (1 + is_mirrored)
        if size > most:  # a forecast can be too low
            raise refusal
    if is_mirrored:
        kept += [n - 1 - batch[batch[:, 0] < n // 2][::-1] for batch in reversed(kept)]
    check_whole_count(board, piece, fundamental, sum(map(len, kept)))
    return np.concatenate(kept)


def _expected_solutions(board: Board, piece: str) -> float:
    """Only to refuse an array: its size always comes from the search."""
    if piece == "queen" and is_empty(board):
        return published.QUEENS.values.get(board.n, math.inf)
    return forecast(board, piece).solutions


def _bytes_of_memory() -> int:
    return int(psutil.virtual_memory().total)
