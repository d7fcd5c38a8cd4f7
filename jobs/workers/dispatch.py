"""Feeds tasks to a pool, a few at a time, and reruns those that are lost."""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from jobs.commands import signals
from jobs.errors import Failure
from jobs.workers.tasks import Result, Task

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2
SHARED_FAILURES, LONE_FAILURES = 2, 3


class Lost(NamedTuple):
    reason: str


class Pool(Protocol):
    @property
    def slots(self) -> int:
        """How many tasks can run at once, just now."""

    def submit(self, task: Task) -> None: ...

    def collect(self) -> list[tuple[Task, Result | Lost]]:
        """The tasks that have ended, waiting up to POLL_SECONDS for the first."""

    def close(self) -> None: ...


def dispatch(pool: Pool, tasks: Iterable[Task]) -> Iterator[list[tuple[Task, Result]]]:
    """Yield results as they come, and an empty list whenever POLL_SECONDS pass without one.

    One worker's death fails every task in a process pool. So a task that has failed twice runs alone, and
    only if it goes on failing alone is it blamed.
    """
    waiting = iter(tasks)
    retries: deque[Task] = deque()
    running: set[Task] = set()
    failures: Counter[Task] = Counter()
    upcoming = next(waiting, None)
    while upcoming or retries or running:
        while (retries or upcoming) and len(running) < 2 * pool.slots:
            task = retries[0] if retries else upcoming
            assert task
            if running and any(count >= SHARED_FAILURES for t, count in failures.items() if t == task or t in running):
                break
            if retries:
                retries.popleft()
            else:
                upcoming = next(waiting, None)
            running.add(task)
            pool.submit(task)

        results, blamed = [], None
        for task, outcome in pool.collect():
            running.remove(task)
            if isinstance(outcome, Result):
                failures.pop(task, None)
                results.append((task, outcome))
                continue
            log.debug("Rerunning %s: %s", task, outcome.reason)
            retries.append(task)
            failures[task] += 1
            if failures[task] == SHARED_FAILURES + LONE_FAILURES:
                blamed = f"{task} failed {failures[task]} times: {outcome.reason}"
        yield results
        signals.stop_if_asked()
        if blamed:
            raise Failure(blamed)
