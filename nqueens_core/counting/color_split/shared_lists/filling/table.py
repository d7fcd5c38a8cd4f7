"""Fills one color's table for one set of roots: the placements of its first quarter."""

import random
from itertools import permutations

import numpy as np

from nqueens_core.compiled.compiler import Array, helper, kernel
from nqueens_core.compiled.lanes import Width
from nqueens_core.compiled.sheets import add_by_lane
from nqueens_core.counting.color_split import twin
from nqueens_core.counting.color_split.shared_lists.filling.last_rows import Tally, count_lists, new_tally
from nqueens_core.counting.color_split.shared_lists.filling.lists import NO_ROOM, Lists, gather, new_lists, plant
from nqueens_core.counting.color_split.shared_lists.filling.quarter import Quarter, quarter_of, roots_of
from nqueens_core.counting.color_split.shared_lists.filling.routes import Routes, bits_by_set, routes_to
from nqueens_core.counting.color_split.shared_lists.filling.stars import NARROW, WIDE, Stars, cover
from nqueens_core.counting.color_split.shared_lists.slab import EVEN, ODD, on_board
from nqueens_core.counting.color_split.spot_check import any_place, require_cell
from nqueens_core.counting.plan import timed

# Boards of the last level are gathered, counted and dropped so many at a time, to stay in the nearest cache.
RUN = 512  # 128 to 2,048 are as fast
CELLS_TIMED_WHOLE, STARS_TIMED = 500_000, 2
FEWEST_FOR_LISTS = 3  # queens in the second quarter: one to place, and two to count


@helper
def _make_level(
    level: int, star: int, stars: Stars, quarter: Quarter, routes: Routes, lists: Lists, tally: Tally, width: Width
) -> bool:
    """Add a queen in the star's row for this level. The last level is counted as it is made. False if out of room."""
    first_list, stop_list = routes.levels[level], routes.levels[level + 1]
    row, first = stars.hub_rows[star, level - 1], lists.starts[first_list]
    is_last, uncounted = level == stars.hub_rows.shape[1], first_list
    for target in range(first_list, stop_list):
        stop = gather(lists, target, routes.sources, level, quarter.diagonals[row], width)
        if stop == NO_ROOM:
            return False
        if is_last and (stop - first >= RUN or target + 1 == stop_list):
            count_lists(uncounted, target + 1, star, stars, quarter, routes, lists, tally, width)
            uncounted, lists.starts[target + 1] = target + 1, first
    return True


@kernel
def _add_to_table(
    table: Array, roots: Array, stars: Stars, quarter: Quarter, routes: Routes, lists: Lists, tally: Tally, width: Width
) -> bool:
    """table[row set, cell] += the ways to fill `quarter` on top of any of the roots. False if out of room."""
    if not plant(lists, roots, width):
        return False
    last, hub_rows = stars.hub_rows.shape[1], stars.hub_rows
    for star in range(len(hub_rows)):
        first_new = 1  # the levels above it are still there from the star before
        while star and first_new < last and hub_rows[star, first_new - 1] == hub_rows[star - 1, first_new - 1]:
            first_new += 1
        for level in range(first_new, last + 1):
            if not _make_level(level, star, stars, quarter, routes, lists, tally, width):
                return False
        for lane in range(0, WIDE if stars.is_wide[star] else NARROW, NARROW):
            for cell in range(0, table.shape[1], NARROW):
                add_by_lane(table, stars.members[star], cell, tally.counts, lane)
    return True


