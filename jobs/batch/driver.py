"""Runs jobs: skip the units that the ledger has, count the rest, record them, and publish each finished row."""

import logging
import time
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jobs.arguments import make_writable_folder
from jobs.batch.progress import show_progress
from jobs.batch.request import Request
from jobs.batch.resuming import jobs_to_run
from jobs.batch.schedule import WHOLE, expected_work, scattered, share
from jobs.errors import Failure
from jobs.ledger.store import Ledger, open_ledger
from jobs.ledger.totals import name_units
from jobs.tables.folder import TableInUse, Tables
from jobs.tables.publishing import publish, restore_rows
from jobs.tables.schema import Row
from jobs.workers import interrupts
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.pools import open_pool
from jobs.workers.tasks import Task
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import backend_of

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
            with open_ledger(out, write=True) as ledger:
                tables = Tables(out)
                _Run(request, ledger, tables).complete(pool, progress)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note("Finished units are saved; the same command resumes.")
        raise
    return {name: tables.sorted_rows(name, request.sizes if request.shard == WHOLE else ()) for name in tables.rows}


@dataclass
class _Assignment:
    """This run's share of one plan."""

    job: Job
    fresh: bool
    left: int
    reused: int = 0
    reused_work: float = 0.0


class _Run:
    def __init__(self, request: Request, ledger: Ledger, tables: Tables) -> None:
        self._shard, self._ledger, self._tables = request.shard, ledger, tables
        self._unfinished = ledger.add_jobs(jobs_to_run(request, ledger, tables))
        plans = {plan: job for job in self._unfinished for plan in job.plans.values()}
        self._fresh = ledger.begin_fresh(list(plans), str(request.shard)) if request.fresh else set()
        self._assignments = {plan: self._assign(job, plan) for plan, job in plans.items()}
        self._next_save = 0.0
        ledger.commit()

    def _assign(self, job: Job, plan: Plan) -> _Assignment:
        units = share(plan, self._shard)
        assignment = _Assignment(job, plan in self._fresh, len(units))
        if not assignment.fresh:
            self._ledger.adopt_fresh(plan)
        damaged = []
        for unit, result in self._ledger.records(plan, assignment.fresh):
            if result is None:
                damaged.append(unit)
            elif (place := bisect_left(units, unit)) < len(units) and units[place] == unit:
                assignment.left -= 1
                assignment.reused += 1
                assignment.reused_work += plan.work(unit)
        if damaged:
            log.warning("Bad checksum on %s: counting again", name_units(damaged, plan))
        for unit in damaged:
            self._ledger.discard(plan, unit, assignment.fresh)
        return assignment

    def _tasks(self) -> Iterator[Task]:
        for plan, assignment in self._assignments.items():
            for unit in scattered(share(plan, self._shard)) if assignment.left else ():
                if not (assignment.reused and self._ledger.result(plan, unit, assignment.fresh)):
                    yield Task(plan, unit, backend_of(plan))

    def _finish(self, job: Job) -> None:
        if self._shard == WHOLE:
            try:
                publish(job, self._ledger, self._tables, self._fresh)
            except Failure as failure:
                for plan in job.plans.values():
                    self._ledger.abandon_fresh(plan)  # or the next fresh run would resume it, and fail the same way
                raise Failure(f"{failure}. No row is written; `nqueens verify --sample all` finds bad units") from None
        for plan in job.plans.values():
            if plan in self._fresh and (changed := self._ledger.finish_fresh(plan)):
                log.warning("The fresh count corrects %s", name_units(changed, plan))

    def _finish_ready_jobs(self) -> None:
        for job in list(self._unfinished):
            if not any(self._assignments[plan].left for plan in job.plans.values()):
                self._ledger.commit()  # adding up a long run takes a while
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
        reused, left = sum(a.reused for a in assignments), sum(a.left for a in assignments)
        if reused:
            log.info("Reusing %s of %s units from the ledger", f"{reused:,}", f"{reused + left:,}")
        reused_work = sum(a.reused_work for a in assignments)
        work = sum(expected_work(plan, share(plan, self._shard)) for plan in self._assignments) if left else reused_work
        try:
            self._finish_ready_jobs()
            with show_progress(progress, work, reused_work) as bar:
                for results in dispatch(pool, self._tasks()):
                    for (plan, unit, _), result in results:
                        assignment = self._assignments[plan]
                        self._ledger.add(plan, unit, result, assignment.fresh)
                        assignment.left -= 1
                        bar.advance(str(assignment.job), plan.work(unit), result.cpu_seconds)
                        if not assignment.left:
                            self._finish_ready_jobs()
                    self._save_if_due()
            if self._shard == WHOLE:
                restore_rows(self._ledger, self._tables)
        finally:
            self._save()
