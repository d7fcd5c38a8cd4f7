"""Adds up a plan's units from the ledger, and accounts for every one."""

from collections.abc import Container
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from jobs.ledger.store import Ledger
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Counts, Plan, add_counts

MOST_NAMED = 10


def name_units(units: list[Any], plan: Plan, count: int | None = None) -> str:
    """Give `count` if `units` are only the first of that many."""
    count = len(units) if count is None else count
    more = f" and {count - MOST_NAMED:,} more" if count > MOST_NAMED else ""
    return f"unit{'s' * (count != 1)} {', '.join(map(str, units[:MOST_NAMED]))}{more} of {plan.split}"


@dataclass
class Total:
    plan: Plan
    counts: Counts = ()
    cpu_seconds: float = 0.0
    present: int = 0
    first_missing: list[int] = field(default_factory=list)
    damaged: list[Any] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        return self.present == self.plan.units

    def describe_missing(self) -> str:
        return f"missing {name_units(self.first_missing, self.plan, self.plan.units - self.present)}"

    def describe_damaged(self) -> str:
        return f"bad checksum on {name_units(self.damaged, self.plan)}"


def add_up(ledger: Ledger, plan: Plan, fresh: bool = False) -> Total:
    total, expected = Total(plan), 0

    def note_missing(stop: int) -> None:
        total.first_missing += islice(range(expected, stop), MOST_NAMED - len(total.first_missing))

    for unit, result in ledger.records(plan, fresh):
        if result is None:
            total.damaged.append(unit)
            continue
        note_missing(unit)
        expected = unit + 1
        total.counts = add_counts(total.counts, result.counts)
        total.cpu_seconds += result.cpu_seconds
        total.present += 1
    note_missing(plan.units)
    return total


def add_up_job(ledger: Ledger, job: Job, fresh: Container[Plan] = ()) -> dict[str, Total]:
    """By count, as `job.plans` is. The plans in `fresh` are read from their fresh count."""
    return {count: add_up(ledger, plan, plan in fresh) for count, plan in job.plans.items()}


def describe_strays(ledger: Ledger) -> list[str]:
    """A line for each split with stored units that can go into no row."""
    accounted_for = {plan.split for plan in ledger.plans()}
    return [
        f"{units:,} stored unit{'s' * (units != 1)} of {split}, a split that no job known to this version uses"
        for split, units in ledger.sizes().items()
        if split not in accounted_for
    ]
