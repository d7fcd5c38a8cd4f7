"""Audits an output folder: its tables against each other, the published values and the ledger."""

import random
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from jobs.batch.progress import show_progress
from jobs.batch.report import Report
from jobs.errors import Failure
from jobs.ledger.store import Ledger, has_ledger, open_ledger
from jobs.ledger.totals import Total, add_up, describe_strays
from jobs.tables.folder import Tables, has_tables
from jobs.tables.rows import check_stored_rows, rows_of
from jobs.tables.schema import TABLE_OF_PIECE, Row
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.tasks import Task
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import twin_of
from nqueens_core.errors import InputError


def audit_folder(out: Path, pool: Pool, sample: int | None, seed: int | None, progress: bool) -> Report:
    """`sample` units are recounted, or with None all of them."""
    if not has_ledger(out) and not has_tables(out):
        raise InputError(f"{out} holds no tables and no ledger")
    with open_ledger(out, write=False) if has_ledger(out) else nullcontext() as ledger:
        try:
            tables = Tables(out)
        except InputError as error:  # here an unreadable table is a finding, and not the caller's mistake
            return Report(problems=[str(error)])
        audit = _Audit(tables)
        audit.check_tables()
        if ledger:
            audit.check_ledger(ledger)
        audit.account_for_rows()
        if ledger:
            audit.recount(ledger, pool, sample, random.Random(seed), progress)
    return audit.report


def _counts(rows: list[Row]) -> list[Row]:
    """Without what depends on how the row was counted."""
    return [{key: value for key, value in row.items() if key not in ("method", "check", "cpu_seconds")} for row in rows]


def _sizes(sizes: list[int]) -> str:
    if len(sizes) > 2 and sizes == list(range(sizes[0], sizes[-1] + 1)):
        return f"n={sizes[0]}..{sizes[-1]}"
    return f"n={', '.join(map(str, sizes))}"


class _Audit:
    def __init__(self, tables: Tables) -> None:
        self.report = Report()
        self._tables = tables
        self._totals: dict[Plan, Total] = {}
        # Both hold (table, n): the rows that whole, sound units add up to, and the rows with any units at all.
        self._backed: set[tuple[str, int]] = set()
        self._begun: set[tuple[str, int]] = set()

    def check_tables(self) -> None:
        for name, sizes in self._tables.differing.items():
            self.report.problems.append(f"{name}.csv and {name}.parquet differ at {_sizes(sizes)}")
        for name, by_n in self._tables.rows.items():
            for n in by_n:
                try:
                    check_stored_rows(self._tables, name, n)
                except Failure as failure:
                    self.report.problems.append(f"{name}: {failure}")

    def check_ledger(self, ledger: Ledger) -> None:
        self._totals = {plan: add_up(ledger, plan) for plan in ledger.plans()}
        self.report.problems += describe_strays(ledger)
        self.report.problems += [total.describe_damaged() for total in self._totals.values() if total.damaged]
        searched = {  # a formula has no units to check
            job: {count: self._totals[plan] for count, plan in job.plans.items()} for job in ledger.jobs() if job.splits
        }
        for job, totals in searched.items():
            if all(total.is_whole for total in totals.values()):
                self._compare_with_tables(job, totals)
        for job, totals in searched.items():
            if totals["solutions"].present:
                self._report_gaps(job, totals)

    def _compare_with_tables(self, job: Job, totals: dict[str, Total]) -> None:
        try:
            derived = rows_of(job, totals)
        except Failure as failure:
            self.report.problems.append(f"the ledger's units for {job}: {failure}")
            return
        for name, rows in derived.items():
            if job.n not in self._tables.rows[name]:
                self.report.checked.append(
                    f"{name} n={job.n}: counted, but not in the tables; `run` or `merge` writes it"
                )
            elif _counts(self._tables.rows[name][job.n]) == _counts(rows):
                self._backed.add((name, job.n))
            else:
                self.report.problems.append(f"{name}: the table differs from the ledger at n={job.n}")

    def _report_gaps(self, job: Job, totals: dict[str, Total]) -> None:
        """Missing units are a problem if a row rests on them. Otherwise the job is only unfinished."""
        name = TABLE_OF_PIECE[job.piece]
        self._begun.add((name, job.n))
        row = self._tables.row(name, job.n)
        row_rests_on_job = row is not None and row["method"] == job.method and (name, job.n) not in self._backed
        for total in (total for total in totals.values() if not total.is_whole):
            if row_rests_on_job:
                self.report.problems.append(total.describe_missing())
            else:
                plan = total.plan
                self.report.checked.append(f"unfinished: {total.present:,} of {plan.units:,} units of {plan.split}")

    def account_for_rows(self) -> None:
        with_units = self._backed | self._begun
        for name, by_n in self._tables.rows.items():
            if backed := sorted(n for n in by_n if (name, n) in self._backed):
                self.report.checked.append(
                    f"{name} {_sizes(backed)}: every unit is stored once, and they add up to the table"
                )
            if bare := sorted(n for n in by_n if (name, n) not in with_units):
                self.report.checked.append(f"{name} {_sizes(bare)}: unaudited, since no units are stored")

    def _sound_units(self, ledger: Ledger) -> Iterator[Task]:
        for plan in self._totals:
            yield from (Task(plan, unit, twin_of(plan)) for unit, result in ledger.records(plan) if result)

    def recount(self, ledger: Ledger, pool: Pool, sample: int | None, rng: random.Random, progress: bool) -> None:
        stored = sum(total.present for total in self._totals.values())
        chosen = range(stored) if sample is None or sample >= stored else set(rng.sample(range(stored), sample))
        tasks = (task for position, task in enumerate(self._sound_units(ledger)) if position in chosen)
        agreed = 0
        with show_progress(progress, len(chosen)) as bar:
            for results in dispatch(pool, tasks):
                for task, result in results:
                    first = ledger.result(task.plan, task.unit)
                    assert first
                    if first.counts == result.counts:
                        agreed += 1
                    else:
                        self.report.problems.append(
                            f"{task} is stored as {first.counts} but recounts as {result.counts}"
                        )
                    bar.advance("recounting", 1, result.cpu_seconds)
        self.report.checked.append(
            f"recounted {len(chosen):,} of {stored:,} units with independent code: {agreed:,} agree"
        )
