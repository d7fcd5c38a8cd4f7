"""Turns a job's totals into table rows, and checks counts against what is known of them."""

import math
from collections.abc import Container
from functools import cache
from typing import NamedTuple

from jobs.ledger.lines import NOT_FRESH
from jobs.ledger.totals import Total
from jobs.tables import schema
from jobs.tables.folder import StoredRows, Tables
from jobs.tables.schema import COUNTS, FIRST_ROW, PIECE_OF_TABLE, TABLE_OF_PIECE, Row
from nqueens_core import published
from nqueens_core.counting.classes import queen_classes, rook_classes
from nqueens_core.counting.first_row.plans import by_column
from nqueens_core.counting.job import FORMULA, Job
from nqueens_core.counting.plan import Counts
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_COUNTED

SECONDS_TO_ESTIMATE = 3  # which gives about 1%
MOST_STANDARD_ERRORS = 5
BY_COLUMN = "the count by column"  # the key under which a board's counts may include those by first row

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


def _classes(piece: str, n: int, counts: Row) -> int:
    if piece == "rook":
        return rook_classes(n, counts["solutions"])
    return queen_classes(n, counts["solutions"], counts["half_turn"], counts["quarter_turn"])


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
            classes = _classes(piece, n, counts)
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


def counts_of_rows(stored: StoredRows) -> Row:
    if stored.table == FIRST_ROW:
        columns = [row["solutions"] for row in stored.rows]
        return {"solutions": sum(columns), BY_COLUMN: columns}
    return {count: value for count, value in stored.rows[0].items() if count in COUNTS}


def differing_counts(one: Row, other: Row) -> list[str]:
    """Leaving out those that follow from others."""
    differing = [count for count in one if count != "fundamental" and one[count] != other.get(count, one[count])]
    return [count for count in differing if count != BY_COLUMN or "solutions" not in differing]


def why_wrong(stored: StoredRows) -> str | None:
    found = contradictions(PIECE_OF_TABLE[stored.table], stored.n, counts_of_rows(stored))
    return found[0].reason if found else None


def require_right_rows(tables: Tables, to_count: Container[tuple[str, int]] = ()) -> None:
    """A wrong row must not be copied on, so it is refused, unless its table and n are `to_count`."""
    for stored in tables.stored_rows():
        if (stored.table, stored.n) not in to_count and (reason := why_wrong(stored)):
            advice = f"Delete it {stored.how_to_delete}"
            raise InputError(f"{stored.where} in {tables.folder} has a wrong row: {reason}. {advice}")


def _by_column(n: int, by_distance: Counts) -> list[int]:
    return by_column(n, (*by_distance, *[0] * n))


def counts_of_job(job: Job, totals: dict[str, Total]) -> Row:
    """Those for which every unit has a result, and none is disputed."""
    if job.method == FORMULA:
        return {"solutions": math.factorial(job.n)}
    counts: Row = {count: sum(total.counts()) for count, total in totals.items() if total.has_a_sum}
    if job.by_first_row and "solutions" in counts:
        counts[BY_COLUMN] = _by_column(job.n, totals["solutions"].counts())
    return counts


def could_have_written(job: Job, totals: dict[str, Total], stored: StoredRows) -> bool:
    """Whether the rows come from this job's units, as they stand or as they stood before results were overruled."""
    if stored.n != job.n or stored.table not in schema.tables_of(job):
        return False
    if not totals or not all(total.is_whole for total in totals.values()):
        return False
    counts = counts_of_rows(stored)
    if stored.table == FIRST_ROW:
        return any(_by_column(job.n, one) == counts[BY_COLUMN] for one in totals["solutions"].possible_counts())
    is_possible = (counts[count] in map(sum, total.possible_counts()) for count, total in totals.items())
    return stored.rows[0]["method"] == job.method and all(is_possible)


def _check(job: Job, solutions: int, totals: dict[str, Total]) -> str:
    if job.n in REFERENCES[job.piece]["solutions"].values:
        word = schema.OEIS
    elif claim := claimed_solutions(job.piece, job.n):
        word = schema.CLAIM if solutions == claim else schema.DIFFERS
    else:
        word = schema.ESTIMATE if job.piece == "queen" else schema.UNCHECKED
    if not (totals and totals["solutions"].plan.families):
        return word
    return f"{word} + {schema.SLIDE_CHECK_HOLDS if totals['solutions'].slide_check_holds() else schema.NO_SLIDE_CHECK}"


def _cpu_seconds(totals: list[Total]) -> float:
    """Of the latest fresh count that is whole, or else of the first count."""
    begun = (fresh for total in totals for fresh in total.done)
    whole = (fresh for fresh in begun if all(total.done[fresh] == total.units for total in totals))
    latest = max(whole, default=NOT_FRESH)
    return round(sum(total.cpu_microseconds[latest] for total in totals) / 1e6, 3)


def rows_of(job: Job, totals: dict[str, Total]) -> dict[str, list[Row]]:
    """The rows of each table, for a job that is whole and not in doubt."""
    counts = counts_of_job(job, totals)
    columns = counts.pop(BY_COLUMN, None)
    row = {
        "n": job.n,
        **counts,
        "fundamental": _classes(job.piece, job.n, counts),
        "method": job.method,
        "check": _check(job, counts["solutions"], totals),
        "cpu_seconds": _cpu_seconds(list(totals.values())),
    }
    tables = {TABLE_OF_PIECE[job.piece]: [row]}
    if columns:
        tables[FIRST_ROW] = [{"n": job.n, "column": i, "solutions": count} for i, count in enumerate(columns)]
    return tables
