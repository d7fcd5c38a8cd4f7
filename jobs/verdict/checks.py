"""Checks counts against what is known: the published values, each other, and an estimate."""

import math
from collections.abc import Container
from functools import cache
from typing import NamedTuple

from jobs.tables.folder import StoredRows, Tables
from jobs.tables.schema import COUNTS, PIECE_OF_TABLE, Row
from jobs.verdict.counts import BY_COLUMN, classes_of, counts_of_rows
from nqueens_core import published
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_COUNTED

SECONDS_TO_ESTIMATE = 3  # which gives about 1%
MOST_STANDARD_ERRORS = 5

REFERENCES = {
    "queen": {
        "solutions": published.QUEENS,
        "fundamental": published.QUEENS_FUNDAMENTAL,
        "half_turn": published.QUEENS_HALF_TURN,
        "quarter_turn": published.QUEENS_QUARTER_TURN,
    },
    "rook": {"solutions": published.ROOKS, "fundamental": published.ROOKS_FUNDAMENTAL},
}


class Contradiction(NamedTuple):
    reason: str
    counts: Container[str]  # those that could be the cause


def known_counts(piece: str, n: int) -> dict[str, tuple[str, object]]:
    """Those that are beyond doubt, each with its source."""
    known: dict[str, tuple[str, object]] = {"solutions": ("n!", math.factorial(n))} if piece == "rook" else {}
    for count, reference in REFERENCES[piece].items():
        if n in reference.values:
            known[count] = f"OEIS {reference.source}", reference.values[n]
    if piece == "queen" and n in published.QUEENS_FIRST_ROW:
        known[BY_COLUMN] = f"OEIS {published.QUEENS_FIRST_ROW_SOURCE}", published.QUEENS_FIRST_ROW[n]
    return known


def claimed_solutions(piece: str, n: int) -> int | None:
    return published.QUEENS_CLAIMED.get(n) if piece == "queen" else None


def contradictions(piece: str, n: int, counts: Row) -> list[Contradiction]:
    """With the published counts, and then among these themselves. Some may be missing."""
    if n > MOST_COUNTED[piece]:
        return [Contradiction(f"n={n} is past the largest board that can be counted", ())]

    def wrong(count: str, source: str, expected: object) -> Contradiction:
        reason = f"WRONG COUNT for n={n}: {count} is {counts[count]}, but {source} gives {expected}"
        return Contradiction(reason, [count])

    known = known_counts(piece, n).items()
    if found := [wrong(count, source, value) for count, (source, value) in known if counts.get(count, value) != value]:
        return found
    if BY_COLUMN in counts and sum(counts[BY_COLUMN]) != counts["solutions"]:
        return [wrong("solutions", "the sum over the columns", sum(counts[BY_COLUMN]))]
    if REFERENCES[piece].keys() <= {*counts, "fundamental"}:
        try:
            classes = classes_of(piece, n, counts)
        except ArithmeticError as error:
            return [Contradiction(f"WRONG COUNT: {error}", COUNTS)]
        if counts.get("fundamental", classes) != classes:
            return [wrong("fundamental", "Burnside's lemma", classes)]
    return []


@cache
def _estimate(n: int) -> tuple[float, float]:
    from nqueens_core.counting.monte_carlo import estimate_solutions  # it loads Numba

    return estimate_solutions(n, SECONDS_TO_ESTIMATE, seed=0)


def _distance_from_estimate(n: int, solutions: int) -> tuple[float, str]:
    value, margin = _estimate(n)
    errors = abs(min(solutions, 10**300) - value) / (margin / 2)  # a larger number may not fit a float
    return errors, f"the Monte Carlo estimate {value:.4g} ({errors:.1f} standard errors apart)"


def contradictions_of_estimate(piece: str, n: int, counts: Row) -> list[Contradiction]:
    """An estimate is taken only where the count of solutions is not known."""
    if "solutions" in counts and "solutions" not in known_counts(piece, n):
        errors, estimate = _distance_from_estimate(n, counts["solutions"])
        if errors > MOST_STANDARD_ERRORS:
            return [Contradiction(f"{counts['solutions']} solutions DIFFERS from {estimate}", ["solutions"])]
    return []


def describe_checks(piece: str, n: int, solutions: int) -> str:
    """What a row that stands was compared with."""
    sources = [reference.source for reference in REFERENCES[piece].values() if n in reference.values]
    subject = "matches" if n in REFERENCES[piece]["solutions"].values else "its symmetric counts alone match"
    checks = [f"{subject} OEIS {' '.join(sources)}"] if sources else []
    if solutions == claimed_solutions(piece, n):
        checks.append("matches the unrefereed claim")
    if "solutions" not in known_counts(piece, n):
        checks.append(f"agrees with {_distance_from_estimate(n, solutions)[1]}")
    return ", ".join([*checks, "gives a whole number of classes"])


def why_wrong(stored: StoredRows) -> str | None:
    found = contradictions(PIECE_OF_TABLE[stored.table], stored.n, counts_of_rows(stored))
    return found[0].reason if found else None


def require_right_rows(tables: Tables, to_count: Container[tuple[str, int]] = ()) -> None:
    """A wrong row must not be copied on, so it is refused, unless its table and n are `to_count`."""
    for stored in tables.stored_rows():
        if (stored.table, stored.n) not in to_count and (reason := why_wrong(stored)):
            advice = f"Delete it {stored.how_to_delete}"
            raise InputError(f"{stored.where} in {tables.folder} has a wrong row: {reason}. {advice}")
