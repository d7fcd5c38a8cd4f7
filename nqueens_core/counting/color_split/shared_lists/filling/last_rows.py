"""Counts the ways to fill the last two rows of each row set of a star, without placing them.

A lane of a vector belongs to one row set, and its bits to eight boards. The boards that take queens on two squares
are the bits common to those squares' lanes.
"""

from typing import NamedTuple

import numpy as np

from nqueens_core.compiled.bit_counts import MOST_REGISTERS, count_common_bits
from nqueens_core.compiled.compiler import Array, helper, inlined, signed, unrolled, unsigned
from nqueens_core.compiled.lanes import LANES, Width, lowest_bit, store
from nqueens_core.compiled.llvm import SQUARE
from nqueens_core.compiled.scratch import reused
from nqueens_core.compiled.sheets import (
    add_half_sheets,
    add_sheets,
    lanes_in,
    load_from_sheets,
    load_repeated,
    pick,
    slice_words,
    words_in,
)
from nqueens_core.counting.color_split.shared_lists.filling.lists import Lists
from nqueens_core.counting.color_split.shared_lists.filling.quarter import MOST_LINES, Quarter
from nqueens_core.counting.color_split.shared_lists.filling.routes import COLUMN_BITS, COLUMN_MASK, Routes
from nqueens_core.counting.color_split.shared_lists.filling.stars import APART, FIRST, SECOND, Stars

VECTORS_A_COLUMN = 2 * (MOST_REGISTERS + 1)


class Tally(NamedTuple):
    counts: Array  # [cell, lane] for the star in hand
    free: Array  # [column, register, FIRST or SECOND row, lane]: the boards on which that square is free


class _Fixed(NamedTuple):
    """What is the same for all the lists of one star."""

    sheets: Array
    rising: int  # as in `Quarter`
    falling: int
    lanes: Array  # the star's own part of `Stars.lanes`
    is_wide: bool
    tally: Tally
    width: Width


def new_tally(table: Array) -> Tally:
    counts = reused("tallies", (table.shape[1], SQUARE), table.dtype)
    counts.fill(0)
    return Tally(counts, reused("free", (MOST_LINES * VECTORS_A_COLUMN * LANES,), np.uint8))


@inlined
def _place(column: int, register: int, row: int, width: Width) -> int:
    """Where a vector starts in `Tally.free`."""
    return (column * VECTORS_A_COLUMN + 2 * register + row) * lanes_in(width)


@inlined
def _find_free(registers: int, first: int, columns: int, fixed: _Fixed) -> None:
    """Fill `Tally.free` for these columns, from so many registers of sheets, which start at the word `first`."""
    sheets, rising, falling, lanes, _, tally, width = fixed
    first_rows, second_rows = load_repeated(lanes, FIRST * SQUARE, width), load_repeated(lanes, SECOND * SQUARE, width)
    while columns:
        column = lowest_bit(columns)
        columns &= columns - 1
        for register in range(registers):
            byte = 8 * (first + register * words_in(width))
            by_row = load_from_sheets(sheets, byte + rising + column, width)
            by_row = by_row & load_from_sheets(sheets, byte + falling - column, width)
            store(tally.free, _place(column, register, FIRST, width), pick(by_row, first_rows))
            store(tally.free, _place(column, register, SECOND, width), pick(by_row, second_rows))


@inlined
def _count_pairs(registers: int, pairs: Array, is_wide: bool, fixed: _Fixed) -> None:
    """Count the boards that take the first row's queen in one column of a pair, and the second row's in the other."""
    (counts, free), width = fixed.tally, fixed.width
    stride = _place(0, 1, FIRST, width)
    for index in range(len(pairs)):
        pair = signed(pairs[index])
        left, right, cell = pair & COLUMN_MASK, pair >> COLUMN_BITS & COLUMN_MASK, pair >> 2 * COLUMN_BITS
        one_way = _place(left, 0, FIRST, width), _place(right, 0, SECOND, width)
        other_way = _place(right, 0, FIRST, width), _place(left, 0, SECOND, width)
        no_attack = load_repeated(fixed.lanes, (APART + right - left) * SQUARE, width)
        if is_wide:
            ways = count_common_bits(free, (one_way, other_way), stride, registers, width)
            add_sheets(counts, cell * SQUARE, ways & no_attack)
        else:  # the other way has lanes of its own
            ways = count_common_bits(free, (one_way,), stride, registers, width)
            add_half_sheets(counts, cell * SQUARE, ways & no_attack)


@unrolled(MOST_REGISTERS)
def _count_sheets(registers: int, first: int, columns: int, pairs: Array, fixed: _Fixed) -> None:
    _find_free(registers, first, columns, fixed)
    if fixed.is_wide:  # each branch is compiled for its own kind of star
        _count_pairs(registers, pairs, True, fixed)
    else:
        _count_pairs(registers, pairs, False, fixed)


@helper
def count_lists(
    first_list: int,
    stop_list: int,
    star: int,
    stars: Stars,
    quarter: Quarter,
    routes: Routes,
    lists: Lists,
    tally: Tally,
    width: Width,
) -> None:
    """Add to the tally the ways to finish the boards of these neighboring last lists. Their boards are used up."""
    for at in range(lists.starts[first_list], lists.starts[stop_list], words_in(width)):
        slice_words(lists.boards, at, lists.boards, at, width)
    fixed = _Fixed(lists.boards, quarter.rising, quarter.falling, stars.lanes[star], stars.is_wide[star], tally, width)
    lists_above = routes.levels[-2]
    for number in range(first_list, stop_list):
        first, stop, place = lists.starts[unsigned(number)], lists.starts[unsigned(number + 1)], number - lists_above
        pairs = routes.pairs[routes.first_pair[unsigned(place)] : routes.first_pair[unsigned(place + 1)]]
        columns = routes.open_columns[unsigned(place)]
        while first < stop:
            registers = min((stop - first) // words_in(width), MOST_REGISTERS)
            _count_sheets(registers, first, columns, pairs, fixed)
            first += registers * words_in(width)
