"""A board's counts as a job's units give them and as a table shows them, in one form so that they can be compared."""

import math

from jobs.ledger.totals import Total
from jobs.tables import schema
from jobs.tables.folder import StoredRows
from jobs.tables.schema import COUNTS, FIRST_ROW, Row
from nqueens_core.counting.classes import queen_classes, rook_classes
from nqueens_core.counting.first_row.plans import by_column
from nqueens_core.counting.job import FORMULA, Job
from nqueens_core.counting.plan import Counts

BY_COLUMN = "the count by column"  # the key under which a board's counts may include those by first row


def counts_of_job(job: Job, totals: dict[str, Total]) -> Row:
    """Those for which every unit has a result, and none is disputed."""
    if job.method == FORMULA:
        return {"solutions": math.factorial(job.n)}
    counts: Row = {count: sum(total.counts()) for count, total in totals.items() if total.has_a_sum}
    if job.by_first_row and "solutions" in counts:
        counts[BY_COLUMN] = _by_column(job.n, totals["solutions"].counts())
    return counts


def counts_of_rows(stored: StoredRows) -> Row:
    if stored.table == FIRST_ROW:
        columns = [row["solutions"] for row in stored.rows]
        return {"solutions": sum(columns), BY_COLUMN: columns}
    return {count: value for count, value in stored.rows[0].items() if count in COUNTS}


def differing_counts(one: Row, other: Row) -> list[str]:
    """Leaving out those that follow from others."""
    differing = [count for count in one if count != "fundamental" and one[count] != other.get(count, one[count])]
    return [count for count in differing if count != BY_COLUMN or "solutions" not in differing]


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


def classes_of(piece: str, n: int, counts: Row) -> int:
    if piece == "rook":
        return rook_classes(n, counts["solutions"])
    return queen_classes(n, counts["solutions"], counts["half_turn"], counts["quarter_turn"])


def _by_column(n: int, by_distance: Counts) -> list[int]:
    return by_column(n, (*by_distance, *[0] * n))
