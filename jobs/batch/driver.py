"""Runs jobs: skip the units that the ledger has, count the rest, record them, and publish each finished row."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from jobs import interrupts
from jobs.batch.mending import Mender
from jobs.batch.progress import announce, show_progress
from jobs.batch.request import Request, fresh_numbers, jobs_to_run, resumable_jobs
from jobs.batch.schedule import WHOLE, expected_work, scattered, share, units_left
from jobs.ledger import lines
from jobs.ledger.files import is_live, make_output_folder
from jobs.ledger.writing import WritableLedger
from jobs.tables.folder import Tables
from jobs.tables.publishing import publish
from jobs.tables.rows import require_right_rows
from jobs.tables.schema import TABLE_OF_PIECE, Row
from jobs.tables.verdict import PieceAndSize, Verdict
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.pools import open_pool
from jobs.workers.tasks import Task
from nqueens_core.compiled.settings import require_compiler
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import JOIN, LISTS, search_of
from nqueens_core.errors import Failure, InputError

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 1.0  # small boards finish faster than the tables can be rewritten
SECONDS_BEFORE_RETRY = 600.0  # after a table could not be read or replaced


def run(
    request: Request, out: Path, *, workers: int | None, scheduler: str | None, progress: bool
) -> dict[str, list[Row]]:
    """Count what is asked, and return each table's rows for those sizes. A shard has none."""
    try:
        with open_pool(workers, scheduler) as pool:
            if scheduler is None and not out.exists():  # so that a refusal leaves no new folder
                _require_searches(request.jobs)
            make_output_folder(out)
            tables = Tables(out)
            require_right_rows(tables, request.rows_to_count)
            with closing(WritableLedger(out)) as ledger:
                this_run = _Run(request, ledger, tables, pool, progress)
                if scheduler is None:
                    _require_searches(this_run.jobs_to_count())
                this_run.complete()
    except KeyboardInterrupt as interrupt:
        interrupt.add_note("Finished units are saved; the same command resumes.")
        raise
    return {name: tables.sorted_rows(name, request.sizes if request.shard == WHOLE else ()) for name in tables.rows}


def _require_searches(jobs: list[Job]) -> None:
    """Local workers get this process's environment, so what they would refuse is known before anything is changed."""
    for job in jobs:
        if any(search_of(plan) in (JOIN, LISTS) for plan in job.plans.values()):
            require_compiler(job.method)


@dataclass
class _Assignment:
    """This run's share of one plan."""

    job: Job
    units: Sequence[int]
    fresh: int  # the number of its fresh count, or NOT_FRESH
    left: int


