"""Audits a folder: recounts some of its units, stores what it finds, and gives the verdict."""

import time
from contextlib import closing
from pathlib import Path

from jobs.batch.progress import announce, show_progress
from jobs.errors import Failure
from jobs.folders.choice import Choice, Sample
from jobs.ledger.files import ledger_files
from jobs.ledger.lines import NOT_FRESH
from jobs.ledger.totals import Total
from jobs.ledger.writing import WritableLedger
from jobs.phrases import duration, name_sizes, plural
from jobs.report import Report
from jobs.tables.folder import Tables, has_tables
from jobs.tables.schema import PIECE_OF_TABLE, tables_of
from jobs.tables.verdict import Verdict, judge
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.tasks import Task
from nqueens_core.counting.registry import JOIN, LISTS, SCALAR, STACK, STACK_TWIN, search_of
from nqueens_core.errors import InputError

SECONDS_BETWEEN_LOOKS = 60  # at what the other shards of a search for a slip have found
# What a recount costs, by the search that counted and the one that recounts. docs/performance.md has the measurements.
TIMES_THE_COUNT = {
    (LISTS, JOIN): 3.5,
    (JOIN, LISTS): 4,
    (JOIN, SCALAR): 100,
    (LISTS, SCALAR): 10,
    (STACK, STACK_TWIN): 20,
}
JOINS_LAG_A_SIZE = 1.32  # past n=24


def audit_folder(out: Path, choice: Choice, pool: Pool, progress: bool) -> Report:
    if not ledger_files(out) and not has_tables(out):
        raise InputError(f"{out} holds no tables and no ledger")
    try:
        tables = Tables(out)
    except InputError as error:  # here an unreadable table is a finding, and not the caller's mistake
        return Report(problems=[str(error)])
    with closing(WritableLedger(out)) as ledger:
        recounts = _Recount(ledger, choice).run(pool, progress)
        verdict = judge(ledger, [tables], out)
    report = verdict.report()
    report.checked += _account_for_rows(ledger, tables, verdict) + recounts
    return report


def _expected_seconds(task: Task, total: Total) -> float:
    """Scaled to the machines that counted, by their stored times."""
    plan = task.plan
    pace = total.cpu_microseconds[NOT_FRESH] / 1e6 / (plan.total_work * total.present / plan.units)
    times = TIMES_THE_COUNT.get((search_of(plan), task.search), 1)
    if (search_of(plan), task.search) == (LISTS, JOIN):
        times *= JOINS_LAG_A_SIZE ** max(0, plan.n - 24)
    return plan.work(task.unit) * (pace or 1) * times


class _Recount:
    def __init__(self, ledger: WritableLedger, choice: Choice) -> None:
        self._ledger, self._choice, self._sample = ledger, choice, Sample(choice, ledger)
        self._totals = [ledger.total(plan) for plan in self._sample.plans]
        self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
        self._not_stored = ""

    def _has_found_the_slip(self) -> bool:
        if self._choice.family is None:
            return False
        if time.monotonic() >= self._next_look:
            self._ledger.catch_up()
            self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
        return all(total.slide_checks()[self._choice.family] for total in self._totals)

    def _store(self) -> None:
        """A certificate may be read-only, and must still be open to audit."""
        try:
            self._ledger.commit()
            self._not_stored = ""
        except Failure as failure:
            self._not_stored = f"the recounts are not stored, so the next audit will not know of them: {failure}"

    def run(self, pool: Pool, progress: bool) -> list[str]:
        tasks = () if self._has_found_the_slip() else self._sample
        cost = sum(_expected_seconds(task, self._ledger.total(task.plan)) for task in tasks)
        if tasks:
            announce(progress, f"Recounting {plural(len(tasks), 'unit')}, in about {duration(cost)} of CPU time")
        recounted = agreed = 0
        try:
            with show_progress(progress, cost) as bar:
                for results in dispatch(pool, tasks):
                    for task, result in results:
                        total = self._ledger.total(task.plan)
                        self._ledger.add(task.plan, task.unit, result)
                        recounted, agreed = recounted + 1, agreed + total.agrees(task.unit, result)
                        bar.advance("recounting", _expected_seconds(task, total), result.cpu_seconds)
                    if results and not self._not_stored:
                        self._store()
                    if self._has_found_the_slip():
                        break
        finally:
            self._store()
        stored, how = sum(total.present for total in self._totals), "the same" if self._choice.quick else "independent"
        return [
            f"recounted {recounted:,} of {stored:,} units with {how} code: {agreed:,} agree",
            *filter(None, [self._not_stored]),
            f"{sum(total.by_two_searches for total in self._totals):,} of {stored:,} units have passed a recount "
            "by independent code in all",
        ]


def _account_for_rows(ledger: WritableLedger, tables: Tables, verdict: Verdict) -> list[str]:
    said = []
    for name, by_n in tables.rows.items():
        counted = {job.n for job in verdict.finished if job.splits and name in tables_of(job)}
        begun = {job.n for job in ledger.jobs() if job.splits and name in tables_of(job)}
        in_doubt = {n for piece, n in verdict.doubts if piece == PIECE_OF_TABLE[name]}
        for sizes, what in (
            (counted & by_n.keys(), "every unit is stored, and they add up to the table"),
            (counted - by_n.keys(), "counted, but not in the tables; `run` or `merge` writes it"),
            (by_n.keys() - begun - in_doubt, "unaudited, since no units are stored"),
        ):
            said += [f"{name} {name_sizes(sizes)}: {what}"] if sizes else []
    return said
