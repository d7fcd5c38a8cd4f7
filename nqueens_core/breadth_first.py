"""How many boards a breadth-first search would hold at each depth: the reason to search depth first."""

import math

LARGEST_QUEUE = 5_000_000


def boards_by_depth(n: int, piece: str = "queen") -> list[int]:
    """Item d counts the ways to fill the first d rows with no conflict. For n up to 32.

    For queens it really holds the queue, so the list stops at the first depth that passes LARGEST_QUEUE.
    """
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
