"""Counts again the few units of a run's sizes that are damaged or disputed."""

import logging
from collections.abc import Container

from jobs.batch.request import Request
from jobs.batch.schedule import owner_of
from jobs.ledger import lines, standing
from jobs.ledger.totals import Total
from jobs.ledger.writing import WritableLedger
from jobs.phrases import plural
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.tasks import Task
from nqueens_core.counting.registry import search_of, searches_of

log = logging.getLogger(__name__)


def mend(request: Request, ledger: WritableLedger, pool: Pool) -> bool:
    """True if it counted anything. Each search has one try at a unit, the quickest first, until the unit is settled."""
    for path, damaged in ledger.new_damage().items():
        log.warning("%s has %s. Whatever is lost will be counted again", path, plural(damaged, "damaged line"))
        ledger.append([lines.SEEN, path.name, str(damaged)])
    jobs = [job for job in ledger.jobs() if job.piece == request.piece and job.n in request.sizes]
    totals = dict.fromkeys(total for job in jobs for total in ledger.totals_of(job).values())
    tried: set[Task] = set()
    while tasks := [task for total in totals for task in _next_tasks(total, request, tried)]:
        for task in tasks:
            why = "disputed" if task.unit in ledger.total(task.plan).disputed else "damaged"
            log.warning("Counting %s again, by the search %s, since it is %s", task, task.search, why)
        tried.update(tasks)
        for results in dispatch(pool, tasks):
            for task, result in results:
                ledger.add(task.plan, task.unit, result)
            ledger.commit_if_due()
    for total in totals:
        for unit in sorted(total.settled & {task.unit for task in tried if task.plan == total.plan}):
            log.warning("%s", total.describe_settled(unit))
    return bool(tried)


def _next_tasks(total: Total, request: Request, tried: Container[Task]) -> list[Task]:
    """A dispute is left to the unit's own shard, as it costs more. Damage is anyone's: it may name any unit at all."""
    plan, shard = total.plan, request.shard
    tasks = [Task(plan, unit, search_of(plan)) for unit in sorted(total.damaged)]
    for unit in sorted(total.disputed - total.damaged):
        if owner_of(plan, shard.of)(unit) == shard.number:
            useful = (
                search for search in searches_of(plan) if standing.can_break_the_tie(search, total.findings[unit])
            )
            tasks += [task for search in useful if (task := Task(plan, unit, search)) not in tried][:1]
    return tasks
