"""Measures what a search would take for a whole plan, within a budget."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from jobs.batch.sampling import draw_units, forecast
from jobs.result import Result
from jobs.workers.tasks import Task
from nqueens_core.counting.approximation import Approximation
from nqueens_core.counting.backend import Backend
from nqueens_core.counting.plan import Counted, Plan, timed
from nqueens_core.counting.registry import search_of

FEWEST_DRAWS = 4
DRAWS_WANTED = 100  # units too long for so many are timed in part


@dataclass(frozen=True)
class TimingTask(Task):
    """Gives, in place of the unit's count, the nanoseconds that counting it would take."""

    seed: str
    in_part: bool

    def run(self, backend: Backend[Any]) -> Counted:
        described, seconds = timed(self.plan.describe, self.unit)
        if self.in_part:
            seconds += backend.time_part(described, random.Random(self.seed))
        else:
            seconds += timed(backend.count, described)[1]
        return Counted((round(seconds * 1e9),))


class Timing:
    """Gives out tasks until the budget is spent, and takes their results. A plan that fits is counted whole."""

    def __init__(self, plan: Plan, search: str, budget: float, seed: int) -> None:
        self._plan, self._search, self._budget, self._seed = plan, search, budget, seed
        self._spent = 0.0
        self._seconds: list[tuple[int, float]] = []  # by unit
        self.is_whole = self._fits(plan.total_work)
        self.solutions = 0  # of a whole count

    def _fits(self, work: float) -> bool:
        """A plan knows the work of its own search only. Another may take a hundred times as long."""
        return self._search == search_of(self._plan) and work <= self._budget

    def tasks(self) -> Iterator[Task]:
        plan = self._plan
        if self.is_whole:
            yield from (Task(plan, unit, self._search) for unit in range(plan.units))
            return
        for draw, unit in enumerate(draw_units(plan, self._seed)):
            # The draws that are still being timed will take about as long as those before them.
            if draw >= FEWEST_DRAWS and self._spent * draw >= self._budget * max(len(self._seconds), 1):
                return
            in_part = not self._fits(plan.work(unit) * DRAWS_WANTED)
            yield TimingTask(plan, unit, self._search, f"{self._seed}/{draw}", in_part)

    def add(self, task: Task, result: Result) -> None:
        if self.is_whole:
            self.solutions += sum(result.counts)
        self._seconds.append((task.unit, result.cpu_seconds if self.is_whole else result.counts[0] / 1e9))
        self._spent += result.cpu_seconds

    @property
    def units_searched(self) -> int:
        return len({unit for unit, _ in self._seconds})

    def cpu_seconds(self) -> Approximation:
        if self.is_whole:
            return Approximation(sum(seconds for _, seconds in self._seconds), 0)
        return forecast(self._plan, self._seconds)
