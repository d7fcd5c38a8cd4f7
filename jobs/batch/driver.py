"""Runs jobs: plan, skip what the ledger has, count the rest, record, check, publish."""

import logging
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from jobs.batch.progress import progress
from jobs.batch.schedule import WHOLE, Shard, expected_work, scattered, share
from jobs.errors import Failure
from jobs.ledger.store import Ledger
from jobs.ledger.totals import add_up, name_units
from jobs.tables.folder import Tables
from jobs.tables.rows import DIFFERS_FROM_CLAIM, rows_of
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.tasks import Task
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import backend_of

log = logging.getLogger(__name__)


@dataclass
class _Assignment:
    """This run's share of one plan."""

    job: Job
    fresh: bool
    left: int
    reused: int = 0
    reused_work: float = 0.0


def publish(job: Job, ledger: Ledger, tables: Tables, fresh: frozenset[str] = frozenset()) -> None:
    """Put the job's rows in the tables, if they pass every check. The splits in `fresh` come from a recount."""
    rows = rows_of(job, [add_up(ledger, plan, plan.split in fresh) for plan in job.plans.values()])
    row = rows[f"{job.piece}s"][0]
    for earlier in tables.rows[f"{job.piece}s"].get(job.n, []):
        if earlier["solutions"] != row["solutions"]:
            log.warning("%s: the table had %d solutions, and now has %d", job, earlier["solutions"], row["solutions"])
    if DIFFERS_FROM_CLAIM in row["check"]:
        log.warning("%s: %d solutions %s. Run `nqueens verify`, then report it", job, row["solutions"], row["check"])
    tables.put(job.n, rows)


def restore_rows(ledger: Ledger, tables: Tables) -> None:
    """Publish the finished jobs that the tables lack, as after a table was deleted."""
    for job in ledger.jobs():
        names = [f"{job.piece}s"] + ["queens_first_row"] * job.by_first_row
        lacking = any(job.n not in tables.rows[name] for name in names)
        if lacking and all(ledger.size(plan.split) == plan.units for plan in job.plans.values()):
            try:
                publish(job, ledger, tables)
            except Failure as failure:
                log.warning("%s stays out of the tables: %s", job, failure)


class Run:
    def __init__(self, jobs: list[Job], shard: Shard, fresh: bool, ledger: Ledger, tables: Tables) -> None:
        self._shard, self._ledger, self._tables = shard, ledger, tables
        ledger.add_jobs(jobs)
        splits = [plan.split for job in jobs for plan in job.plans.values()]
        request = f"{' '.join(splits)} shard {shard}"
        self._recounting = frozenset(ledger.begin_recount(splits, request) if fresh else ())
        self._assignments = {plan: self._assign(job, plan) for job in jobs for plan in job.plans.values()}
        self._unfinished = list(jobs)
        ledger.commit()

    def _assign(self, job: Job, plan: Plan) -> _Assignment:
        units = share(plan, self._shard)
        assignment = _Assignment(job, plan.split in self._recounting, len(units))
        if not assignment.fresh:
            self._ledger.adopt_recount(plan.split)
        damaged = []
        for unit, result in self._ledger.records(plan.split, assignment.fresh):
            if result is None:
                damaged.append(unit)
            elif (place := bisect_left(units, unit)) < len(units) and units[place] == unit:
                assignment.left -= 1
                assignment.reused += 1
                assignment.reused_work += plan.work(unit)
        if damaged:
            log.warning("Bad checksum on %s: counting again", name_units(damaged, len(damaged), plan))
        for unit in damaged:
            self._ledger.discard(plan.split, unit, assignment.fresh)
        return assignment

    def _tasks(self) -> Iterator[Task]:
        for plan, assignment in self._assignments.items():
            for unit in scattered(share(plan, self._shard)) if assignment.left else ():
                if not (assignment.reused and self._ledger.record(plan.split, unit, assignment.fresh)):
                    yield Task(plan, unit, backend_of(plan))

    def _finish(self, job: Job) -> None:
        if self._shard == WHOLE:
            try:
                publish(job, self._ledger, self._tables, self._recounting)
            except Failure as failure:
                for plan in job.plans.values():
                    self._ledger.abandon_recount(plan.split)  # or --fresh would resume it, and fail the same way
                raise Failure(f"{failure}. No row is written; `nqueens verify --sample all` finds bad units") from None
        for plan in job.plans.values():
            if plan.split in self._recounting and (changed := self._ledger.finish_recount(plan.split)):
                log.warning("The recount corrects %s", name_units(changed, len(changed), plan))

    def _finish_ready_jobs(self) -> None:
        ready = [
            job for job in self._unfinished if not any(self._assignments[plan].left for plan in job.plans.values())
        ]
        if ready:
            self._ledger.commit()  # adding up a long run takes a while
            try:
                for job in ready:
                    self._finish(job)
                    self._unfinished.remove(job)
            finally:
                self._ledger.commit()  # first, so that no row stands without its units
                self._tables.save()

    def complete(self, pool: Pool) -> None:
        assignments = self._assignments.values()
        reused, left = sum(a.reused for a in assignments), sum(a.left for a in assignments)
        if reused:
            log.info("Reusing %s of %s units from the ledger", f"{reused:,}", f"{reused + left:,}")
        reused_work = sum(a.reused_work for a in assignments)
        work = sum(expected_work(plan, share(plan, self._shard)) for plan in self._assignments) if left else reused_work
        try:
            self._finish_ready_jobs()
            with progress(work, reused_work) as bar:
                for results in dispatch(pool, self._tasks()):
                    for (plan, unit, _), result in results:
                        assignment = self._assignments[plan]
                        self._ledger.add(plan.split, unit, result, assignment.fresh)
                        assignment.left -= 1
                        bar.advance(str(assignment.job), plan.work(unit), result.cpu_seconds)
                        if not assignment.left:
                            self._finish_ready_jobs()
                    self._ledger.commit_if_due()
        finally:
            self._ledger.commit()
        if self._shard == WHOLE:
            restore_rows(self._ledger, self._tables)
            self._tables.save()
