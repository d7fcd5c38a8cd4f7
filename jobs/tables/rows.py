"""Turns a job's totals into table rows, and checks rows against what is published."""

import math
from typing import Any

from jobs.errors import Failure
from jobs.ledger.totals import Total
from jobs.tables.formats import Row
from nqueens_core import published
from nqueens_core.counting.classes import queen_classes, rook_classes
from nqueens_core.counting.first_row.plans import by_column
from nqueens_core.counting.job import Job

DIFFERS_FROM_CLAIM = "DIFFERS from the unrefereed claim"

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
        notes.insert(
            0, "matches the unrefereed claim" if row["solutions"] == claim else f"{DIFFERS_FROM_CLAIM} {claim}"
        )
    if n >= 2:
        classes = _classes(piece, row)
        _require(n, "fundamental", row.get("fundamental", classes), "Burnside's lemma", classes)
        notes.append("whole number of classes")
    return " + ".join(notes)


def check_columns(n: int, columns: list[int]) -> None:
    if n in published.QUEENS_FIRST_ROW:
        source = f"OEIS {published.QUEENS_FIRST_ROW_SOURCE}"
        _require(n, "the count by column", columns, source, published.QUEENS_FIRST_ROW[n])


def rows_of(job: Job, totals: list[Total]) -> dict[str, list[Row]]:
    """The checked rows of each table, from the totals of the job's plans."""
    for total in totals:
        if not total.is_whole:
            raise Failure(total.describe_missing())
    counts = [sum(total.counts) for total in totals] if totals else [math.factorial(job.n)]
    row: Row = {"n": job.n} | dict(zip(("solutions", "half_turn", "quarter_turn"), counts, strict=False))
    check_row(job.piece, row)  # first without the classes, so that an error names the count that is off
    row["fundamental"] = _classes(job.piece, row)
    row |= {
        "method": job.method,
        "check": check_row(job.piece, row),
        "cpu_seconds": round(math.fsum(total.cpu_seconds for total in totals), 3),
    }
    tables = {f"{job.piece}s": [row]}
    if job.by_first_row:
        columns = by_column(job.n, totals[0].counts)
        _require(job.n, "the sum over the columns", sum(columns), "the total", row["solutions"])
        check_columns(job.n, columns)
        tables["queens_first_row"] = [{"n": job.n, "column": i, "solutions": count} for i, count in enumerate(columns)]
    return tables
