"""Counts the ways to fill the last two rows of each row set of a star, without placing them.

A lane of a vector belongs to one row set, and its bits to eight boards. The boards that take queens on two squares
are the bits common to those squares' lanes.
"""

from typing import Any, NamedTuple

import numpy as np

from nqueens_core.compiled.compiler import Array, helper, inlined, signed, unrolled, unsigned
from nqueens_core.compiled.lanes import LANES, Width, bits_in_each, lowest_bit, store
from nqueens_core.compiled.llvm import SQUARE
from nqueens_core.compiled.scratch import reused
from nqueens_core.compiled.sheets import (
    add_half_sheets,
    add_sheets,
    lanes_in,
    load_from_sheets,
    load_register,
    load_repeated,
    pick,
    slice_words,
    words_in,
)
from nqueens_core.counting.color_split.shared_lists.filling.lists import Lists
from nqueens_core.counting.color_split.shared_lists.filling.quarter import MOST_LINES, Quarter
from nqueens_core.counting.color_split.shared_lists.filling.routes import COLUMN_BITS, COLUMN_MASK, Routes
from nqueens_core.counting.color_split.shared_lists.filling.stars import APART, FIRST, SECOND, Stars

MOST_REGISTERS = 15  # of sheets at a time. Each adds up to 16 to a byte.
VECTORS_A_COLUMN = 2 * (MOST_REGISTERS + 1)


class Tally(NamedTuple):
    counts: Array  # [cell, lane] for the star in hand
    free: Array  # [column, register, FIRST or SECOND row, lane]: the boards on which that square is free


def new_tally(table: Array) -> Tally:
    counts = reused("tallies", (table.shape[1], SQUARE), table.dtype)
    counts.fill(0)
    return Tally(counts, reused("free", (MOST_LINES * VECTORS_A_COLUMN * LANES,), np.uint8))


@inlined
def _place(column: int, register: int, row: int, width: Width) -> int:
    """Where a vector starts in `Tally.free`."""
    return (column * VECTORS_A_COLUMN + 2 * register + row) * lanes_in(width)


@inlined
def _find_free(
    registers: int, sheets: Array, first: int, columns: int, quarter: Quarter, lanes: Array, free: Array, width: Width
) -> None:
    first_rows, second_rows = load_repeated(lanes, FIRST * SQUARE, width), load_repeated(lanes, SECOND * SQUARE, width)
    while columns:
        column = lowest_bit(columns)
        columns &= columns - 1
        for register in range(registers):
            byte = 8 * (first + register * words_in(width))
            by_row = load_from_sheets(sheets, byte + quarter.rising + column, width)
            by_row = by_row & load_from_sheets(sheets, byte + quarter.falling - column, width)
            store(free, _place(column, register, FIRST, width), pick(by_row, first_rows))
            store(free, _place(column, register, SECOND, width), pick(by_row, second_rows))


@inlined
def _ways(free: Array, one: int, other: int, register: int, is_wide: bool, width: Width) -> Any:
    """How many boards take the first row's queen in one column and the second's in the other, or else the reverse."""
    both = load_register(free, _place(one, register, FIRST, width), width)
    ways = bits_in_each(both & load_register(free, _place(other, register, SECOND, width), width))
    if is_wide:
        both = load_register(free, _place(other, register, FIRST, width), width)
        ways = ways + bits_in_each(both & load_register(free, _place(one, register, SECOND, width), width))
    return ways


@inlined
def _count_pairs(registers: int, pairs: Array, is_wide: bool, lanes: Array, tally: Tally, width: Width) -> None:
    for index in range(len(pairs)):
        pair = signed(pairs[index])
        left, right, cell = pair & COLUMN_MASK, pair >> COLUMN_BITS & COLUMN_MASK, pair >> 2 * COLUMN_BITS
        ways = _ways(tally.free, left, right, signed(0), is_wide, width)
        for register in range(1, registers):
            ways = ways + _ways(tally.free, left, right, register, is_wide, width)
        ways = ways & load_repeated(lanes, (APART + right - left) * SQUARE, width)
        if is_wide:
            add_sheets(tally.counts, cell * SQUARE, ways)
        else:
            add_half_sheets(tally.counts, cell * SQUARE, ways)


@unrolled(MOST_REGISTERS)
def _count_sheets(
    registers: int,
    sheets: Array,
    first: int,
    columns: int,
    pairs: Array,
    quarter: Quarter,
    lanes: Array,
    is_wide: bool,
    tally: Tally,
    width: Width,
) -> None:
    _find_free(registers, sheets, first, columns, quarter, lanes, tally.free, width)
    if is_wide:  # each branch is compiled for its own kind of star
        _count_pairs(registers, pairs, True, lanes, tally, width)
    else:
        _count_pairs(registers, pairs, False, lanes, tally, width)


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
    lanes, is_wide, lists_above = stars.lanes[star], stars.is_wide[star], routes.levels[-2]
    for number in range(first_list, stop_list):
        first, stop, place = lists.starts[unsigned(number)], lists.starts[unsigned(number + 1)], number - lists_above
        pairs = routes.pairs[routes.first_pair[unsigned(place)] : routes.first_pair[unsigned(place + 1)]]
        columns = routes.open_columns[unsigned(place)]
        while first < stop:
            registers = min((stop - first) // words_in(width), MOST_REGISTERS)
            _count_sheets(registers, lists.boards, first, columns, pairs, quarter, lanes, is_wide, tally, width)
            first += registers * words_in(width)
