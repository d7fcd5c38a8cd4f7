"""Ledgers name units by split and number. If this fails, give the changed plan a new name and pin that."""

import hashlib

import pytest

from nqueens_core.counting.color_split import ColorSplit, ColorSplitByFirstRow
from nqueens_core.counting.first_row import FirstRow, HalfTurn, QuarterTurn, RookSearch

MEANINGS = {
    "first-row.1": "e045ce52d54b325e",
    "rook-first-row.1": "b461f6d627f588b5",
    "half-turn.1": "ee5d68461540671b",
    "quarter-turn.1": "7ce81fa4cb442c59",
    "color-split.1": "d4fb2b0aa56dfd62",
    "color-split-by-first-row.1": "fa928a52a6b804bc",
}


def meaning(kind):
    digest = hashlib.sha256()
    for n in range(1, 21 if kind is RookSearch else 33):
        plan = kind(n)
        for unit in (i * (plan.units - 1) // 12 for i in range(13)):
            content = list(vars(plan.block(unit)).values()) if isinstance(plan, ColorSplit) else plan.prefix(unit)
            digest.update(repr((plan.split, plan.units, content)).encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("kind", [FirstRow, RookSearch, HalfTurn, QuarterTurn, ColorSplit, ColorSplitByFirstRow])
def test_a_split_keeps_its_meaning(kind):
    assert meaning(kind) == MEANINGS[kind.name]