class _Run:
    def __init__(self, request: Request, ledger: WritableLedger, tables: Tables, pool: Pool, progress: bool) -> None:
        self._request, self._ledger, self._tables, self._pool, self._progress = request, ledger, tables, pool, progress
        self._mender = Mender(request, ledger, pool, progress)
        resumable = resumable_jobs(request.shard, ledger, tables) if request.fresh else []
        self._jobs = jobs_to_run(request, ledger, tables, resumable)
        self._fresh = fresh_numbers(self._jobs, resumable, ledger) if request.fresh else {}
        self._assignments = self._assign()
        self._unpublished: set[Job] = set()  # those that it has finished since the last save
        self._went_wrong: set[PieceAndSize] = set()  # the boards that were in doubt as soon as it had counted them
        self._next_save = 0.0

    def complete(self) -> None:
        try:
            self._record_jobs()
            self._mender.mend_units()  # they are few, and should not wait for a count of days
            self._announce_reuse()
            while True:
                self._count()
                verdict = self._mend()
                # A machine that cannot explain its own wrong count may be faulty, so it counts no more.
                if not self._went_wrong or self._went_wrong & verdict.doubts.keys():
                    break
        except BaseException as error:
            self._ledger.commit()
            if self._unpublished:
                self._publish()
            if isinstance(error, InputError):  # from a worker, when it is too late to say that nothing was changed
                raise Failure(str(error)) from error
            raise
        self._report(verdict)

    def _assign(self) -> dict[Plan, _Assignment]:
        assignments, shard = {}, self._request.shard
        for job in self._jobs:
            fresh = self._fresh.get(job, lines.NOT_FRESH)
            for plan in job.plans.values():
                left = units_left(self._ledger.total(plan), shard, fresh)
                assignments[plan] = _Assignment(job, share(plan, shard), fresh, left)
        return assignments

    def _is_counted(self, job: Job) -> bool:
        return not any(self._assignments[plan].left for plan in job.plans.values())

    def jobs_to_count(self) -> list[Job]:
        return [job for job in self._jobs if not self._is_counted(job)]

    def _record_jobs(self) -> None:
        ledger, shard, to_count = self._ledger, str(self._request.shard), self.jobs_to_count()
        for path, (_, shard_of) in ledger.runs.items():
            if any(shard_of.get(job) == shard for job in to_count) and is_live(path):
                log.warning("Another run seems to be counting the same units, into %s. That only wastes time", path)
        if to_count:
            ledger.append([lines.RUN, f"{time.time():.3f}"])
        for job in self._jobs:
            if job not in ledger.shards or job in to_count:
                ledger.append(lines.job_fields(job, shard))
            if job.splits and self._fresh.get(job, lines.NOT_FRESH) > ledger.latest_fresh(job):
                ledger.append([lines.REQUEST, job.plans["solutions"].split, str(self._fresh[job])])
        ledger.commit()

    def _announce_reuse(self) -> None:
        units = sum(len(assignment.units) for assignment in self._assignments.values())
        left = sum(assignment.left for assignment in self._assignments.values())
        if left < units:
            announce(self._progress, f"Reusing {units - left:,} of {units:,} units from the ledger")
        if not left and (units or not self._jobs):
            announce(self._progress, "Nothing was left to count; --fresh, or fresh=True, counts it all again")

    def _tasks(self) -> Iterator[Task]:
        for plan, assignment in self._assignments.items():
            total = self._ledger.total(plan)
            for unit in scattered(assignment.units) if assignment.left else ():
                if self._went_wrong:
                    return
                if not total.has(unit, assignment.fresh):
                    yield Task(plan, unit, total.own_search)

    def _count(self) -> None:
        """Until this run's share is stored, or until a board that it has finished is in doubt."""
        self._assignments, self._went_wrong = self._assign(), set()
        work = {plan: expected_work(plan, assignment.units) for plan, assignment in self._assignments.items()}
        reused = sum(work[plan] * (1 - a.left / max(1, len(a.units))) for plan, a in self._assignments.items())
        with show_progress(self._progress, sum(work.values()), reused) as bar:
            for results in dispatch(self._pool, self._tasks()):
                for task, result in results:
                    assignment = self._assignments[task.plan]
                    self._ledger.add(task.plan, task.unit, result, assignment.fresh)
                    assignment.left -= 1
                    bar.advance(str(assignment.job), task.plan.work(task.unit), result.cpu_seconds)
                    if not assignment.left and self._is_counted(assignment.job):
                        self._unpublished.add(assignment.job)
                if not results:  # while the workers start, so that they need not wait for the first save
                    with interrupts.deferred():
                        import_module("pyarrow.parquet")
                self._ledger.commit_if_due()
                self._publish_if_due()

    def _publish(self) -> Verdict:
        rows_before = {job: self._row_of(job) for job in self._jobs}
        verdict = publish(self._ledger, self._tables, preferred=set(self._jobs))
        self._unpublished.clear()
        if self._request.shard != WHOLE:  # which prints no table
            for job, before in rows_before.items():
                if (row := self._row_of(job)) and row != before:
                    log.info("The row for %s is written: %d solutions", job, row["solutions"])
        return verdict

    def _row_of(self, job: Job) -> Row | None:
        return self._tables.row(TABLE_OF_PIECE[job.piece], job.n)

    def _publish_if_due(self) -> None:
        if not self._unpublished or time.monotonic() < self._next_save:
            return
        finished = {(job.piece, job.n) for job in self._unpublished}
        try:
            self._went_wrong |= finished & self._publish().doubts.keys()
            self._next_save = time.monotonic() + SECONDS_BETWEEN_SAVES
        except (Failure, OSError) as failure:  # opening or editing a table must not end a long run
            log.warning("%s. Counting goes on", failure)
            self._next_save = time.monotonic() + SECONDS_BEFORE_RETRY

    def _mend(self) -> Verdict:
        while True:
            self._mender.mend_units()
            verdict = self._publish()
            own_doubts = (doubt for board, doubt in verdict.doubts.items() if self._request.covers(*board))
            if not any(map(self._mender.look_into, own_doubts)):
                return verdict

    def _report(self, verdict: Verdict) -> None:
        for line in verdict.faults + verdict.warnings:
            log.warning("%s", line)
        doubts = []
        for board, doubt in verdict.doubts.items():
            remedy = self._mender.what_could_lift(doubt) if self._request.covers(*board) else ""
            doubts.append(verdict.describe_doubt(*board, remedy))
        if doubts:
            raise Failure("\n".join(doubts))
