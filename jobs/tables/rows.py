"""Turns a job's totals into table rows, and checks rows against what is published."""

import logging
import math
from collections.abc import Container
from typing import Any

from jobs.errors import Failure
from jobs.ledger.totals import Total
from jobs.tables.folder import Tables
from jobs.tables.schema import FIRST_ROW, QUEENS, TABLE_OF_PIECE, Row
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


def _classes(piece: str, row: Row) -> int:
    try:
        if piece == "rook":
            return rook_classes(row["n"], row["solutions"])
        return queen_classes(row["n"], row["solutions"], row["half_turn"], row["quarter_turn"])
    except ArithmeticError as error:
        raise Failure(f"WRONG COUNT: {error}") from error


def _require(n: int, what: str, counted: Any, source: str, expected: Any) -> None:
    if counted != expected:
        raise Failure(f"WRONG COUNT for n={n}: {what} is {counted}, but {source} gives {expected}")


def check_row(piece: str, row: Row) -> str:
    """What the row was compared with, for its `check` column. Raises `Failure` if it is wrong."""
    n, sources, notes = row["n"], [], []
    for column, reference in REFERENCES[piece].items():
        if n in reference.values and column in row:
            _require(n, column, row[column], f"OEIS {reference.source}", reference.values[n])
            sources.append(reference.source)
    if sources:
        notes.append(f"matches OEIS {' '.join(sources)}")
    if piece == "rook":
        _require(n, "solutions", row["solutions"], "n!", math.factorial(n))
    elif n in published.QUEENS_CLAIMED:
        claim = published.QUEENS_CLAIMED[n]
        notes.insert(0, MATCHES_CLAIM if row["solutions"] == claim else f"{DIFFERS_FROM_CLAIM} {claim}")
    if n >= 2:
        classes = _classes(piece, row)
        _require(n, "fundamental", row.get("fundamental", classes), "Burnside's lemma", classes)
        notes.append("whole number of classes")
    return " + ".join(notes)


def _compare_with_estimate(n: int, solutions: int) -> str:
    from nqueens_core.counting.monte_carlo import estimate_solutions  # it loads Numba

    value, margin = estimate_solutions(n, SECONDS_TO_ESTIMATE, seed=0)
    errors = abs(solutions - value) / (margin / 2)
    verdict = AGREES_WITH_ESTIMATE if errors <= MOST_STANDARD_ERRORS else f"{DIFFERS} from the Monte Carlo estimate"
    return f"{verdict} {value:.4g} ({errors:.1f} standard errors apart)"


def short_check(row: Row) -> str:
    """The `check` column in one word, which is about `solutions` alone."""
    verdicts = {DIFFERS: DIFFERS, MATCHES_CLAIM: "claim", AGREES_WITH_ESTIMATE: "estimate"}
    verdicts |= {references["solutions"].source: "OEIS" for references in REFERENCES.values()}
    return next((word for sign, word in verdicts.items() if sign in row["check"]), "-")


def _check_columns(n: int, columns: list[int], total: Row | None) -> None:
    if total:
        _require(n, "the sum over the columns", sum(columns), "the total", total["solutions"])
    if n in published.QUEENS_FIRST_ROW:
        source = f"OEIS {published.QUEENS_FIRST_ROW_SOURCE}"
        _require(n, "the count by column", columns, source, published.QUEENS_FIRST_ROW[n])


def check_stored_rows(tables: Tables, name: str, n: int) -> None:
    """Raises `Failure` if what the table has for this n could not have been written."""
    rows = tables.rows[name][n]
    if name == FIRST_ROW:
        _check_columns(n, [row["solutions"] for row in rows], tables.row(QUEENS, n))
        return
    piece = next(piece for piece, table in TABLE_OF_PIECE.items() if table == name)
    if n > MOST_COUNTED[piece]:
        raise Failure(f"n={n} is past the largest board that can be counted")
    check_row(piece, *rows)


def require_right_rows(tables: Tables, to_count: Container[tuple[str, int]] = ()) -> None:
    """A wrong row must not be copied on. It is dropped if its table and n are `to_count`, and refused if not."""
    for name, by_n in tables.rows.items():
        for n in list(by_n):
            try:
                check_stored_rows(tables, name, n)
            except Failure as failure:
                if (name, n) not in to_count:
                    raise InputError(f"the table {name} has a wrong row: {failure}. Mend it or delete it") from None
                log.warning("The table %s has a wrong row, which this run replaces: %s", name, failure)
                del by_n[n]


def rows_of(job: Job, totals: dict[str, Total]) -> dict[str, list[Row]]:
    """The checked rows of each table, from the total of each of the job's counts."""
    for total in totals.values():
        if not total.is_whole:
            raise Failure(total.describe_missing())
    row: Row = {"n": job.n} | {count: sum(total.counts) for count, total in totals.items()}
    if job.method == FORMULA:
        row["solutions"] = math.factorial(job.n)
    check_row(job.piece, row)  # first without the classes, so that an error names the count that is off
    row["fundamental"] = _classes(job.piece, row)
    row |= {
        "method": job.method,
        "check": check_row(job.piece, row),
        "cpu_seconds": round(sum(total.cpu_microseconds for total in totals.values()) / 1e6, 3),
    }
    if job.piece == "queen" and job.n not in published.QUEENS.values:
        row["check"] += f" + {_compare_with_estimate(job.n, row['solutions'])}"
    tables = {TABLE_OF_PIECE[job.piece]: [row]}
    if job.by_first_row:
        columns = by_column(job.n, totals["solutions"].counts)
        _check_columns(job.n, columns, row)
        tables[FIRST_ROW] = [{"n": job.n, "column": i, "solutions": count} for i, count in enumerate(columns)]
    return tables
