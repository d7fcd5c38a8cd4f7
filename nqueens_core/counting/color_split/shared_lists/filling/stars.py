"""Covers a tile of row sets with stars. A *star* is row sets that share all their rows but two: its *hub*.

Each lane of a vector belongs to one row set. The two last queens can stand on two columns in two ways, so a *wide*
star of up to 16 row sets tries each way in turn. A *narrow* one of up to 8 gives each way a lane, for half the work.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nqueens_core.compiled.compiler import Array
from nqueens_core.compiled.llvm import SQUARE
from nqueens_core.counting.color_split.shared_lists.filling.hubs import Choices, choose_stars
from nqueens_core.counting.color_split.shared_lists.filling.quarter import MOST_LINES
from nqueens_core.counting.color_split.shared_lists.filling.routes import bits_by_set, without_two

WIDE, NARROW = SQUARE, SQUARE // 2
FIRST, SECOND, APART = range(3)  # the vectors of `Stars.lanes`

# What a board costs in each step, roughly. A try is charged for the boards that it makes, too. These only steer the
# choice of stars, and a third more or less of any changes the speed by about 2%.
TO_TRY, TO_SLICE, FOR_A_COLUMN, FOR_A_PAIR = 1.6, 2.0, 0.35, 0.3


class Stars(NamedTuple):
    """In order of their hubs, so that neighbors begin with the same rows."""

    hub_rows: Array  # [star, level]: the most central first, since those leave the fewest boards
    is_wide: Array
    members: Array  # [star, lane]: a row set's place in the tile, or one past the last for a lane not in use
    # [star, FIRST or SECOND, lane]: the last two rows.
    # [star, APART + d, lane]: all ones, unless queens in those rows and d columns apart would attack each other.
    lanes: Array


def _expected_boards(row_sets: Array, lines: int, queens: int) -> Array:
    """For each root, once these rows are filled. The chance that a square is free is fitted to n = 24 to 30."""
    bits = bits_by_set(row_sets, lines)[:, ::-1]
    level, outwardness = np.arange(bits.shape[1]), 1 - bits / lines
    free = np.exp((queens + level) / lines * (0.9 * outwardness**2 - 2.1))
    boards: Array = np.prod((lines - level) * free, axis=1)
    return boards


def _rooms(lines: int, queens: int) -> list[int]:
    """The sizes of a hub's possible stars.

    A row set's hubs together have more room than there are other row sets to take it, so none is ever left out.
    """
    hubs, unused = math.comb(queens, 2), lines - queens
    rivals = queens * unused + hubs * math.comb(unused, 2)  # the sets that differ from it in one row or two
    return [NARROW] + [WIDE] * max(1, (rivals // hubs - NARROW) // WIDE + 1)


def _choices(row_sets: Array, lines: int, queens: int) -> tuple[Choices, Array]:
    """What `choose_stars` has to choose from, and the hub of each possible star."""
    hubs, hubs_of = np.unique(without_two(row_sets, lines)[0], return_inverse=True)
    by_level = [hubs]
    for _ in range(queens - 3):
        by_level.append(np.unique(by_level[-1] & by_level[-1] - 1))  # without the outermost row
    level_costs = [
        TO_TRY * (lines - level) * _expected_boards(rows & rows - 1, lines, queens)
        for level, rows in zip(range(queens - 3, -1, -1), by_level, strict=True)
    ]
    open_lines, rooms = lines - queens + 2, _rooms(lines, queens)
    last_boards = _expected_boards(hubs, lines, queens)
    star_costs = [  # few stars share a whole hub, so each pays for its own last level
        level_costs[0]
        + last_boards * (TO_SLICE + FOR_A_COLUMN * open_lines + FOR_A_PAIR * math.comb(open_lines, 2) * room / WIDE)
        for room in rooms
    ]
    hub_of_star, beginnings = np.tile(hubs, len(rooms)), np.concatenate(by_level)[len(hubs) :]
    node = np.full(1 << lines, -1)
    node[beginnings] = len(hub_of_star) + np.arange(len(beginnings))
    every = np.concatenate([hub_of_star, beginnings])
    choices = Choices(
        stars_of=np.hstack([hubs_of.reshape(len(row_sets), -1) + i * len(hubs) for i in range(len(rooms))]),
        room=np.repeat(rooms, len(hubs)),
        parent=node[every & every - 1],
        cost=np.concatenate(star_costs + level_costs[1:]),
    )
    return choices, hub_of_star


@lru_cache(maxsize=256)
def cover(tile: tuple[int, ...], rows: tuple[int, ...], rounds: int) -> Stars:
    """For ranked sets of three or more, whose bits stand for `rows`. More rounds find a cheaper cover."""
    row_sets, row_of_bit = np.array(tile, np.int64), np.array(rows, np.int64)
    choices, hub_of_star = _choices(row_sets, len(rows), tile[0].bit_count())
    star_of = choose_stars(choices, rounds)
    hub_of = hub_of_star[star_of]
    order = np.lexsort((star_of, hub_of))
    places_by_star = np.split(order, np.flatnonzero(np.diff(star_of[order])) + 1)
    last_two = row_of_bit[bits_by_set(row_sets ^ hub_of, len(rows))]

    members = np.full((len(places_by_star), SQUARE), len(tile), np.int64)
    lanes = np.zeros((len(places_by_star), APART + MOST_LINES, SQUARE), np.uint8)
    for star, places in enumerate(places_by_star):
        members[star, : len(places)] = places
        lanes[star, [FIRST, SECOND], : len(places)] = last_two[places].T
        if len(places) <= NARROW:
            lanes[star, [SECOND, FIRST], NARROW:] = lanes[star, [FIRST, SECOND], :NARROW]
    rows_apart = np.abs(lanes[:, FIRST].astype(int) - lanes[:, SECOND])
    lanes[:, APART:] = 255 * (rows_apart[:, None] != np.arange(MOST_LINES)[:, None])
    hubs = hub_of[[places[0] for places in places_by_star]]
    hub_rows = np.ascontiguousarray(row_of_bit[bits_by_set(hubs, len(rows))[:, ::-1]])
    return Stars(hub_rows, np.array([len(places) > NARROW for places in places_by_star]), members, lanes)
