"""Lists solutions in lexicographic order of their columns, as boards or as one array."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nqueens_core.board import Board
from nqueens_core.limits import Piece
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.puzzle import Puzzle
from nqueens_core.solving.start import as_board

if TYPE_CHECKING:
    from nqueens_core.compiled.compiler import Array


def iter_solutions(
    start: int | Board, piece: Piece = "queen", *, fundamental: bool = False, time_limit: float | None = None
) -> Iterator[Board]:
    """Every solution that keeps the pieces of `start`, lazily, in lexicographic order of their columns.

    With `fundamental`, which needs an empty board, only those that come before all their rotations and reflections.
    """
    from nqueens_core.solving.batches import iter_batches

    board, deadline = as_board(start, piece, fundamental), Deadline(time_limit)
    batches = iter_batches(Puzzle(board, piece, deadline), fundamental)

    def boards() -> Iterator[Board]:
        for batch in batches:
            for columns in batch.tolist():
                deadline.check()
                yield board.filled_with(columns)

    return boards()


def solution_array(
    start: int | Board, piece: Piece = "queen", *, fundamental: bool = False, time_limit: float | None = None
) -> "Array":
    """The solutions of `iter_solutions` as a NumPy array: [i, row] is the column of solution i's piece in that row.

    Its type is the smallest signed integer that holds 2n. An array too large for memory raises `ValueError` at once.
    """
    from nqueens_core.solving.batches import gather

    return gather(Puzzle(as_board(start, piece, fundamental), piece, Deadline(time_limit)), fundamental)
