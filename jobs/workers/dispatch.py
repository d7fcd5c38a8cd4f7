"""Feeds tasks to a pool, a few at a time, and hands out again those that are lost or overdue."""

import logging
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from jobs.phrases import duration, plural
from jobs.result import Result
from jobs.workers.tasks import Task, describe_result
from nqueens_core.compiled.settings import SECONDS_THAT_REPAY_A_RACE
from nqueens_core.counting.plan import Plan
from nqueens_core.errors import FailedSelfTest, Failure, InputError, Miscount

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2
TASKS_PER_SLOT = 2  # one that runs, and one that is ready when it ends
# One worker's death fails every task in a process pool, so a task is blamed only if it goes on failing alone.
FAILURES_TO_RUN_ALONE, FAILURES_TO_BLAME = 2, 5

# These say when a task is overdue. They are generous, since a false alarm counts a unit twice.
GRACE_SECONDS = 15.0
GRACE_SECONDS_AT_FIRST = 600.0  # while a search may be compiling, or timing its vector widths
TIMES_THE_LONGEST = 10
TIMES_THE_WORK = 100  # until a task of the same plan has finished, since a recount is far slower than a count
SILENT_SECONDS = 30.0  # with no result, before the run says that it is waiting. A search compiles in less.


class Lost(NamedTuple):
    reason: str
    may_be_its_fault: bool = True


def lost_to(error: BaseException) -> Lost:
    """A task that raised is run again, unless the cause is a bad setting or bad code, which no rerun can mend."""
    if isinstance(error, InputError | FailedSelfTest):
        raise error
    if isinstance(error, Miscount):
        log.warning("A worker miscounted, so its unit is counted again. Suspect that machine: %s", error)
    return Lost(repr(error))


class Pool(Protocol):
    @property
    def slots(self) -> int:
        """How many tasks can run at once, just now."""

    @property
    def hosts(self) -> set[str]:
        """Where a task may be counted just now, named as in `Result.origin.host`. It waits until there is a worker."""

    def submit(self, task: Task) -> None: ...

    def reassign(self, task: Task) -> None:
        """Get another worker to count a task that is overdue. The task may then end twice."""

    def collect(self) -> list[tuple[Task, Result | Lost]]:
        """The tasks that have ended, waiting up to POLL_SECONDS for the first."""

    def close(self) -> None: ...


def dispatch(pool: Pool, tasks: Iterable[Task]) -> Iterator[list[tuple[Task, Result]]]:
    """Yield results as they come, and an empty list whenever POLL_SECONDS pass without one."""
    to_come = iter(tasks)
    queue: deque[Task] = deque()  # those to run again, and then the next new one
    running = _Running()
    failures: Counter[Task] = Counter()

    def draw_next() -> bool:
        """Whether there is a task to hand out."""
        if not queue and (task := next(to_come, None)):
            queue.append(task)
        return bool(queue)

    def may_join_the_running(task: Task) -> bool:
        loners = {loner for loner, count in failures.items() if count >= FAILURES_TO_RUN_ALONE}
        return not running or not (task in loners or any(loner in running for loner in loners))

    while draw_next() or running:
        while len(running) < TASKS_PER_SLOT * pool.slots and draw_next() and may_join_the_running(queue[0]):
            running.add(task := queue.popleft())
            pool.submit(task)

        results, blamed = [], None
        for task, outcome in pool.collect():
            if task not in running:  # it was overdue, and has ended before
                continue
            running.remove(task, finished=isinstance(outcome, Result))
            if isinstance(outcome, Result):
                # Logged here, and not in the worker, so that a unit that ends twice has one line.
                if log.isEnabledFor(logging.DEBUG) and not task.is_symmetric:
                    log.debug("%s", describe_result(task, outcome))
                failures.pop(task, None)
                results.append((task, outcome))
                continue
            log.debug("Rerunning %s: %s", task, outcome.reason)
            queue.appendleft(task)
            if outcome.may_be_its_fault:
                failures[task] += 1
            if failures[task] == FAILURES_TO_BLAME:
                blamed = f"{task} failed {failures[task]} times: {outcome.reason}"
        if pool.slots:  # or there is nobody to give a task to
            for task in running.newly_overdue():
                log.warning("%s is overdue; giving it to another worker", task)
                pool.reassign(task)
        yield results
        if blamed:
            raise Failure(blamed)


class _Running:
    """The tasks that a pool holds. It notices those that take far longer than their like."""

    def __init__(self) -> None:
        # Its clock counts looks that are a second or more apart, so it stands still while the driver is suspended.
        self._clock, self._looked = 0, time.monotonic()
        self._handed_out: dict[Task, tuple[int, int]] = {}  # when last, and how many times it has been overdue
        self._longest: dict[str, dict[Plan, int]] = defaultdict(dict)  # by search
        self._last_end, self._silence_reported = 0, 0

    def __len__(self) -> int:
        return len(self._handed_out)

    def __contains__(self, task: Task) -> bool:
        return task in self._handed_out

    def add(self, task: Task) -> None:
        self._handed_out[task] = self._clock, 0

    def remove(self, task: Task, finished: bool) -> None:
        started, _ = self._handed_out.pop(task)
        self._last_end, self._silence_reported = self._clock, 0
        if finished:
            longest = self._longest[task.search]
            longest[task.plan] = max(longest.get(task.plan, 0), self._clock - started)

    def newly_overdue(self) -> list[Task]:
        """Each then gets twice as long, so that one that is merely slow is not handed to every worker."""
        if time.monotonic() - self._looked < 1:
            return []
        self._clock, self._looked = self._clock + 1, time.monotonic()
        self._report_silence()
        overdue, longest_ahead = [], 0.0
        for task, (started, times) in self._handed_out.items():  # in the order in which they were first handed out
            allowance = self._allowance(task)
            if allowance < longest_ahead:  # it may be in line behind that longer task, so its own time stands still
                self._handed_out[task] = started + 1, times
            elif self._clock - started > allowance * 2**times:
                self._handed_out[task] = self._clock, times + 1
                overdue.append(task)
            longest_ahead = max(longest_ahead, allowance)
        return overdue

    def _allowance(self, task: Task) -> float:
        longest, work = self._longest[task.search], task.plan.work(task.unit)
        usual = TIMES_THE_LONGEST * max([work, *longest.values()])
        if task.plan in longest:
            return GRACE_SECONDS + usual
        may_be_starting = not longest or task.plan.total_work >= SECONDS_THAT_REPAY_A_RACE
        return (GRACE_SECONDS_AT_FIRST if may_be_starting else GRACE_SECONDS) + TIMES_THE_WORK * work + usual

    def _report_silence(self) -> None:
        """Once it has lasted twice as long as a unit should take, and again each time that it doubles."""
        silence = self._clock - self._last_end
        if not self or silence < max(SILENT_SECONDS, 2 * self._silence_reported):
            return
        expected = (self._longest[task.search].get(task.plan, task.plan.work(task.unit)) for task in self._handed_out)
        if silence >= 2 * max(expected):
            log.info("Waiting for %s; no worker has answered for %s", plural(len(self), "unit"), duration(silence))
            self._silence_reported = silence
