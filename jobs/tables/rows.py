"""Turns a job's totals into table rows, and checks rows against what is published."""

import logging
import math
from collections.abc import Container
from functools import cache
from typing import Any

from jobs.errors import Failure
from jobs.ledger.lines import NOT_FRESH
from jobs.ledger.totals import Total
from jobs.tables.folder import Tables
from jobs.tables.schema import FIRST_ROW, PIECE_OF_TABLE, TABLE_OF_PIECE, Row
from nqueens_core import published
from nqueens_core.counting.classes import queen_classes, rook_classes
from nqueens_core.counting.first_row.plans import by_column
from nqueens_core.counting.job import FORMULA, Job
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_COUNTED

log = logging.getLogger(__name__)

DIFFERS = "DIFFERS"
MATCHES_CLAIM, DIFFERS_FROM_CLAIM = "matches the unrefereed claim", f"{DIFFERS} from the unrefereed claim"
AGREES_WITH_ESTIMATE = "agrees with the Monte Carlo estimate"
SLIDE_CHECK_HOLDS, NO_SLIDE_CHECK = "slide check holds", "no slide check"
SECONDS_TO_ESTIMATE = 3  # which gives about 1%
MOST_STANDARD_ERRORS = 5
BY_COLUMN = "the count by column"  # the key under which a row may hold its counts by first row

REFERENCES = {
    "queen": {
        "solutions": published.QUEENS,
        "fundamental": published.QUEENS_FUNDAMENTAL,
        "half_turn": published.QUEENS_HALF_TURN,
        "quarter_turn": published.QUEENS_QUARTER_TURN,
    },
    "rook": {"solutions": published.ROOKS, "fundamental": published.ROOKS_FUNDAMENTAL},
}


def _classes(piece: str, row: Row) -> int | None:
    """None while the row lacks a count that they depend on."""
    if not REFERENCES[piece].keys() <= {*row, "fundamental"}:
        return None
    try:
        if piece == "rook":
            return rook_classes(row["n"], row["solutions"])
        return queen_classes(row["n"], row["solutions"], row["half_turn"], row["quarter_turn"])
    except ArithmeticError as error:
        raise Failure(f"WRONG COUNT: {error}") from error


def _require(row: Row, what: str, source: str, expected: Any) -> None:
    if row.get(what, expected) != expected:
        raise Failure(f"WRONG COUNT for n={row['n']}: {what} is {row[what]}, but {source} gives {expected}")


def check_row(piece: str, row: Row) -> list[str]:
    """What the row was compared with, for its `check` column. Raises `Failure` if it is wrong. It may lack counts."""
    n, sources, notes = row["n"], [], []
    if n > MOST_COUNTED[piece]:
        raise Failure(f"n={n} is past the largest board that can be counted")
    for column, reference in REFERENCES[piece].items():
        if n in reference.values and column in row:
            _require(row, column, f"OEIS {reference.source}", reference.values[n])
            sources.append(reference.source)
    if sources:
        notes.append(f"matches OEIS {' '.join(sources)}")
    if piece == "rook":
        _require(row, "solutions", "n!", math.factorial(n))
    elif n in published.QUEENS_CLAIMED and "solutions" in row:
        claim = published.QUEENS_CLAIMED[n]
        notes.insert(0, MATCHES_CLAIM if row["solutions"] == claim else f"{DIFFERS_FROM_CLAIM} {claim}")
    if BY_COLUMN in row:
        _require(row, "solutions", "the sum over the columns", sum(row[BY_COLUMN]))
        if n in published.QUEENS_FIRST_ROW:
            _require(row, BY_COLUMN, f"OEIS {published.QUEENS_FIRST_ROW_SOURCE}", published.QUEENS_FIRST_ROW[n])
    if n >= 2 and (classes := _classes(piece, row)) is not None:
        _require(row, "fundamental", "Burnside's lemma", classes)
        notes.append("whole number of classes")
    return notes


@cache
def _estimate(n: int) -> tuple[float, float]:
    from nqueens_core.counting.monte_carlo import estimate_solutions  # it loads Numba

    return estimate_solutions(n, SECONDS_TO_ESTIMATE, seed=0)


