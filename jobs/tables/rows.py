"""Turns a job's totals into table rows, and checks rows against what is published."""

import math
from typing import Any

from jobs.errors import Failure
from jobs.ledger.totals import Total
from jobs.tables.folder import Tables
from jobs.tables.schema import FIRST_ROW, QUEENS, TABLE_OF_PIECE, Row
from nqueens_core import published
from nqueens_core.counting.classes import queen_classes, rook_classes
from nqueens_core.counting.first_row.plans import by_column
from nqueens_core.counting.job import FORMULA, Job

MATCHES_CLAIM, DIFFERS_FROM_CLAIM = "matches the unrefereed claim", "DIFFERS from the unrefereed claim"

_REFERENCES = {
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
    for column, reference in _REFERENCES[piece].items():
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


def short_check(row: Row) -> str:
    """The `check` column in one word, which is about `solutions` alone."""
    verdicts = {DIFFERS_FROM_CLAIM: "DIFFERS", MATCHES_CLAIM: "claim"}
    verdicts |= {references["solutions"].source: "OEIS" for references in _REFERENCES.values()}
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
    else:
        check_row(next(piece for piece, table in TABLE_OF_PIECE.items() if table == name), *rows)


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
        "cpu_seconds": round(math.fsum(total.cpu_seconds for total in totals.values()), 3),
    }
    tables = {TABLE_OF_PIECE[job.piece]: [row]}
    if job.by_first_row:
        columns = by_column(job.n, totals["solutions"].counts)
        _check_columns(job.n, columns, row)
        tables[FIRST_ROW] = [{"n": job.n, "column": i, "solutions": count} for i, count in enumerate(columns)]
    return tables
