"""Joins neighboring stars into trees. One pass over the sets of columns serves all the stars of a tree.

A node of level j is the first j rows of some hubs, and has a list for each set of j columns. So stars whose hubs begin
alike share those lists. The children of the last level's nodes are the stars themselves.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nqueens_core.compiled.compiler import Array
from nqueens_core.counting.color_split.shared_lists.filling.stars import NARROW, WIDE, Stars, cover

# A larger tree shares more, but its tally and queues must stay in the cache. So the more cells, the fewer stars.
STARS_TIMES_CELLS = 16_000
FEWEST_STARS, MOST_STARS = 4, 64


class Tree(NamedTuple):
    """Nodes are numbered from 0 within each level."""

    nodes: Array  # [level]: how many it has
    rows: Array  # [level, node]: the row that it adds
    first_child: Array  # [level, node], and one past the level's last child
    lanes: Array  # [star]: as in `Stars`
    first_lane: Array  # [star], and one past the last: where its lanes are in a tally
    members: Array  # [lane of a tally]: as in `Stars`


def _starts_a_node(hub_rows: Array) -> Array:
    """[level, star]: whether the star is the first below its node of that level. An extra level has the stars."""
    starts = np.ones((hub_rows.shape[1] + 2, len(hub_rows)), bool)
    starts[0, 1:] = False
    starts[1:-1, 1:] = np.logical_or.accumulate(hub_rows[1:] != hub_rows[:-1], axis=1).T
    return starts


def _tree_of(stars: Stars) -> Tree:
    starts = _starts_a_node(stars.hub_rows)
    rows, first_child = np.zeros((2, len(starts) - 1, len(stars.members) + 1), np.int64)
    for level, (own, below) in enumerate(pairwise(starts)):
        nodes = own.sum()
        rows[level, :nodes] = stars.hub_rows[own, level - 1] if level else 0
        first_child[level, : nodes + 1] = [*np.flatnonzero(own[below]), below.sum()]
    widths = np.where(stars.is_wide, WIDE, NARROW)
    members = stars.members[np.arange(WIDE) < widths[:, None]]
    return Tree(starts[:-1].sum(axis=1), rows, first_child, stars.lanes, np.cumsum([0, *widths]), members)


def trees_for(tile: tuple[int, ...], rows: tuple[int, ...], rounds: int, cells: int) -> list[Tree]:
    """For a table with so many cells in a row. `cover` explains the rest."""
    stars = cover(tile, rows, rounds)
    most = min(max(STARS_TIMES_CELLS // cells, FEWEST_STARS), MOST_STARS)
    trees = np.array_split(np.arange(len(stars.members)), math.ceil(len(stars.members) / most))
    return [_tree_of(Stars(*(part[own] for part in stars))) for own in trees]
