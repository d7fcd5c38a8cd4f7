"""Runs jobs: skip the units that the ledger has, count the rest, record them, and publish each finished row."""

import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from jobs.arguments import make_writable_folder
from jobs.batch.progress import show_progress
from jobs.batch.request import Request
from jobs.batch.resuming import jobs_to_run
from jobs.batch.schedule import WHOLE, expected_work, scattered, share
from jobs.errors import Failure
from jobs.ledger.lines import FRESH_UNIT, UNIT
from jobs.ledger.store import write_ledger
from jobs.ledger.totals import Total, name_units
from jobs.ledger.writing import WritableLedger
from jobs.tables.folder import TableInUse, Tables
from jobs.tables.publishing import publish, restore_rows
from jobs.tables.rows import require_right_rows
from jobs.tables.schema import Row
from jobs.workers import interrupts
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.pools import open_pool
from jobs.workers.tasks import Task
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import search_of

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 1.0  # small boards finish faster than the tables can be rewritten
SECONDS_BEFORE_RETRY = 600.0  # after a table was found in use


def run(
    request: Request, out: Path, *, workers: int | None, scheduler: str | None, progress: bool
) -> dict[str, list[Row]]:
    """Count what is asked, and return each table's rows for those sizes. A shard has none."""
    try:
        with open_pool(workers, scheduler) as pool:
            make_writable_folder(out)
            with write_ledger(out) as ledger:
                tables = Tables(out)
                require_right_rows(tables, request.rows_to_count)
                _Run(request, ledger, tables).complete(pool, progress)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note("Finished units are saved; the same command resumes.")
        raise
    return {name: tables.sorted_rows(name, request.sizes if request.shard == WHOLE else ()) for name in tables.rows}


@dataclass
class _Assignment:
    """This run's share of one plan."""

    job: Job
    kind: str  # of the records that it makes
    units: Sequence[int]
    left: int


class _Run:
    def __init__(self, request: Request, ledger: WritableLedger, tables: Tables) -> None:
        self._shard, self._ledger, self._tables = request.shard, ledger, tables
        self._unfinished = jobs_to_run(request, ledger, tables)
        plans = {plan: job for job in self._unfinished for plan in job.plans.values()}
        self._fresh = ledger.begin_fresh(list(plans), str(request.shard)) if request.fresh else set()
        self._assignments = {plan: self._assign(job, plan) for plan, job in plans.items()}
        self._next_save = 0.0
        if to_record := [job for job in self._unfinished if job not in ledger.shards or not self._is_counted(job)]:
            ledger.begin_run()
            for job in to_record:
                ledger.add_job(job, str(self._shard))
        ledger.commit()

    def _assign(self, job: Job, plan: Plan) -> _Assignment:
        kind, units = FRESH_UNIT if plan in self._fresh else UNIT, share(plan, self._shard)
        if kind == UNIT:
            self._ledger.adopt_fresh(plan)
        return _Assignment(job, kind, units, len(units) - self._ledger.total(plan, kind).present_among(units))

    def _total(self, plan: Plan) -> Total:
        return self._ledger.total(plan, self._assignments[plan].kind)

    def _is_counted(self, job: Job) -> bool:
        return not any(self._assignments[plan].left for plan in job.plans.values())

    def _work_done(self, plan: Plan) -> float:
        units = self._assignments[plan].units
        mine = units if isinstance(units, range) else set(units)
        return sum(plan.work(unit) for unit in self._total(plan).places if unit in mine)

    def _tasks(self) -> Iterator[Task]:
        for plan, assignment in self._assignments.items():
            stored = self._total(plan).places
            for unit in scattered(assignment.units) if assignment.left else ():
                if unit not in stored:
                    yield Task(plan, unit, search_of(plan))

    def _finish(self, job: Job) -> None:
        fresh = [plan for plan in job.plans.values() if plan in self._fresh]
        if self._shard == WHOLE:
            try:
                publish(job, {count: self._total(plan) for count, plan in job.plans.items()}, self._tables)
            except Failure as failure:
                if fresh:  # or the next fresh run would resume these units, and fail the same way
                    self._ledger.drop_fresh(fresh, kinds=(FRESH_UNIT,))
                raise Failure(f"{failure}. No row is written; `nqueens verify --sample all` finds bad units") from None
        for plan in fresh:
            if changed := self._ledger.changed_by_fresh(plan):
                log.warning("The fresh count corrects %s", name_units(changed, plan))
        if fresh:
            self._ledger.finish_fresh(fresh)

    def _finish_ready_jobs(self) -> None:
        for job in list(self._unfinished):
            if self._is_counted(job):
                self._finish(job)
                self._unfinished.remove(job)

    def _save(self) -> None:
        with interrupts.deferred():
            self._ledger.commit()  # first, so that no row stands without its units
            self._tables.save()

    def _save_if_due(self) -> None:
        self._ledger.commit_if_due()
        if self._tables.has_unsaved_rows and time.monotonic() >= self._next_save:
            try:
                self._save()
                self._next_save = time.monotonic() + SECONDS_BETWEEN_SAVES
            except TableInUse as failure:  # looking at a table must not end a long run
                log.warning("%s. Counting goes on", failure)
                self._next_save = time.monotonic() + SECONDS_BEFORE_RETRY

    def complete(self, pool: Pool, progress: bool) -> None:
        assignments = self._assignments.values()
        units, left = sum(len(a.units) for a in assignments), sum(a.left for a in assignments)
        if left < units:
            log.info("Reusing %s of %s units from the ledger", f"{units - left:,}", f"{units:,}")
        work = sum(expected_work(plan, assignment.units) for plan, assignment in self._assignments.items())
        reused_work = sum(self._work_done(plan) for plan in self._assignments) if left else work
        try:
            self._finish_ready_jobs()
            with show_progress(progress, work, reused_work) as bar:
                for results in dispatch(pool, self._tasks()):
                    for task, result in results:
                        plan, unit = task.plan, task.unit
                        assignment = self._assignments[plan]
                        self._ledger.add(plan, unit, result, assignment.kind)
                        assignment.left -= 1
                        bar.advance(str(assignment.job), plan.work(unit), result.cpu_seconds)
                        if not assignment.left:
                            self._finish_ready_jobs()
                    self._save_if_due()
            if self._shard == WHOLE:
                restore_rows(self._ledger, self._tables)
        finally:
            self._save()
