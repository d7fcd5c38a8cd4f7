"""Counts stored units again, for an audit or to explain a doubt."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from jobs.batch.progress import show_progress
from jobs.batch.slowdowns import slowdown
from jobs.ledger.lines import NOT_FRESH, StoredResult
from jobs.ledger.standing import by_value, hosts_of
from jobs.ledger.totals import Total
from jobs.ledger.writing import WritableLedger
from jobs.result import Result
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.tasks import Task, code_fingerprint

SECONDS_BETWEEN_LOOKS = 60  # at what other shards have found


def expected_seconds(total: Total, unit: int, search: str) -> float:
    """Scaled to the machines that counted, by their stored times."""
    plan, stored_seconds = total.plan, total.cpu_microseconds[NOT_FRESH] / 1e6
    pace = stored_seconds / (plan.total_work * total.done[NOT_FRESH] / plan.units) if stored_seconds else 1
    return plan.work(unit) * pace * slowdown(plan, search)


def can_add_evidence(results: list[StoredResult], search: str, hosts: set[str]) -> bool:
    """Whether one more result by this search, on one of these hosts, could show anything new about a unit.

    A host that has repeated itself will do so again, but its fault may repeat too. So only two hosts close the matter.
    """
    code, have_repeated = code_fingerprint(), set()
    values = by_value(result for result in results if result.search == search)
    for alike in values:
        by_this_code = [result.host for result in alike if result.code == code]
        # Slide parts go by the most hosts, so there two may not be enough.
        rivals = (other for other in values if other is not alike and other[0].counts == alike[0].counts)
        if by_this_code and len(hosts_of(alike)) > max([1, *(len(hosts_of(other)) for other in rivals)]):
            return False
        if len(by_this_code) > 1:
            have_repeated.update(by_this_code)
    return not hosts <= have_repeated


def recount(
    tasks: Iterable[Task], cost: float, ledger: WritableLedger, pool: Pool, progress: bool, until: Callable[[], bool]
) -> Iterator[list[tuple[Task, Result]]]:
    """Adds the results to the ledger, and yields them as `dispatch` does, so that the caller can commit."""
    next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
    with show_progress(progress, "Recounting", cost) as bar:
        for results in dispatch(pool, takewhile(lambda _: not until(), tasks)):
            for task, result in results:
                work = expected_seconds(ledger.total(task.plan), task.unit, task.search)
                ledger.add(task.plan, task.unit, result)
                bar.advance(work, result.cpu_seconds)
            bar.show()
            if time.monotonic() >= next_look:
                ledger.catch_up()
                next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
            yield results
