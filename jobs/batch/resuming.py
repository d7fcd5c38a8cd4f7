"""What the method `auto` does in a folder that is not empty: it wastes nothing that has been counted."""

import logging

from jobs.batch.progress import duration
from jobs.batch.request import Request
from jobs.batch.schedule import WHOLE, Shard, expected_work, share
from jobs.errors import Failure
from jobs.ledger.store import Ledger
from jobs.tables.folder import Tables
from jobs.tables.rows import check_stored_rows
from jobs.tables.schema import FIRST_ROW, TABLE_OF_PIECE, Row
from nqueens_core.counting.job import AUTO, FORMULA, Job
from nqueens_core.counting.plan import Plan

log = logging.getLogger(__name__)


def jobs_to_run(request: Request, ledger: Ledger, tables: Tables) -> list[Job]:
    if request.method != AUTO or request.fresh:
        return request.jobs
    stored = [job for job in ledger.jobs() if job.piece == request.piece and job.splits]
    usable = [job for job in stored if job.by_first_row or not request.by_first_row]
    chosen = (_choose(new, [job for job in usable if job.n == new.n], request, ledger, tables) for new in request.jobs)
    return [job for job in chosen if job]


def _choose(new: Job, stored: list[Job], request: Request, ledger: Ledger, tables: Tables) -> Job | None:
    """`new` is the job that an empty folder would get. None if there is nothing to do."""

    def work_left(job: Job) -> float:
        return _work_left(job, ledger, request.shard)

    if row := _finished_row(new, request, tables):
        # Running the job behind the row counts nothing, unless it has units to mend.
        behind = [job for job in stored if job.method == row["method"] and ledger.size(job.plans["solutions"])]
        return min(behind, key=work_left, default=None)
    begun = [job for job in stored if _stored_units(job.plans["solutions"], ledger)]
    if not begun or new.method == FORMULA:
        return new
    job = min(begun, key=work_left)
    if job.splits != new.splits and (left := work_left(job)):
        saving = left - work_left(new)
        log.log(
            logging.WARNING if saving > 0 else logging.INFO,
            "%s resumes by %s, with about %s of CPU left; switching to %s would save %s",
            job,
            job.method,
            duration(left),
            new.method,
            f"about {duration(saving)}" if saving > 0 else "nothing",
        )
    return job


def _finished_row(job: Job, request: Request, tables: Tables) -> Row | None:
    """The table's row, if the tables have all that is asked and it passes the checks. A shard wants units, not rows."""
    name = TABLE_OF_PIECE[job.piece]
    needed = [name, FIRST_ROW] if request.by_first_row and job.by_first_row else [name]
    if request.shard != WHOLE or any(job.n not in tables.rows[table] for table in needed):
        return None
    try:
        for table in needed:
            check_stored_rows(tables, table, job.n)
    except Failure as failure:
        log.warning("%s: the table's row is not used: %s", job, failure)
        return None
    return tables.row(name, job.n)


def _stored_units(plan: Plan, ledger: Ledger) -> int:
    """A run also adopts the units of an unfinished fresh count."""
    return max(ledger.size(plan, fresh) for fresh in (False, True))


def _work_left(job: Job, ledger: Ledger, shard: Shard) -> float:
    """Units are counted in scattered order, so those that are stored are a fair share of the work."""
    left = 0.0
    for plan in job.plans.values():
        if units := share(plan, shard):
            left += expected_work(plan, units) * max(0, 1 - _stored_units(plan, ledger) / len(units))
    return left
