"""Which jobs a request means in a folder that is not empty: new ones, or stored ones that it goes on with."""

import logging

from jobs.batch.request import Request
from jobs.batch.schedule import WHOLE, Shard, units_left, work_left
from jobs.ledger.lines import NOT_FRESH
from jobs.ledger.reading import Ledger
from jobs.phrases import duration
from jobs.tables.folder import Tables
from jobs.tables.schema import FIRST_ROW, TABLE_OF_PIECE, Row, tables_of
from jobs.verdict.checks import why_wrong
from jobs.verdict.judging import judge
from nqueens_core.counting.job import AUTO, FORMULA, Job

log = logging.getLogger(__name__)


def choose_jobs(request: Request, ledger: Ledger, tables: Tables) -> dict[Job, int]:
    """At most one for each size, with the number of its fresh count, or NOT_FRESH."""
    if request.fresh:  # It goes on with a fresh count that is not over, and otherwise begins one.
        resumable = _with_open_fresh_count(request.shard, ledger, tables)
        return _fresh_numbers([_stored_or(new, resumable, request) for new in request.jobs], resumable, ledger)
    stored = ledger.jobs()
    if request.method != AUTO:  # A method that is named is always used, even where the table has the row.
        return {_stored_or(new, stored, request): NOT_FRESH for new in request.jobs}
    chosen = (_least_work(new, _stand_ins(new, stored, request), request, ledger, tables) for new in request.jobs)
    return {job: NOT_FRESH for job in chosen if job}


def _stand_ins(new: Job, stored: list[Job], request: Request) -> list[Job]:
    """The stored jobs that give what `new` would. Each goes on with its own splits, even if its method has newer."""
    same_board = [job for job in stored if (job.piece, job.n) == (new.piece, new.n) and job.splits]
    if request.method == AUTO:
        return [job for job in same_board if job.by_first_row or not request.by_first_row]
    return [job for job in same_board if (job.method, job.by_first_row) == (new.method, new.by_first_row)]


def _stored_or(new: Job, stored: list[Job], request: Request) -> Job:
    return next(iter(_stand_ins(new, stored, request)), new)


def _least_work(new: Job, stored: list[Job], request: Request, ledger: Ledger, tables: Tables) -> Job | None:
    """The begun job that has the least work left, or else `new`. None if there is nothing to do."""

    def work_for(job: Job) -> float:
        return sum(work_left(total, units_left(total, request.shard)) for total in ledger.totals_of(job).values())

    begun = [job for job in stored if ledger.total(job.plans["solutions"]).present]
    if row := _finished_row(new, request, tables):
        # Running the job behind the row counts nothing, unless it has units to mend.
        return min((job for job in begun if job.method == row["method"]), key=work_for, default=None)
    if not begun or new.method == FORMULA:
        return new
    job = min(begun, key=work_for)
    if job.splits != new.splits and (left := work_for(job)):
        _advise_on_switching(job, new, left, saving=left - work_for(new))
    return job


def _advise_on_switching(job: Job, new: Job, seconds_left: float, saving: float) -> None:
    resumes = f"{job} resumes by {job.method}, with about {duration(seconds_left)} of CPU left"
    if saving > 0:
        log.warning("%s; switching by --method %s would save about %s", resumes, new.method, duration(saving))
    else:
        log.info("%s; switching by --method %s would save nothing", resumes, new.method)


def _finished_row(job: Job, request: Request, tables: Tables) -> Row | None:
    """The table's row, if the tables have all that is asked, and it is right. A shard wants units, not rows."""
    name = TABLE_OF_PIECE[job.piece]
    needed = [name, FIRST_ROW] if request.by_first_row and job.by_first_row else [name]
    stored = [stored for stored in tables.stored_rows() if stored.n == job.n and stored.table in tables_of(job)]
    is_there = all(job.n in tables.rows[table] for table in needed) and not any(map(why_wrong, stored))
    return tables.row(name, job.n) if is_there and request.shard == WHOLE else None


def _with_open_fresh_count(shard: Shard, ledger: Ledger, tables: Tables) -> list[Job]:
    """The jobs whose fresh count is not over.

    It is over once it has this shard's units and all the others that the folder holds, and its board needs no mending.
    """
    if not (begun := list(filter(ledger.latest_fresh, ledger.jobs()))):
        return []
    verdict = judge(ledger, [tables])
    to_mend = verdict.doubts.keys() | verdict.overruled_rows

    def lacks_units(job: Job) -> bool:
        fresh, totals = ledger.latest_fresh(job), ledger.totals_of(job).values()
        return any(total.done[fresh] < total.present or units_left(total, shard, fresh) for total in totals)

    return [job for job in begun if (job.piece, job.n) in to_mend or lacks_units(job)]


def _fresh_numbers(jobs: list[Job], resumable: list[Job], ledger: Ledger) -> dict[Job, int]:
    """The number of each job's fresh count. Shards that start together choose alike, and later ones join them.

    A job that an interrupted command had finished shares its number with one that it had not, and so is left alone.
    """
    resumed = {ledger.latest_fresh(job) for job in jobs if job in resumable}
    new = 1 + max((total.latest_fresh for total in ledger.totals.values()), default=0)
    return {job: ledger.latest_fresh(job) if ledger.latest_fresh(job) in resumed else new for job in jobs}
