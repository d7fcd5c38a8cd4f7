"""How far each job is, in one folder or across shards. It only reads, so it works during a run."""

import math
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from jobs.batch.schedule import Shard, work_left
from jobs.folders.shards import array_spec, shard_count, unfinished_shards
from jobs.ledger.lines import FRESH_UNIT, UNIT
from jobs.ledger.reading import Ledger
from jobs.ledger.store import has_ledger, read_ledger, writer_of
from jobs.ledger.totals import UnitIndex
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.errors import InputError

SLOW_SHARE = 0.5  # of the running shards' median rate
SECONDS_TO_FIRST_UNIT = 900  # a run that has finished none by then has a rate, of zero
FEWEST_UNITS_TO_FORECAST = 10

COLUMNS = {
    "piece": "string",
    "n": "int64",
    "method": "string",
    "units_done": "int64",
    "units": "int64",
    "running": "bool",
    "seconds_left": "float64",
    "share_done": "float64",
    "units_per_hour": "float64",
    "solutions": "float64",
    "solutions_error": "float64",
    "by_first_row": "bool",
    "fresh": "bool",
    "shards": "int64",
    "missing_shards": "string",
    "stopped_shards": "string",
    "slow_shards": "string",
}


class _Rate(NamedTuple):
    work: float  # a second
    units: float


class _Share(NamedTuple):
    """One folder's part in a job."""

    shard: Shard
    is_running: bool
    rate: _Rate | None
    work_left: float


def _rate(ledger: Ledger, since: float) -> _Rate | None:
    """Over the latest units of the run that began then, and up to now, so that a stall shows."""
    recent = [(plan.work(unit), float(when)) for plan, unit, when in ledger.recent if when and float(when) >= since]
    if len(recent) == ledger.recent.maxlen:
        (_, since), *recent = recent
    seconds = time.time() - since
    if seconds <= 0 or (not recent and seconds < SECONDS_TO_FIRST_UNIT):
        return None
    return _Rate(sum(work for work, _ in recent) / seconds, len(recent) / seconds)


@dataclass
class _JobStatus:
    job: Job
    done: dict[Plan, UnitIndex]
    shares: list[_Share] = field(default_factory=list)
    is_fresh: bool = False
    sample: tuple[int, int, int] = (0, 0, 0)  # the units of the main count, their sum, and the sum of their squares

    def add(self, ledger: Ledger, is_running: bool, rate: _Rate | None) -> None:
        shard, left = Shard.parse(ledger.shards[self.job][-1]), 0.0
        is_fresh = any(map(ledger.is_being_counted_afresh, self.done))
        for count, plan in self.job.plans.items():
            total = ledger.total(plan, FRESH_UNIT if ledger.is_being_counted_afresh(plan) else UNIT)
            left += work_left(total, shard)
            for unit in total.places:
                self.done[plan].put(unit, 1)
            if count == "solutions":
                units, solutions, squares = self.sample
                self.sample = units + total.present, solutions + sum(total.counts), squares + total.sum_of_squares
        self.is_fresh |= is_fresh
        self.shares.append(_Share(shard, is_running and left > 0, rate, left))

    def _forecast(self) -> tuple[float | None, float | None]:
        """Units are counted in scattered order, so those that are done are a fair sample."""
        plan, (units, solutions, squares) = self.job.plans["solutions"], self.sample
        if units < min(FEWEST_UNITS_TO_FORECAST, plan.units):
            return None, None
        variance = (squares * units - solutions**2) / (units * max(1, units - 1))
        done = len(self.done[plan])
        return solutions * plan.units / units, 2 * math.sqrt(variance * plan.units * (plan.units - done) / done)

    def _shards(self) -> dict[str, Any]:
        of = shard_count(str(share.shard) for share in self.shares)
        shares = [share for share in self.shares if share.shard.of == of]
        unfinished = unfinished_shards(self.done, of) if of > 1 else set()
        running = {share.shard.number for share in shares if share.is_running}
        given = {share.shard.number for share in shares}
        rates = {share.shard.number: share.rate.work for share in shares if share.is_running and share.rate}
        usual = median(rates.values()) if rates else 0
        return {
            "shards": of,
            "missing_shards": array_spec(unfinished - given),
            "stopped_shards": array_spec(unfinished & given - running),
            "slow_shards": array_spec(number for number, rate in rates.items() if rate < SLOW_SHARE * usual),
        }

    def row(self) -> dict[str, Any]:
        units_done, units = sum(map(len, self.done.values())), sum(plan.units for plan in self.done)
        work_done = sum(plan.total_work * len(index) / plan.units for plan, index in self.done.items())
        running = [share for share in self.shares if share.is_running]
        rated = [(share.work_left, share.rate) for share in running if share.rate and share.rate.work]
        solutions, error = self._forecast()
        return {
            "piece": self.job.piece,
            "n": self.job.n,
            "method": self.job.method,
            "units_done": units_done,
            "units": units,
            "running": bool(running),
            "seconds_left": max((left / rate.work for left, rate in rated), default=0 if units_done == units else None),
            "share_done": work_done / sum(plan.total_work for plan in self.done),
            "units_per_hour": 3600 * sum(rate.units for _, rate in rated) if rated else None,
            "solutions": solutions,
            "solutions_error": error,
            "by_first_row": self.job.by_first_row,
            "fresh": self.is_fresh,
        } | self._shards()


def status_rows(folders: list[Path]) -> list[dict[str, Any]]:
    """One for each job that has units to count. A folder with no ledger yet is a shard that has not begun."""
    if not any(map(has_ledger, folders)):
        raise InputError(f"{folders[0]} has no ledger")
    if absent := [folder for folder in folders if not folder.is_dir()]:
        raise InputError(f"{absent[0]} is not a folder")
    statuses: dict[Job, _JobStatus] = {}
    for folder in dict.fromkeys(folder.resolve() for folder in folders):
        writer = writer_of(folder)
        with read_ledger(folder) as ledger:
            rate = _rate(ledger, writer.since) if writer else None
            for job in (job for job in ledger.jobs() if job.splits):
                if job not in statuses:
                    statuses[job] = _JobStatus(job, {plan: UnitIndex(plan.units) for plan in job.plans.values()})
                # A run names its jobs once it has read the ledger, and until then any may be its own.
                is_running = writer is not None and (job in ledger.jobs_of_run or ledger.run_began < writer.since)
                statuses[job].add(ledger, is_running, rate)
    return [statuses[job].row() for job in sorted(statuses)]
