"""What a caller asks a run to count, and which jobs that means in a folder that is not empty."""

import logging
from dataclasses import dataclass

from jobs import arguments
from jobs.batch.schedule import WHOLE, Shard, units_left, work_left
from jobs.ledger.reading import Ledger
from jobs.phrases import duration
from jobs.tables.folder import Tables
from jobs.tables.rows import why_wrong
from jobs.tables.schema import FIRST_ROW, TABLE_OF_PIECE, Row, tables_of
from jobs.tables.verdict import judge
from nqueens_core.counting.job import AUTO, FORMULA, Job
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_COUNTED, check_piece

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    piece: str
    sizes: range
    method: str
    by_first_row: bool
    fresh: bool
    shard: Shard
    jobs: list[Job]  # one for each size, as a new folder would get them

    def covers(self, piece: str, n: int) -> bool:
        return piece == self.piece and n in self.sizes

    @property
    def rows_to_count(self) -> set[tuple[str, int]]:
        """Each as its table and its n. A shard makes none."""
        return {(name, job.n) for job in self.jobs for name in tables_of(job) if self.shard == WHOLE}

    @classmethod
    def checked(
        cls,
        max_n: int,
        *,
        min_n: int,
        piece: str,
        method: str,
        by_first_row: bool,
        fresh: bool,
        shard: str | tuple[int, int] | None,
    ) -> "Request":
        check_piece(piece)
        max_n = arguments.in_range(max_n, "max_n", 0, MOST_COUNTED[piece])
        min_n = arguments.in_range(min_n, "min_n", 0)
        if min_n > max_n:
            raise InputError(f"min_n {min_n} is above max_n {max_n}", "min_n", "max_n")
        sizes = range(min_n, max_n + 1)
        jobs = [Job.choose(piece, n, method, bool(by_first_row)) for n in sizes]
        return cls(piece, sizes, method, bool(by_first_row), bool(fresh), Shard.parse(shard), jobs)


def jobs_to_run(request: Request, ledger: Ledger, tables: Tables, resumable: list[Job]) -> list[Job]:
    """`resumable` are the jobs whose fresh count is not over."""
    candidates = resumable if request.fresh else ledger.jobs()
    stored = [job for job in candidates if job.piece == request.piece and job.splits]
    if request.fresh or request.method != AUTO:
        return [next((job for job in stored if _can_stand_for(job, new, request)), new) for new in request.jobs]
    usable = [job for job in stored if job.by_first_row or not request.by_first_row]
    chosen = (_choose(new, [job for job in usable if job.n == new.n], request, ledger, tables) for new in request.jobs)
    return [job for job in chosen if job]


def _can_stand_for(stored: Job, new: Job, request: Request) -> bool:
    """A stored job goes on with its own splits, even if its method has newer ones."""
    if request.method == AUTO:
        return stored.n == new.n and (stored.by_first_row or not request.by_first_row)
    return (stored.n, stored.method, stored.by_first_row) == (new.n, new.method, new.by_first_row)


def _choose(new: Job, stored: list[Job], request: Request, ledger: Ledger, tables: Tables) -> Job | None:
    """`new` is the job that an empty folder would get. None if there is nothing to do."""

    def work_for(job: Job) -> float:
        return sum(work_left(total, units_left(total, request.shard)) for total in ledger.totals_of(job).values())

    if row := _finished_row(new, request, tables):
        # Running the job behind the row counts nothing, unless it has units to mend.
        behind = [job for job in stored if job.method == row["method"] and ledger.total(job.plans["solutions"]).present]
        return min(behind, key=work_for, default=None)
    begun = [job for job in stored if ledger.total(job.plans["solutions"]).present]
    if not begun or new.method == FORMULA:
        return new
    job = min(begun, key=work_for)
    if job.splits != new.splits and (left := work_for(job)):
        saving = left - work_for(new)
        log.log(
            logging.WARNING if saving > 0 else logging.INFO,
            "%s resumes by %s, with about %s of CPU left; switching by --method %s would save %s",
            job,
            job.method,
            duration(left),
            new.method,
            f"about {duration(saving)}" if saving > 0 else "nothing",
        )
    return job


def _finished_row(job: Job, request: Request, tables: Tables) -> Row | None:
    """The table's row, if the tables have all that is asked, and it is right. A shard wants units, not rows."""
    name = TABLE_OF_PIECE[job.piece]
    needed = [name, FIRST_ROW] if request.by_first_row and job.by_first_row else [name]
    stored = [stored for stored in tables.stored_rows() if stored.n == job.n and stored.table in tables_of(job)]
    is_there = all(job.n in tables.rows[table] for table in needed) and not any(map(why_wrong, stored))
    return tables.row(name, job.n) if is_there and request.shard == WHOLE else None


def resumable_jobs(shard: Shard, ledger: Ledger, tables: Tables) -> list[Job]:
    """Those whose fresh count is not over.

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


def fresh_numbers(jobs: list[Job], resumable: list[Job], ledger: Ledger) -> dict[Job, int]:
    """The number of each job's fresh count. Shards that start together choose alike, and later ones join them.

    A job that an interrupted command had finished shares its number with one that it had not, and so is left alone.
    """
    resumed = {ledger.latest_fresh(job) for job in jobs if job in resumable}
    new = 1 + max((total.latest_fresh for total in ledger.totals.values()), default=0)
    return {job: ledger.latest_fresh(job) if ledger.latest_fresh(job) in resumed else new for job in jobs}
