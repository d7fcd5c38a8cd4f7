"""Forecasts the CPU time of a plan from a sample of its units, for `estimate` and `bench`."""

import math
import random
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, count, pairwise
from typing import Any

from jobs.batch.slowdowns import slowdown
from jobs.result import Result
from jobs.workers.tasks import Task
from nqueens_core.counting.backend import Backend
from nqueens_core.counting.plan import Approximation, Plan, timed

GOLDEN_STEP = (math.sqrt(5) - 1) / 2
FEWEST_DRAWS = 4  # however small the budget, since the error is judged from their differences
DRAWS_WANTED = 100  # units too long for so many are timed in part


def draw_units(plan: Plan, seed: int) -> Iterator[int]:
    """Units without end, each as likely as its share of the expected work.

    Golden-ratio steps through the work spread any number of draws evenly, which is steadier than chance alone.
    """
    work_before = [0.0, *accumulate(stratum.units * stratum.work for stratum in plan.strata)]
    rng = random.Random(seed)
    start = rng.random()
    for step in count():
        share = (start + step * GOLDEN_STEP) % 1
        index = min(bisect_right(work_before, share * work_before[-1]), len(plan.strata)) - 1
        yield plan.firsts[index] + rng.randrange(plan.strata[index].units)


def forecast(plan: Plan, measured: list[tuple[int, float]]) -> Approximation:
    """The sum of a measure over all the units, from two or more draws, each with its unit's measure."""
    by_stratum = sorted(measured, key=lambda draw: plan.locate(draw[0])[0])
    shares = [value / plan.work(unit) * plan.total_work / len(measured) for unit, value in by_stratum]
    # The draws are evenly spread, so the error shows in the differences between neighbors and not in the whole range.
    variance_of_a_share = sum((a - b) ** 2 for a, b in pairwise(shares)) / (2 * (len(shares) - 1))
    return Approximation(sum(shares), 2 * math.sqrt(variance_of_a_share * len(shares)))


@dataclass(frozen=True)
class TimingTask(Task):
    """Times a unit, or a random part of it."""

    seed: str
    in_part: bool

    def run(self, backend: Backend[Any]) -> float:
        described, seconds = timed(self.plan.describe, self.unit)
        if self.in_part:
            return seconds + backend.time_part(described, random.Random(self.seed))
        return seconds + timed(backend.count, described)[1]


class Timing:
    """Gives out tasks until the budget is spent, and takes their results. A plan that fits is counted whole."""

    def __init__(self, plan: Plan, search: str, budget: float, seed: int) -> None:
        self._plan, self._search, self._budget, self._seed = plan, search, budget, seed
        self._spent = 0.0
        self._unit_seconds: list[tuple[int, float]] = []
        self.is_whole = self._fits(plan.total_work)
        self.solutions = 0  # of a whole count

    def _fits(self, work: float) -> bool:
        return work * slowdown(self._plan, self._search) <= self._budget

    def tasks(self) -> Iterator[Task]:
        plan = self._plan
        if self.is_whole:
            yield from (Task(plan, unit, self._search) for unit in range(plan.units))
            return
        for draw, unit in enumerate(draw_units(plan, self._seed)):
            # The draws that are still being timed will take about as long as those before them.
            seconds_a_draw = self._spent / max(len(self._unit_seconds), 1)
            if draw >= FEWEST_DRAWS and draw * seconds_a_draw >= self._budget:
                return
            in_part = not self._fits(plan.work(unit) * DRAWS_WANTED)
            yield TimingTask(plan, unit, self._search, f"{self._seed}/{draw}", in_part)

    def add(self, task: Task, result: Result) -> None:
        self._spent += result.cpu_seconds
        self.solutions += sum(result.counts)
        seconds = result.cpu_seconds if result.forecast_seconds is None else result.forecast_seconds
        self._unit_seconds.append((task.unit, seconds))

    @property
    def units_searched(self) -> int:
        return len({unit for unit, _ in self._unit_seconds})

    def cpu_seconds(self) -> Approximation:
        return Approximation(self._spent, 0) if self.is_whole else forecast(self._plan, self._unit_seconds)
