"""Counts rooks as the permanent of the m x m matrix of allowed squares, by Ryser's formula (1963).

    permanent = sum over the sets S of columns of (-1)^(m - |S|) x product over the rows of (the row's squares in S)

That is 2^m terms, however many squares are blocked. Nijenhuis and Wilf saw that any number may be taken from each row's
factor without changing the sum. We choose those *offsets* so that over 90% of the terms are zero, and pass over such
terms 64 at a time. The rest are multiplied out in whole numbers, so nothing is rounded.
"""

from typing import NamedTuple

import numpy as np

from nqueens_core.compiled.compiler import Array, helper, kernel, self_test
from nqueens_core.compiled.lanes import bit_count, lowest_bit
from nqueens_core.solving.deadline import Deadline

LOW_COLUMNS = 10  # A set of columns has a low part among these, which tables cover, and a high part among the rest.
HIGH_PARTS_A_BURST = 1 << 12  # some milliseconds, after which an interrupt or a time limit is seen
SAMPLED_SETS = 4096  # from which the offsets are chosen
# A term is built by long multiplication. Five factors of under 64, times a digit and with a carry, fit a signed word.
DIGIT_BITS, ROWS_A_GROUP = 32, 5


class _Terms(NamedTuple):
    """A row's factor is its `low_factors` item, plus its squares in the high part."""

    low_factors: Array  # [low part, row], with rows of ones to fill the last group
    high_squares: Array  # [row], as a bit mask
    nonzero: Array  # [row, its squares in the high part]: a bit for each low part that gives a factor other than zero


@helper
def _multiply_out(sign: int, low_factors: Array, high_counts: Array, digits: Array) -> None:
    """Write one term's digits, the lowest first. Only the highest can be negative."""
    digits[0] = sign
    for group in range(len(digits) - 1):
        factor, carry = 1, 0
        for i in range(ROWS_A_GROUP):
            row = np.uint64(group * ROWS_A_GROUP + i)
            factor *= low_factors[row] + high_counts[row]
        for place in range(group + 1):
            carry += digits[place] * factor
            digits[place], carry = carry & (1 << DIGIT_BITS) - 1, carry >> DIGIT_BITS
        digits[group + 1] = carry


@kernel
def _add_terms(terms: _Terms, first_high_part: int, high_parts: int) -> Array:
    """For each digit's place, the sum over the terms with these high parts, each with the sign (-1)^|S|."""
    rows, words = terms.low_factors.shape[1], terms.nonzero.shape[2]
    totals, digits = np.zeros(rows // ROWS_A_GROUP + 1, np.int64), np.zeros(rows // ROWS_A_GROUP + 1, np.int64)
    high_counts, wanted = np.zeros(rows, np.int64), np.zeros(words, np.int64)
    for high in range(first_high_part, first_high_part + high_parts):
        wanted[:] = -1
        for row in range(len(terms.high_squares)):
            count = high_counts[row] = bit_count(high & terms.high_squares[row])
            for word in range(words):
                wanted[word] &= terms.nonzero[row, count, word]
        for word in range(words):
            bits = wanted[word]
            while bits:
                low, bits = 64 * word + lowest_bit(bits), bits & bits - 1
                _multiply_out(1 - 2 * (bit_count(high ^ low) & 1), terms.low_factors[low], high_counts, digits)
                for place in range(len(digits)):
                    totals[place] += digits[place]
    return totals


def _offsets(allowed: Array) -> Array:
    """For each row in turn, its commonest number of squares among the sampled sets whose term is not yet zero."""
    sets = np.random.default_rng(0).integers(2, size=(min(SAMPLED_SETS, 1 << len(allowed)), len(allowed)))
    offsets = []
    for row in allowed:
        squares = sets @ row
        offsets.append(np.bincount(squares).argmax() if len(sets) else row.sum() // 2)
        sets = sets[squares != offsets[-1]]
    return np.array(offsets)


def _terms(allowed: Array, low_columns: int) -> _Terms:
    m, low_parts = len(allowed), 1 << low_columns
    members = np.arange(low_parts)[:, None] >> np.arange(low_columns) & 1
    factors = members @ allowed[:, :low_columns].T - _offsets(allowed)
    is_nonzero = np.zeros((m, m - low_columns + 1, max(64, low_parts)), np.bool_)
    is_nonzero[:, :, :low_parts] = factors.T[:, None, :] != -np.arange(m - low_columns + 1)[:, None]
    return _Terms(
        np.pad(factors, ((0, 0), (0, -m % ROWS_A_GROUP)), constant_values=1).astype(np.int8, order="C"),
        allowed[:, low_columns:] @ (1 << np.arange(m - low_columns)),
        np.packbits(is_nonzero, axis=2, bitorder="little").view(np.int64),
    )


def _permanent(allowed: Array, deadline: Deadline) -> int:
    m, low_columns = len(allowed), min(len(allowed), LOW_COLUMNS)
    terms, high_parts, total = _terms(allowed, low_columns), 1 << m - low_columns, 0
    for first in range(0, high_parts, HIGH_PARTS_A_BURST):
        deadline.check()
        totals = _add_terms(terms, first, min(HIGH_PARTS_A_BURST, high_parts - first)).tolist()
        total += sum(digit << DIGIT_BITS * place for place, digit in enumerate(totals))
    return -total if m % 2 else total


@self_test("permanent")
def _prepare() -> bool:
    """Fourteen rooks off a long diagonal are the derangements, whose number passes one digit."""
    return _permanent(1 - np.eye(14, dtype=np.int64), Deadline(None)) == 32_071_101_049


def permanent(allowed: list[list[bool]], deadline: Deadline) -> int:
    """For a square matrix of 1 to 63 rows."""
    _prepare()
    return _permanent(np.array(allowed, np.int64), deadline)