class TableFiller:
    """Fills tables[row set of the second quarter, its column set], for one row set of the first quarter after another.

    A table has a spare last row, its cells are padded to whole squares, and they stick at their largest value.
    """

    def __init__(self, n: int, root_parity: int, root_columns: int, column_sets: list[int], width: Width) -> None:
        self._n, self._root_parity = n, root_parity
        self._first, self._second = quarter_of(n, root_parity, EVEN), quarter_of(n, 1 - root_parity, ODD)
        self._root_columns, self._column_sets, self._width = root_columns, column_sets, width
        self._uses_lists = column_sets[0].bit_count() >= FEWEST_FOR_LISTS
        if self._uses_lists:
            self._routes = routes_to(column_sets, self._second.columns)
            self._lists = new_lists(self._routes.levels[-1])
            self._roots_at_once = len(self._lists.boards)

    def take_tile(self, row_sets: list[int], rounds: int) -> None:
        """Choose the second quarter's row sets, and spend so many rounds on finding good stars for them."""
        self._row_sets = row_sets
        if self._uses_lists:
            self._stars = cover(tuple(row_sets), tuple(self._second.rows.tolist()), rounds)

    def fill(self, table: Array, root_rows: int) -> None:
        roots = roots_of(self._first, root_rows, self._root_columns)
        if self._uses_lists:
            self._fill_by_lists(table, roots, self._stars)
        else:
            self._fill_by_trying_all(table, roots)

    def check_a_cell(self, table: Array, root_rows: int) -> None:
        """For a table that has just been filled."""
        n, parity = self._n, self._root_parity
        row_set, cell = place = any_place(len(self._row_sets), len(self._column_sets))
        rows = on_board(n, parity, root_rows) | on_board(n, 1 - parity, self._row_sets[row_set])
        columns = on_board(n, EVEN, self._root_columns) | on_board(n, ODD, self._column_sets[cell])
        require_cell(table, place, twin.count_placements(n, parity, rows, columns))

    def time_part(self, table: Array, root_rows: int, rng: random.Random) -> float:
        """The seconds that `fill` would take. Of a large table, only a few neighboring stars are timed."""
        if table.size <= CELLS_TIMED_WHOLE or not self._uses_lists:
            return timed(self.fill, table, root_rows)[1]
        roots, listing = timed(roots_of, self._first, root_rows, self._root_columns)
        every = len(self._stars.members)
        first = rng.randrange(every)

        def seconds_for(stars: int) -> float:
            some = Stars(*(part[np.arange(first, first + stars) % every] for part in self._stars))
            roots_at_once = self._roots_at_once
            _, seconds = timed(self._fill_by_lists, table, roots, some)
            # A slab finds out only once how many roots fit, so a try that did so is not typical.
            return seconds if self._roots_at_once == roots_at_once else seconds_for(stars)

        # The first star makes upper levels that would have been there already, so its time is taken off.
        timed_stars = min(STARS_TIMED, every)
        return listing + (seconds_for(1 + timed_stars) - seconds_for(1)) * every / timed_stars

    def _fill_by_lists(self, table: Array, roots: Array, stars: Stars) -> None:
        """Where the lists outgrow their room, start again with fewer roots at a time."""
        while True:
            table.fill(0)
            parts = -(-len(roots) // self._roots_at_once)
            fixed = stars, self._second, self._routes, self._lists, new_tally(table), self._width
            some = (roots[len(roots) * i // parts : len(roots) * (i + 1) // parts] for i in range(parts))
            if all(_add_to_table(table, part, *fixed) for part in some):
                return
            if parts == len(roots):
                raise MemoryError("the lists of a single root outgrew their room")
            self._roots_at_once = max(1, len(roots) // parts // 2)

    def _fill_by_trying_all(self, table: Array, roots: Array) -> None:
        """For the quarters of two queens or fewer that small boards have."""
        quarter = self._second
        rows = quarter.rows[bits_by_set(np.array(self._row_sets), len(quarter.rows))]
        columns = quarter.columns[bits_by_set(np.array(self._column_sets), len(quarter.columns))]
        table.fill(0)
        for order in permutations(range(rows.shape[1])):
            boards = np.broadcast_to(roots, (len(rows), len(columns), len(roots)))
            fits = np.ones(boards.shape, bool)
            for row, column in enumerate(order):
                needed = quarter.diagonals[rows[:, row, None, None], columns[None, :, column, None]]
                fits, boards = fits & (needed & ~boards == 0), boards ^ needed
            table[: len(rows), : len(columns)] += fits.sum(axis=2, dtype=table.dtype)
