"""Adds up a plan's units from the ledger, and accounts for every one."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from jobs.ledger.store import Ledger
from nqueens_core.counting.plan import Counts, Plan, add_counts

MOST_NAMED = 10


def name_units(units: list[Any], count: int, plan: Plan) -> str:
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
        return f"missing {name_units(self.first_missing, self.plan.units - self.present, self.plan)}"

    def describe_damaged(self) -> str:
        return f"bad checksum on {name_units(self.damaged, len(self.damaged), self.plan)}"


def add_up(ledger: Ledger, plan: Plan, fresh: bool = False) -> Total:
    total, expected = Total(plan), 0

    def note_missing(stop: int) -> None:
        total.first_missing += islice(range(expected, stop), MOST_NAMED - len(total.first_missing))

    for unit, result in ledger.records(plan.split, fresh):
        if result is None or not expected <= unit < plan.units:
            total.damaged.append(unit)
            continue
        note_missing(unit)
        expected = unit + 1
        total.counts = add_counts(total.counts, result.counts)
        total.cpu_seconds += result.cpu_seconds
        total.present += 1
    note_missing(plan.units)
    return total
