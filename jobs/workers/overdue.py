"""Notices tasks that have taken far longer than their like, as when their worker has been stopped."""

import time

from jobs.workers.tasks import Task
from nqueens_core.compiled.settings import SECONDS_THAT_REPAY_A_RACE
from nqueens_core.counting.plan import Plan

GRACE_SECONDS = 15.0
GRACE_SECONDS_AT_FIRST = 600.0  # while a search may be compiling, or timing its vector widths
TIMES_THE_LONGEST = 10
TIMES_THE_WORK = 100  # until it has finished one of the same plan, since a recount is far slower than a count
LONGEST_TICK = 1.0  # seconds. A longer gap means that the driver itself was suspended, so it does not count.


class Watch:
    def __init__(self) -> None:
        self._clock, self._ticked = 0.0, time.monotonic()
        self._started: dict[Task, float] = {}
        self._longest: dict[str, dict[Plan, float]] = {}  # by search

    def start(self, task: Task) -> None:
        self._started[task] = self._clock

    def stop(self, task: Task, finished: bool) -> None:
        started = self._started.pop(task, None)
        if finished and started is not None:
            longest = self._longest.setdefault(task.search, {})
            longest[task.plan] = max(longest.get(task.plan, 0), self._clock - started)

    def tick(self) -> list[Task]:
        """The tasks that have just become overdue. Each is given once."""
        before, self._ticked = self._ticked, time.monotonic()
        last_look, self._clock = self._clock, self._clock + min(self._ticked - before, LONGEST_TICK)
        if int(last_look) == int(self._clock):  # once a second is enough, and there may be thousands
            return []
        overdue = [task for task, started in self._started.items() if self._clock - started > self._allowance(task)]
        for task in overdue:
            del self._started[task]
        return overdue

    def _allowance(self, task: Task) -> float:
        longest, work = self._longest.get(task.search, {}), task.plan.work(task.unit)
        may_race = task.plan not in longest and task.plan.total_work >= SECONDS_THAT_REPAY_A_RACE
        grace = GRACE_SECONDS_AT_FIRST if may_race or not longest else GRACE_SECONDS
        if task.plan not in longest:
            grace += TIMES_THE_WORK * work
        return grace + TIMES_THE_LONGEST * max(work, *longest.values(), 0)
