"""How many solutions have a piece on each square."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqueens_core import published
from nqueens_core.board import Board
from nqueens_core.errors import InputError, Miscount
from nqueens_core.limits import LARGEST_BY_SQUARE, MOST_HOURS, MOST_QUEENS_BY_SQUARE, Piece, checked_size
from nqueens_core.position import Square
from nqueens_core.solving.choice import (
    SECONDS_TO_LOAD_THE_JOIN,
    SECONDS_WORTH_A_FORECAST,
    faster_color_split,
    is_listed_row_by_row,
    quickest_rook_count,
    seconds_row_by_row,
)
from nqueens_core.solving.counting import add_up_here, check_whole_count, count_with
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.puzzle import Puzzle
from nqueens_core.solving.start import as_board, blocked_by_row, is_empty, open_lines, transposed, with_pieces

Array = NDArray[Any]

LARGEST_LISTED = 15  # of the empty boards of queens. Past it, a color split for each square is faster than listing.
SECONDS_TO_PREPARE = 2e-5  # a count of rooks, for each row and each blocked square


class Alike(NamedTuple):
    """Squares that have the same count."""

    first: Square
    where: tuple[Array, ...]  # they all are, in an n x n array


def counts_by_square(start: int | Board, piece: Piece = "queen", *, time_limit: float | None = None) -> Array:
    """An n x n array: [row, column] is how many of the solutions that keep the pieces of `start` have a piece there.

    Its type is int64, or Python's integers for rooks whose counts pass 64 bits. It takes an empty board of queens up
    to n=20, and any other up to n=1,000 if it is forecast to take at most an hour.
    """
    board, deadline = as_board(start, piece), Deadline(time_limit)
    checked_size(board.n, LARGEST_BY_SQUARE, "counting by square")
    puzzle = Puzzle(board, piece, deadline)
    if board.n == 0 or puzzle.is_ruled_out:
        return np.zeros((board.n, board.n), np.int64)
    counts = _tally_solutions(puzzle) if _is_quicker_to_list(puzzle) else _count_each_square(board, piece, deadline)
    _check(counts, board, piece)
    return counts


def _is_quicker_to_list(puzzle: Puzzle) -> bool:
    """Whether listing beats counting once for each square. Raises `InputError` if both are past the limit."""
    board, counting = puzzle.board, math.inf
    if puzzle.piece == "rook":
        if not board.blocked:
            return False
        each = quickest_rook_count(puzzle).seconds + SECONDS_TO_PREPARE * (board.n + len(board.blocked))
        counting = math.prod(map(len, _alike_lines(board))) * each
    elif is_empty(board):
        return checked_size(board.n, MOST_QUEENS_BY_SQUARE, "counting queens by square") <= LARGEST_LISTED
    elif plan := faster_color_split(puzzle):
        # One more queen leaves a quarter of the color split's work.
        counting = len(_alike_for_queens(board)) * (plan.total_work / 4 + SECONDS_TO_LOAD_THE_JOIN)
    listing = puzzle.seconds_to_search if counting > SECONDS_WORTH_A_FORECAST else math.inf
    if is_listed_row_by_row(puzzle):
        listing = seconds_row_by_row(board.n)
    if min(listing, counting) > MOST_HOURS * 3600:
        raise InputError(f"this board is forecast to pass the limit of {MOST_HOURS} h for counting by square")
    return listing <= counting


def _tally_solutions(puzzle: Puzzle) -> Array:
    """Lists the solutions and keeps none. On an empty board, those of the left half stand for their mirror images."""
    from nqueens_core.solving.batches import iter_batches, left_half

    board, n, batches = puzzle.board, puzzle.board.n, iter_batches(puzzle, fundamental=False)

    def tally(batch: Array) -> Array:
        return np.bincount((batch + n * np.arange(n)).ravel(), minlength=n * n).reshape(n, n)

    counts = np.zeros((n, n), np.int64)
    for batch in filter(len, left_half(batches) if is_empty(board) else batches):
        counts += tally(batch)
        if is_empty(board):
            counts += tally(batch[batch[:, 0] < n // 2])[:, ::-1]
    return counts


def _count_each_square(board: Board, piece: Piece, deadline: Deadline) -> Array:
    """Puts one more piece on each square in turn and counts, once for all the squares that a symmetry makes alike."""
    counts = np.zeros((board.n, board.n), object)
    for square, alike in _alike_for_queens(board) if piece == "queen" else _alike_for_rooks(board):
        counts[alike] = count_with(add_up_here, with_pieces(board, [square]), piece, False, deadline)
    rows, _ = open_lines(board)
    solutions = counts[rows[0]].sum() if rows else 1
    for square in board.squares:
        counts[square] = solutions
    return counts.astype(np.int64) if solutions < 1 << 63 else counts


def _alike_lines(board: Board) -> list[list[list[int]]]:
    """The empty rows and then the empty columns, each in groups that have the same squares blocked."""
    by_row, kinds = blocked_by_row(board), []
    for lines, blocked in zip(open_lines(board), (by_row, transposed(by_row)), strict=True):
        groups: dict[frozenset[int], list[int]] = {}
        for line in lines:
            groups.setdefault(frozenset(blocked.get(line, ())), []).append(line)
        kinds.append(list(groups.values()))
    return kinds


def _alike_for_rooks(board: Board) -> list[Alike]:
    """Two rows with the same squares blocked can swap places, and so can two columns."""
    blocked, crossings = set(board.blocked), product(*_alike_lines(board))
    return [Alike((r[0], c[0]), np.ix_(r, c)) for r, c in crossings if (r[0], c[0]) not in blocked]


def _images(grid: Array) -> Iterator[Array]:
    return (np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4))


def _alike_for_queens(board: Board) -> list[Alike]:
    """The squares that can take a queen, in groups that the board's own symmetries turn into each other."""
    n = board.n
    contents = np.array(board, int) + 2 * np.array(Board(n, board.blocked), int)  # 1 for a queen, 2 for a block
    numbers = zip(_images(np.arange(n * n).reshape(n, n)), _images(contents), strict=True)
    least = np.min([moved for moved, image in numbers if np.array_equal(image, contents)], axis=0)
    groups: dict[int, list[Square]] = {}
    for row, column in np.argwhere(contents == 0).tolist():
        if not with_pieces(board, [(row, column)]).has_any_queens_conflicts():
            groups.setdefault(least[row, column], []).append((row, column))
    return [Alike(squares[0], tuple(np.transpose(squares))) for squares in groups.values()]


def _check(counts: Array, board: Board, piece: Piece) -> None:
    """Every solution has one piece in each row and each column, so each of them adds up to the whole count."""
    totals = {*counts.sum(axis=0).tolist(), *counts.sum(axis=1).tolist()}
    if len(totals) > 1:
        raise Miscount(f"WRONG COUNT by square: its rows and columns add up to {min(totals)} and to {max(totals)}")
    check_whole_count(board, piece, False, totals.pop())
    first_row = counts[0].tolist()
    if piece == "queen" and is_empty(board) and published.QUEENS_FIRST_ROW.get(board.n, first_row) != first_row:
        raise Miscount(f"WRONG COUNT by square: OEIS {published.QUEENS_FIRST_ROW_SOURCE} gives another first row")
