"""Makes each level's lists from those of the level above, by adding a queen in one more row."""

from typing import NamedTuple

import numpy as np

from nqueens_core.compiled.compiler import Array, helper, inlined, signed, unsigned
from nqueens_core.compiled.lanes import Width
from nqueens_core.compiled.scratch import reused
from nqueens_core.compiled.sheets import SHEET, append_without, words_in
from nqueens_core.counting.color_split.shared_lists.filling.quarter import FULL_BOARD
from nqueens_core.counting.color_split.shared_lists.filling.routes import COLUMN_BITS, COLUMN_MASK

MOST_BOARDS = 1 << 22  # 32 MB. More roots than fit go in turns.
SLACK = 64  # boards: padding, and what `append_without` may write past the end of a list
NO_ROOM = -1


class Lists(NamedTuple):
    """Every level's boards, one list after another. Each list is padded to a whole register of sheets."""

    boards: Array
    starts: Array  # [list], and one more: where the last list stops


def new_lists(lists: int) -> Lists:
    return Lists(reused("boards", (MOST_BOARDS,), np.int64), np.zeros(lists + 1, np.int64))


@helper
def plant(lists: Lists, roots: Array, width: Width) -> bool:
    """Make the roots the one list of level 0. False if there is no room."""
    if len(roots) + SLACK > len(lists.boards):
        return False
    for i in range(len(roots)):
        lists.boards[i] = roots[i]
    _close_list(lists, 0, len(roots), width)
    return True


@inlined
def gather(lists: Lists, target: int, sources: Array, level: int, diagonals: Array, width: Width) -> int:
    """Write the target list, and return where it stops.

    Each of its columns in turn takes the new queen, who stands on `diagonals[column]`. Trying every board is up to 8%
    faster than first slicing the lists to find those that fit. Sending each list's boards on to the lists below it,
    in place of gathering them, is up to half slower, since it writes all over memory.
    """
    stop = lists.starts[unsigned(target)]
    for i in range(level):
        route = signed(sources[unsigned(target), i])
        source, needed = route >> COLUMN_BITS, diagonals[route & COLUMN_MASK]
        at, source_stop = lists.starts[unsigned(source)], lists.starts[unsigned(source + 1)]
        if stop + source_stop - at + SLACK > len(lists.boards):
            return NO_ROOM
        while at < source_stop:
            stop = append_without(lists.boards, at, needed, stop, width)
            at += SHEET
    return _close_list(lists, target, stop, width)


@inlined
def _close_list(lists: Lists, target: int, stop: int, width: Width) -> int:
    for i in range(words_in(width)):
        lists.boards[unsigned(stop + i)] = FULL_BOARD
    lists.starts[unsigned(target + 1)] = padded = stop + (-stop & words_in(width) - 1)
    return padded
