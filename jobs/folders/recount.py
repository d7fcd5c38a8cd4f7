"""Chooses stored units, and counts them again by a search that shares no kernel with the one that counted them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jobs.batch.progress import show_progress
from jobs.batch.schedule import Shard
from jobs.folders.report import Report
from jobs.ledger.reading import Ledger
from jobs.ledger.recounts import FILE_NAME, note_passed, passed_units
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.tasks import Task
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import auditor_of
from nqueens_core.errors import InputError


@dataclass(frozen=True)
class Choice:
    """Which units to recount."""

    sample: int | None  # None for all
    seed: int | None
    n: int | None
    unit: int | None  # of the count of solutions
    shard: Shard
    again: bool

    @property
    def skips_passed_units(self) -> bool:
        """A seed promises the same units each time."""
        return not self.again and self.seed is None and self.unit is None

    def plans(self, ledger: Ledger) -> list[Plan]:
        jobs = [job for job in ledger.jobs() if job.splits and self.n in (None, job.n)]
        if self.n is not None and not jobs:
            raise InputError(f"the ledger has no units for n={self.n}")
        if self.unit is None:
            return list(dict.fromkeys(plan for job in jobs for plan in job.plans.values()))
        if len({job.n for job in jobs}) > 1:
            raise InputError("the ledger has several sizes, so give n with the unit")
        plans = dict.fromkeys(job.plans["solutions"] for job in jobs)
        if not (holding := [p for p in plans if self.unit < p.units and self.unit in ledger.total(p).places]):
            raise InputError(f"the ledger has no unit {self.unit} of {' or '.join(plan.split for plan in plans)}")
        return holding


def recount(out: Path, ledger: Ledger, choice: Choice, pool: Pool, progress: bool, report: Report) -> None:
    plans, passed = choice.plans(ledger), passed_units(out, ledger)

    def candidates() -> Iterator[Task]:
        for plan in plans:
            for unit in ledger.total(plan).places if choice.unit is None else [choice.unit]:
                if unit % choice.shard.of == choice.shard.number and not (
                    choice.skips_passed_units and unit in passed[plan]
                ):
                    yield Task(plan, unit, auditor_of(plan))

    available = sum(1 for _ in candidates()) if choice.sample != 0 or choice.unit is not None else 0
    chosen: range | set[int] = range(available)
    if choice.unit is None and choice.sample is not None and choice.sample < available:
        chosen = set(random.Random(choice.seed).sample(chosen, choice.sample))  # type: ignore[arg-type]
    tasks = (task for position, task in zip(range(available), candidates(), strict=False) if position in chosen)
    agreed, is_noted = 0, True
    with show_progress(progress, len(chosen)) as bar:
        for results in dispatch(pool, tasks):
            for task, result in results:
                if (stored := ledger.counts(task.plan, task.unit)) == result.counts:
                    agreed += 1
                    is_noted &= note_passed(out, task.plan, task.unit, result)
                    passed[task.plan].put(task.unit, 1)
                else:
                    report.problems.append(f"{task} is stored as {stored} but recounts as {result.counts}")
                bar.advance("recounting", 1, result.cpu_seconds)
    stored_units = sum(ledger.total(plan).present for plan in plans)
    in_all = sum(len(passed[plan]) for plan in plans)
    report.checked += [
        f"recounted {len(chosen):,} of {stored_units:,} units with independent code: {agreed:,} agree",
        f"{in_all:,} of {stored_units:,} units have passed a recount in all"
        + ("" if is_noted else f", but {out / FILE_NAME} cannot be written, so the next audit will not know"),
    ]
