"""The units that one run has to count: its shard's share of each job, less those that the ledger has."""

import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from jobs.batch.request import Request
from jobs.batch.resuming import choose_jobs
from jobs.batch.schedule import expected_work, scattered, share, units_left
from jobs.ledger import lines
from jobs.ledger.files import is_live
from jobs.ledger.writing import WritableLedger
from jobs.tables.folder import Tables
from jobs.workers.tasks import Task
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan

log = logging.getLogger(__name__)


@dataclass
class _Assignment:
    """This run's share of one plan."""

    job: Job
    units: Sequence[int]
    left: int


class Workload:
    def __init__(self, request: Request, ledger: WritableLedger, tables: Tables) -> None:
        self.request, self._ledger = request, ledger
        self.jobs = choose_jobs(request, ledger, tables)  # each with the number of its fresh count, or NOT_FRESH
        self._assignments: dict[Plan, _Assignment] = {}
        self.take_stock()

    def split(self) -> Iterator[Task]:
        """A task for each unit that is still to be counted."""
        for plan, assignment in self._assignments.items():
            total = self._ledger.total(plan)
            for unit in scattered(assignment.units) if assignment.left else ():
                if not total.has(unit, self.jobs[assignment.job]):
                    yield Task(plan, unit, total.own_search)

    def take_stock(self) -> None:
        """Work out from the ledger how many units are left."""
        shard = self.request.shard
        for job, fresh in self.jobs.items():
            for plan in job.plans.values():
                left = units_left(self._ledger.total(plan), shard, fresh)
                self._assignments[plan] = _Assignment(job, share(plan, shard), left)

    def fresh_number(self, task: Task) -> int:
        return self.jobs[self._assignments[task.plan].job]

    def tick_off(self, task: Task) -> Job | None:
        """Returns the task's job if this was its last unit."""
        assignment = self._assignments[task.plan]
        assignment.left -= 1
        return assignment.job if not assignment.left and not self._has_units_left(assignment.job) else None

    def _has_units_left(self, job: Job) -> bool:
        return any(self._assignments[plan].left for plan in job.plans.values())

    def unfinished(self) -> list[Job]:
        return list(filter(self._has_units_left, self.jobs))

    def sizes_left_to_other_shards(self) -> list[int]:
        """Once this run has counted its share, those of its jobs that still lack units."""
        totals = ((job, total) for job in self.jobs for total in self._ledger.totals_of(job).values())
        return sorted({job.n for job, total in totals if total.done[self.jobs[job]] < total.units})

    def first_unfinished(self) -> Job | None:
        return next((assignment.job for assignment in self._assignments.values() if assignment.left), None)

    def units(self) -> tuple[int, int]:
        """In all, and those that are done."""
        in_all = sum(len(assignment.units) for assignment in self._assignments.values())
        return in_all, in_all - sum(assignment.left for assignment in self._assignments.values())

    def work(self) -> tuple[float, float]:
        """Expected in all, and of the units that are done."""
        in_all = done = 0.0
        for plan, assignment in self._assignments.items():
            work = expected_work(plan, assignment.units)
            in_all += work
            done += work * (1 - assignment.left / max(1, len(assignment.units)))
        return in_all, done

    def record(self) -> None:
        """Note in the ledger what this run is about to count, for `status` and for other runs."""
        ledger, shard, unfinished = self._ledger, str(self.request.shard), self.unfinished()
        for path, (_, shard_of) in ledger.runs.items():
            if any(shard_of.get(job) == shard for job in unfinished) and is_live(path):
                log.warning("Another run seems to be counting the same units, into %s. That only wastes time", path)
        if unfinished:
            ledger.append([lines.RUN, f"{time.time():.3f}"])
        for job, fresh in self.jobs.items():
            if job not in ledger.shards or job in unfinished:
                ledger.append(lines.job_fields(job, shard))
            if job.splits and fresh > ledger.latest_fresh(job):
                ledger.append([lines.REQUEST, job.plans["solutions"].split, str(fresh)])
        ledger.commit()
