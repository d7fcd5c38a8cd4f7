"""Audits an output folder: its tables against each other, the published values and the ledger."""

import random
from collections.abc import Iterator
from pathlib import Path

from jobs.errors import Failure
from jobs.ledger.store import Ledger
from jobs.ledger.totals import Total, add_up
from jobs.tables.folder import Tables
from jobs.tables.formats import Row
from jobs.tables.rows import check_columns, check_row, rows_of
from jobs.workers.tasks import Task
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import twin_of


def _counts(rows: list[Row]) -> list[Row]:
    """Without what depends on how the row was counted."""
    return [{key: value for key, value in row.items() if key not in ("method", "check", "cpu_seconds")} for row in rows]


def _sizes(sizes: list[int]) -> str:
    if len(sizes) > 2 and sizes == list(range(sizes[0], sizes[-1] + 1)):
        return f"n={sizes[0]}..{sizes[-1]}"
    return f"n={', '.join(map(str, sizes))}"


class Audit:
    def __init__(self, folder: Path, ledger: Ledger | None) -> None:
        self.problems: list[str] = []
        self.notes: list[str] = []
        self._ledger, self._tables = ledger, Tables(folder)
        self._totals: dict[Plan, Total] = {}
        self._backed: set[tuple[str, int]] = set()  # the rows that whole, sound units add up to

        for name, sizes in self._tables.differing.items():
            self.problems.append(f"{name}.csv and {name}.parquet differ at {_sizes(sizes)}")
        self._check_rows()
        jobs = ledger.jobs() if ledger else []
        if ledger:
            self._totals = {
                plan: add_up(ledger, plan) for plan in dict.fromkeys(p for job in jobs for p in job.plans.values())
            }
        self.problems += [total.describe_damaged() for total in self._totals.values() if total.damaged]
        for job in jobs:
            if job.plans and all(self._totals[plan].is_whole for plan in job.plans.values()):
                self._compare_with_ledger(job)
        self._account_for(jobs)

    def _check_rows(self) -> None:
        for name, by_n in self._tables.rows.items():
            for n, rows in by_n.items():
                try:
                    if name != "queens_first_row":
                        check_row(name.removesuffix("s"), rows[0])
                        continue
                    columns = [row["solutions"] for row in rows]
                    check_columns(n, columns)
                    if any(row["solutions"] != sum(columns) for row in self._tables.rows["queens"].get(n, [])):
                        raise Failure(f"the columns of n={n} do not add up to its solutions")
                except Failure as failure:
                    self.problems.append(f"{name}: {failure}")

    def _compare_with_ledger(self, job: Job) -> None:
        try:
            derived = rows_of(job, [self._totals[plan] for plan in job.plans.values()])
        except Failure as failure:
            self.problems.append(f"the ledger's units for {job}: {failure}")
            return
        for name, rows in derived.items():
            if job.n not in self._tables.rows[name]:
                self.notes.append(f"{name} n={job.n}: counted, but not in the tables; `run` or `merge` writes it")
            elif _counts(self._tables.rows[name][job.n]) == _counts(rows):
                self._backed.add((name, job.n))
            else:
                self.problems.append(f"{name}: the table differs from the ledger at n={job.n}")

    def _account_for(self, jobs: list[Job]) -> None:
        """Say which rows the ledger backs, which it has nothing on, and which it has only part of."""
        partly_stored = set()
        for job in jobs:
            name, totals = f"{job.piece}s", [self._totals[plan] for plan in job.plans.values()]
            if not totals or not totals[0].present:
                continue
            partly_stored.add((name, job.n))
            stands = any(row["method"] == job.method for row in self._tables.rows[name].get(job.n, []))
            for total in (total for total in totals if not total.is_whole):
                if stands and (name, job.n) not in self._backed:
                    self.problems.append(total.describe_missing())
                else:
                    self.notes.append(
                        f"unfinished: {total.present:,} of {total.plan.units:,} units of {total.plan.split}"
                    )
        for name, by_n in self._tables.rows.items():
            if backed := sorted(n for n in by_n if (name, n) in self._backed):
                self.notes.append(f"{name} {_sizes(backed)}: every unit is stored once, and they add up to the table")
            if bare := sorted(n for n in by_n if (name, n) not in self._backed | partly_stored):
                self.notes.append(f"{name} {_sizes(bare)}: unaudited, since no units are stored")

    @property
    def stored_units(self) -> int:
        return sum(total.present for total in self._totals.values())

    def sample(self, size: int | None, rng: random.Random) -> Iterator[Task]:
        """Recounts of `size` sound units, or of all of them."""
        everything = range(self.stored_units)
        chosen = everything if size is None or size >= len(everything) else set(rng.sample(everything, size))
        sound = (
            Task(plan, unit, twin_of(plan))
            for plan in self._totals
            for unit, result in (self._ledger.records(plan.split) if self._ledger else ())
            if result and 0 <= unit < plan.units
        )
        return (task for position, task in enumerate(sound) if position in chosen)
