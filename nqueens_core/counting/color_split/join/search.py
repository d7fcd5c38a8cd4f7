"""Counts a block with vectors. `color_split/twin.py` is the shorter statement of the result.

Each color has two quarters that share only diagonals. One quarter's placements are packed into
batches, the other's probe them, and the fits make that color's table. A block's count is the
weighted sum of white[sets] x black[the lines left over].
"""

import random
from typing import Any

import numpy as np

from nqueens_core.compiled.compiler import Array, compile_for, kernel
from nqueens_core.compiled.lanes import WORD, WORDS, Width
from nqueens_core.compiled.llvm import SQUARE
from nqueens_core.compiled.scratch import reused
from nqueens_core.counting.color_split import twin
from nqueens_core.counting.color_split.block import ANY_COLUMN, Block
from nqueens_core.counting.color_split.join.batches import BATCH, Batches, assign_by_group, assign_freely, pack
from nqueens_core.counting.color_split.join.dense_sweep import dense_sweep
from nqueens_core.counting.color_split.join.placements import Placements, column_sets, describe_rows, list_placements
from nqueens_core.counting.color_split.join.probes import Probes, Terms, prepare_probes
from nqueens_core.counting.color_split.join.sieve import (
    SieveIndex,
    choose_sieve,
    count_supersets,
    index_by_sieve,
    patterns_of,
)
from nqueens_core.counting.color_split.join.sparse_sweep import sparse_sweep
from nqueens_core.counting.color_split.spot_check import any_place, require_cell, some_of
from nqueens_core.counting.plan import timed

_FIRST_GUESS = 1 << 20  # placements on one row set
_LARGEST_SIEVE = 16


class _JoinQuarter:
    """Some row sets of one parity, crossed with some column sets of one parity."""

    def __init__(self, block: Block, rows: list[int], row_parity: int, columns: list[int], column_parity: int) -> None:
        self.queens = rows[0].bit_count()
        self.rows = describe_rows(block, rows, row_parity, column_parity)
        self.columns = column_sets(columns, block.lines(column_parity))

    def placements(self, row_set: int, first_queen_in: int = ANY_COLUMN) -> Placements:
        return list_placements(self.rows[row_set], self.columns, first_queen_in, _FIRST_GUESS)

    def all_placements(self) -> tuple[Array, Array]:
        """The size of each group, and the diagonals of every placement."""
        lists = [self.placements(row_set)[:2] for row_set in range(len(self.rows))]
        return np.concatenate([np.diff(starts) for starts, _ in lists]), np.concatenate([found for _, found in lists])


