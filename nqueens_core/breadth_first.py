"""How many boards each depth of the search has. A breadth-first search holds a whole depth at once."""

import math

from nqueens_core.limits import MOST_COUNTED, check_piece, checked_size

LARGEST_QUEUE = 5_000_000


def boards_by_depth(n: int, piece: str = "queen") -> list[int]:
    """Item d counts the ways to fill the first d rows with no conflict.

    For queens it really holds each depth, so the list stops at the first one that passes LARGEST_QUEUE.
    A first-in, first-out queue can peak above the largest item, since it holds parts of two depths at once.
    """
    check_piece(piece)
    n = checked_size(n, MOST_COUNTED[piece], f"counting {piece}s by depth")
    if piece == "rook":
        return [math.perm(n, depth) for depth in range(n + 1)]
    import numpy as np

    sizes, queue = [1], np.zeros((3, 1), np.uint32)  # the columns and both diagonals attacked in the next row
    for _ in range(n):
        free = ~(queue[0] | queue[1] | queue[2]) & np.uint32((1 << n) - 1)
        sizes.append(int(np.bitwise_count(free).sum()))
        if sizes[-1] > LARGEST_QUEUE:
            break
        queens = np.uint32(1) << np.arange(n, dtype=np.uint32)
        queue = np.hstack([queue[:, free & queen != 0] | queen for queen in queens])
        queue[1] <<= 1
        queue[2] >>= 1
    return sizes
