"""Turns a job's totals into table rows."""

from jobs.ledger.lines import NOT_FRESH
from jobs.ledger.totals import Total
from jobs.tables import schema
from jobs.tables.schema import FIRST_ROW, TABLE_OF_PIECE, Row
from jobs.verdict.checks import REFERENCES, claimed_solutions
from jobs.verdict.counts import BY_COLUMN, classes_of, counts_of_job
from nqueens_core.counting.job import Job


def rows_of(job: Job, totals: dict[str, Total]) -> dict[str, list[Row]]:
    """The rows of each table, for a job that is whole and not in doubt."""
    counts = counts_of_job(job, totals)
    columns = counts.pop(BY_COLUMN, None)
    row = {
        "n": job.n,
        **counts,
        "fundamental": classes_of(job.piece, job.n, counts),
        "method": job.method,
        "check": _check(job, counts["solutions"], totals),
        "cpu_seconds": _cpu_seconds(list(totals.values())),
    }
    tables = {TABLE_OF_PIECE[job.piece]: [row]}
    if columns:
        tables[FIRST_ROW] = [{"n": job.n, "column": i, "solutions": count} for i, count in enumerate(columns)]
    return tables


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