class _JoinColor:
    """One color's packed quarter, ready for each row set of its probing quarter."""

    def __init__(self, n: int, packed: _JoinQuarter, probing: _JoinQuarter, width: Width) -> None:
        # The more of the queens a color holds, the fewer pairs fit. With fewer than n/2 + 2, the sparse sweep
        # is up to 1.7 times slower below n=25.
        sparse = 2 * (packed.queens + probing.queens) >= n + 4
        self.sweep = sparse_sweep if sparse else dense_sweep
        # Below seven rows, three parts are 7 to 10% slower than two.
        self.parts = 3 if sparse or probing.queens >= 7 else 2
        self.probing, self.width, self.planes = probing, width, min(2 * n + 1, WORD)

        sizes, diagonals = packed.all_placements()
        typical = probing.placements(len(probing.rows) // 2).diagonals
        # A larger sieve leaves the dense sweep fewer probes, but listing them costs what it saves.
        size = min((len(diagonals) // BATCH).bit_length() + (3 if sparse else 1), _LARGEST_SIEVE)
        self.sieve = choose_sieve(diagonals, typical, size)
        probes_left = count_supersets(patterns_of(~typical, self.sieve), size)
        strongest_first = np.append(np.argsort(probes_left[1:], kind="stable") + 1, 0)

        patterns = patterns_of(diagonals, self.sieve)
        if sparse:
            slots, shared = assign_freely(patterns, size, strongest_first)
        else:
            index = index_by_sieve(diagonals, self.sieve)
            slots, shared = assign_by_group(np.append(0, sizes.cumsum()), index, patterns, strongest_first)
        groups = np.repeat(np.arange(len(sizes), dtype=np.uint16), sizes)
        self.batches = pack(slots, shared, diagonals, groups, self.planes)

    def fill(self, table: Array, row_set: int, first_queen_in: int = ANY_COLUMN) -> None:
        """table[packed row set, packed column set, probe column set] = the placements of this color."""
        placements = self.probing.placements(row_set, first_queen_in)
        probes = prepare_probes(placements, self.probing.rows[row_set], self.parts, self.sieve, self.planes)
        values = reused("nodes", ((self.planes + len(probes.nodes.terms)) * WORDS,), np.int64)
        table.fill(0)
        self.sweep(self.batches, probes, values, table.reshape(-1, table.shape[-1]), self.width)


def compile_sweeps(width: Width, cell_type: Any) -> None:
    """They take nearly half of the join's time to compile, and a count reaches them last."""
    words, grid = np.zeros(0, np.int64), np.zeros((0, 0), np.int64)
    batches = Batches(np.zeros((0, 0, 0), np.int64), np.zeros((0, 0), np.uint16), words)
    probes = Probes(Terms(words, SieveIndex(words, grid)), words, Placements(words, words, words), words, 3)
    for sweep in (dense_sweep, sparse_sweep):
        compile_for(sweep, batches, probes, words, np.zeros((0, 0), cell_type), width)


@kernel
def _join(
    white: Array, even_row: int, black: Array, packed_weights: Array, probe_weights: Array
) -> tuple[Any, Any, Any]:
    """The weighted sum of products for one even row set, as its low and high 32 bits, and the largest cell.

    It covers under 2^24 cells with weights under 2^8, so neither sum can overflow.
    """
    low = high = np.uint64(0)
    largest = black.dtype.type(0)
    for odd_row in range(black.shape[0]):
        for packed in range(black.shape[1]):
            whites, blacks = white[odd_row, even_row, packed], black[odd_row, packed]
            row_low = row_high = np.uint64(0)
            for probe in range(len(probe_weights)):
                largest = max(largest, whites[probe], blacks[probe])
                pairs = np.uint64(whites[probe]) * np.uint64(blacks[probe])
                row_low += np.uint64(np.uint32(pairs)) * np.uint64(probe_weights[probe])
                row_high += (pairs >> np.uint64(32)) * np.uint64(probe_weights[probe])
            low += row_low * np.uint64(packed_weights[packed])
            high += row_high * np.uint64(packed_weights[packed])
    return low, high, largest


def _white(block: Block, width: Width) -> _JoinColor:
    packed = _JoinQuarter(block, block.even_rows, 0, block.packed_columns, block.packed_parity)
    return _JoinColor(
        block.n, packed, _JoinQuarter(block, block.odd_rows, 1, block.probe_columns, 1 - block.packed_parity), width
    )


def _black(block: Block, width: Width) -> _JoinColor:
    packed, probe = block.packed_parity, 1 - block.packed_parity
    even_rows, odd_rows = block.left_over(block.even_rows, 0), block.left_over(block.odd_rows, 1)
    return _JoinColor(
        block.n,
        _JoinQuarter(block, odd_rows, 1, block.left_over(block.packed_columns, packed), packed),
        _JoinQuarter(block, even_rows, 0, block.left_over(block.probe_columns, probe), probe),
        width,
    )


def _cells(block: Block) -> tuple[int, int]:
    """The shape of a table's cells for one even and one odd row set."""
    return len(block.packed_columns), -(-len(block.probe_columns) // SQUARE) * SQUARE


def _check_white(block: Block, table: Array, odd: int) -> None:
    even, packed, probe = place = any_place(len(table), len(block.packed_columns), len(block.probe_columns))
    sets = block.even_rows[even], block.packed_columns[packed], block.odd_rows[odd], block.probe_columns[probe]
    require_cell(table, place, twin.count_cell(block, 0, sets))


def _check_black(block: Block, table: Array, even: int, first_queen_in: int) -> None:
    odd, packed, probe = place = any_place(len(table), len(block.packed_columns), len(block.probe_columns))
    odd_rows, packed_columns, even_rows, probe_columns = (
        block.left_over([white], parity)[0]
        for white, parity in (
            (block.odd_rows[odd], 1),
            (block.packed_columns[packed], block.packed_parity),
            (block.even_rows[even], 0),
            (block.probe_columns[probe], 1 - block.packed_parity),
        )
    )
    sets = odd_rows, packed_columns, even_rows, probe_columns
    require_cell(table, place, twin.count_cell(block, 1, sets, first_queen_in))


def time_part(block: Block, width: Width, rng: random.Random) -> float:
    """The seconds that `count_block` would take, from one random table of each color."""
    seconds, evens, odds = 0.0, len(block.even_rows), len(block.odd_rows)
    first_columns = [columns for columns in block.first_queen_in if columns]
    for make, packed_sets, probing_sets, first_queen_in in (
        (_white, evens, odds, [ANY_COLUMN]),
        (_black, odds, evens, first_columns),
    ):
        color, packing = timed(make, block, width)
        table = reused("black", (packed_sets, *_cells(block)), np.uint16)
        _, filling = timed(color.fill, table, rng.randrange(probing_sets), rng.choice(first_queen_in))
        seconds += packing + filling * probing_sets * len(first_queen_in)
        del color
    weights = np.ones(table.shape[1], np.uint32), np.ones(table.shape[2], np.uint32)
    return (
        seconds
        + evens * len(first_columns) * timed(_join, table.reshape(odds, 1, *table.shape[1:]), 0, table, *weights)[1]
    )


def count_block(block: Block, width: Width, cell_type: Any) -> list[int]:
    """One total for each of `block.first_queen_in`. A table cell too large for `cell_type` raises."""
    shape = _cells(block)
    white = reused("white", (len(block.odd_rows), len(block.even_rows), *shape), cell_type)
    black = reused("black", (len(block.odd_rows), *shape), cell_type)

    color = _white(block, width)
    for odd_row in range(len(block.odd_rows)):
        color.fill(white[odd_row], odd_row)
    for odd_row in some_of(len(block.odd_rows)):
        _check_white(block, white[odd_row], odd_row)
    del color  # so that the two colors' batches are never in memory together

    color = _black(block, width)
    packed_weights, probe_weights = np.array(block.packed_weights, np.uint32), np.zeros(shape[1], np.uint32)
    probe_weights[: len(block.probe_weights)] = block.probe_weights
    totals = [0] * len(block.first_queen_in)
    checked = some_of(len(block.even_rows))
    for even_row, weight in enumerate(block.even_row_weights):
        for i, columns in enumerate(block.first_queen_in):
            if not columns:
                continue
            color.fill(black, even_row, columns)
            if even_row in checked:
                _check_black(block, black, even_row, columns)
            low, high, largest = _join(white, even_row, black, packed_weights, probe_weights)
            if largest == np.iinfo(cell_type).max:
                raise OverflowError(f"a table cell of n={block.n} passed {np.dtype(cell_type)}")
            totals[i] += weight * (low + (high << 32))
    return totals
