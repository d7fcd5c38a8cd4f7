"""How many boards each depth of the search has. A breadth-first search holds a whole depth at once."""

import math

from nqueens_core import published
from nqueens_core.errors import InputError
from nqueens_core.limits import (
    DEEPEST_ON_LARGE_BOARDS,
    MOST_COUNTED,
    MOST_QUEENS_BY_DEPTH,
    Piece,
    check_piece,
    checked_size,
    whole_number,
)
from nqueens_core.solving.deadline import Deadline


def boards_by_depth(
    n: int, piece: Piece = "queen", *, max_depth: int | None = None, time_limit: float | None = None
) -> list[int]:
    """Item d counts the ways to fill the first d rows with no conflict, for each d from 0 to n or to `max_depth`.

    Queens are counted to every depth up to n=18, and to a `max_depth` of 7 up to n=32.
    A first-in, first-out queue can peak above the largest item, since it holds parts of two depths at once.
    """
    check_piece(piece)
    n, deadline = checked_size(n, MOST_COUNTED[piece], f"counting {piece}s by depth"), Deadline(time_limit)
    deepest = n if max_depth is None else min(n, whole_number(max_depth, "max_depth"))
    if deepest < 0:
        raise InputError(f"max_depth must be 0 or more, not {deepest}")
    if piece == "rook":
        return [math.perm(n, depth) for depth in range(deepest + 1)]
    if deepest > DEEPEST_ON_LARGE_BOARDS:
        checked_size(n, MOST_QUEENS_BY_DEPTH, f"counting queens deeper than max_depth={DEEPEST_ON_LARGE_BOARDS}")
    from nqueens_core.solving.row_by_row import queens_by_depth

    sizes = queens_by_depth(n, deepest, deadline)
    if deepest == n:
        published.QUEENS.checked(n, sizes[-1])
        published.QUEENS_TREE_NODES.checked(n, sum(sizes))
    return sizes
