"""Chooses the stored units that an audit recounts."""

import heapq
import random
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from jobs.batch.recounting import can_add_evidence
from jobs.batch.schedule import Shard
from jobs.ledger.lines import StoredResult
from jobs.ledger.reading import Ledger
from jobs.workers.dispatch import Pool
from jobs.workers.tasks import Task
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import auditor_of, search_of
from nqueens_core.errors import InputError


@dataclass(frozen=True)
class Choice:
    """The arguments of `verify`."""

    sample: int | None  # None for all
    seed: int | None
    n: int | None
    unit: int | None  # of the count of solutions
    host: str | None
    quick: bool
    family: int | None
    shard: Shard
    again: bool

    def plans(self, ledger: Ledger) -> list[Plan]:
        jobs = [job for job in ledger.jobs() if job.splits and self.n in (None, job.n)]
        if self.n is not None and not jobs:
            raise InputError(f"the ledger has no units for n={self.n}")
        if self.unit is None and self.family is None:
            return list(dict.fromkeys(plan for job in jobs for plan in job.plans.values()))
        if len({job.n for job in jobs}) > 1:
            raise InputError("the ledger has several sizes, so give n with the unit")
        plans = dict.fromkeys(job.plans["solutions"] for job in jobs)
        if not (holding := [plan for plan in plans if any(True for _ in self.units(plan, ledger))]):
            wanted = f"family {self.family}" if self.unit is None else f"unit {self.unit}"
            raise InputError(f"the ledger has no {wanted} of {' or '.join(plan.split for plan in plans)}")
        return holding

    def units(self, plan: Plan, ledger: Ledger) -> Iterator[int]:
        total = ledger.total(plan)
        among = range(plan.units) if self.family is None else plan.families.get(self.family, range(0))
        if self.unit is None:
            return (unit for unit in total.results.units() if unit in among)
        return iter([self.unit] if self.unit in among and total.results.has(self.unit) else [])

    def has_passed(self, results: list[StoredResult], search: str, pool: Pool) -> bool:
        """Whether an audit as strong as this one has agreed already. A seed promises the same units each time."""
        if self.again or self.seed is not None or self.unit is not None or len(results) == 1:
            return False
        if self.family is not None:
            return not can_add_evidence(results, search, pool.hosts)
        return self.quick or len({result.search for result in results}) > 1


class Sample:
    """Each unit in turn is a random one of the host that has been checked least.

    A referee, who asks for units `again`, gets each with the same chance: a claimant can choose the hosts' names.
    """

    def __init__(self, choice: Choice, ledger: Ledger, pool: Pool) -> None:
        self.plans, self._search = choice.plans(ledger), search_of if choice.quick else auditor_of
        self._chosen = array("Q")  # there may be millions, so a unit and its plan's place are packed in one number
        if choice.sample == 0 and choice.unit is None:
            return
        waiting, checked = self._by_host(choice, ledger, pool)
        rng = random.Random(choice.seed)
        turns = sorted((checked[host], rng.random(), host) for host in sorted(waiting))  # ties are broken by chance
        while turns and (len(self) != choice.sample or choice.unit is not None):
            times, _, host = heapq.heappop(turns)
            units = waiting[host]
            place = rng.randrange(len(units))
            units[place], units[-1] = units[-1], units[place]
            self._chosen.append(units.pop())
            if units:
                heapq.heappush(turns, (times + 1, rng.random(), host))

    def _by_host(self, choice: Choice, ledger: Ledger, pool: Pool) -> tuple[dict[str, "array[int]"], Counter[str]]:
        """The units that may be chosen, and how many have passed before."""
        waiting: dict[str, array[int]] = defaultdict(lambda: array("Q"))
        checked, is_host_known = Counter[str](), choice.host is None
        for place, plan in enumerate(self.plans):
            stored, search = ledger.total(plan).results, self._search(plan)
            for unit in sorted(choice.units(plan, ledger)):
                results = stored[unit]
                if choice.host is not None and all(result.host != choice.host for result in results):
                    continue
                is_host_known = True
                host = "" if choice.again else choice.host or results[0].host
                if choice.has_passed(results, search, pool):
                    checked[host] += 1
                elif unit % choice.shard.of == choice.shard.number:
                    waiting[host].append(unit * len(self.plans) + place)
        if not is_host_known:
            raise InputError(f"the host {choice.host!r} counted none of these units")
        return waiting, checked

    def __len__(self) -> int:
        return len(self._chosen)

    def __iter__(self) -> Iterator[Task]:
        for unit, place in (divmod(packed, len(self.plans)) for packed in self._chosen):
            yield Task(self.plans[place], unit, self._search(self.plans[place]))