def check_by_estimate(piece: str, row: Row) -> list[str]:
    """As `check_row`, for the boards that have no published count."""
    if piece != "queen" or "solutions" not in row or row["n"] in published.QUEENS.values:
        return []
    value, margin = _estimate(row["n"])
    errors = abs(min(row["solutions"], 10**300) - value) / (margin / 2)
    distance = f"{value:.4g} ({errors:.1f} standard errors apart)"
    if errors > MOST_STANDARD_ERRORS:
        raise Failure(f"{row['solutions']} solutions {DIFFERS} from the Monte Carlo estimate {distance}")
    return [f"{AGREES_WITH_ESTIMATE} {distance}"]


def short_check(row: Row) -> str:
    """The `check` column in one word, which is about `solutions` alone."""
    verdicts = {DIFFERS: DIFFERS, MATCHES_CLAIM: "claim", AGREES_WITH_ESTIMATE: "estimate"}
    verdicts |= {references["solutions"].source: "OEIS" for references in REFERENCES.values()}
    return next((word for sign, word in verdicts.items() if sign in row["check"]), "-")


def stored_row(tables: Tables, piece: str, n: int) -> Row:
    """All that the tables have for this board, as one row."""
    row = {"n": n} | (tables.row(TABLE_OF_PIECE[piece], n) or {})
    if piece == "queen" and n in tables.rows[FIRST_ROW]:
        row[BY_COLUMN] = [part["solutions"] for part in tables.rows[FIRST_ROW][n]]
    return row


def require_right_rows(tables: Tables, to_count: Container[tuple[str, int]] = ()) -> None:
    """A wrong row must not be copied on. It is dropped if its table and n are `to_count`, and refused if not."""
    for name, by_n in tables.rows.items():
        piece = PIECE_OF_TABLE[name]
        for n in list(by_n):
            try:
                check_row(piece, stored_row(tables, piece, n) if name == FIRST_ROW else by_n[n][0])
            except Failure as failure:
                if (name, n) not in to_count:
                    raise InputError(f"the table {name} has a wrong row: {failure}. Mend it or delete it") from None
                log.warning("The table %s has a wrong row, which this run replaces: %s", name, failure)
                del by_n[n]


def counted_row(job: Job, totals: dict[str, Total]) -> Row:
    """The job's counts that are whole and undisputed."""
    row: Row = {"n": job.n}
    row |= {count: sum(total.counts) for count, total in totals.items() if total.is_whole and not total.disputed}
    if job.method == FORMULA:
        row["solutions"] = math.factorial(job.n)
    if job.by_first_row and "solutions" in row:
        row[BY_COLUMN] = by_column(job.n, (*totals["solutions"].counts, *[0] * job.n))
    return row


def _cpu_seconds(totals: list[Total]) -> float:
    """Of the latest fresh count that is whole, or else of the first count."""
    requests = (request for total in totals for request in list(total.done))
    whole = (request for request in requests if all(total.done[request] == total.units for total in totals))
    latest = max(whole, default=NOT_FRESH)
    return round(sum(total.cpu_microseconds[latest] for total in totals) / 1e6, 3)


def rows_of(job: Job, totals: dict[str, Total]) -> dict[str, list[Row]]:
    """The rows of each table, for a job that is whole and not in doubt."""
    row = counted_row(job, totals)
    row["fundamental"] = _classes(job.piece, row)
    notes = check_row(job.piece, row) + check_by_estimate(job.piece, row)
    if slide_checks := [holds for total in totals.values() for holds in total.slide_checks().values()]:
        notes.append(SLIDE_CHECK_HOLDS if all(slide_checks) else NO_SLIDE_CHECK)
    row |= {"method": job.method, "check": " + ".join(notes), "cpu_seconds": _cpu_seconds(list(totals.values()))}
    tables = {TABLE_OF_PIECE[job.piece]: [row]}
    if columns := row.pop(BY_COLUMN, None):
        tables[FIRST_ROW] = [{"n": job.n, "column": i, "solutions": count} for i, count in enumerate(columns)]
    return tables
