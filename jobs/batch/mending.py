"""Counts the units that could explain a doubt, the likeliest and cheapest first."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jobs.batch.recounting import can_add_evidence, expected_seconds, recount
from jobs.batch.request import Request
from jobs.batch.schedule import WHOLE, Shard, owner_of, share
from jobs.ledger import lines
from jobs.ledger.standing import DISPUTED, can_break_the_tie, hosts_of
from jobs.ledger.totals import Total, name_units
from jobs.ledger.writing import WritableLedger
from jobs.phrases import duration, name_numbers, plural
from jobs.verdict.doubts import Doubt
from jobs.workers.dispatch import Pool
from jobs.workers.tasks import Task, code_fingerprint
from nqueens_core.counting.registry import auditor_of, searches_of

log = logging.getLogger(__name__)

ALWAYS_AFFORDABLE_SECONDS, MOST_TIMES_THE_COUNT = 3600, 2  # of CPU time, for settling the disputes of one count
ANOTHER_MACHINE = {"\t"}  # no stored host has this name


class _Suspects(NamedTuple):
    total: Total
    search: str
    units: list[int]
    purpose: str


def _suspects(doubt: Doubt, shard: Shard, hosts: set[str]) -> Iterator[_Suspects]:
    """Those on which these hosts can add evidence. Each kind of doubt waits for the one before, which costs less."""
    if doubt.disputed:
        for total in doubt.disputed:
            yield from _disputed(total, shard, hosts)
    elif doubt.distrusted:
        yield from _distrusted(doubt, shard, hosts)
    else:
        for total in sorted(set(doubt.miscounted), key=lambda total: (total.plan.total_work, total.plan.split)):
            yield _miscounted(total, shard, hosts)


def _in_shard(units: Iterable[int], total: Total, shard: Shard) -> list[int]:
    owner = owner_of(total.plan, shard.of)
    return sorted(unit for unit in units if owner(unit) == shard.number)


def _is_affordable(total: Total, units: list[int], search: str) -> bool:
    """Where a large share of the units is disputed, a new count costs less than a slower search for each."""
    done = total.done[lines.NOT_FRESH]
    cost_of_the_count = total.cpu_microseconds[lines.NOT_FRESH] / 1e6 * total.units / max(1, done)
    cost = sum(expected_seconds(total, unit, search) for unit in units)
    return cost <= max(ALWAYS_AFFORDABLE_SECONDS, MOST_TIMES_THE_COUNT * cost_of_the_count)


def _disputed(total: Total, shard: Shard, hosts: set[str]) -> Iterator[_Suspects]:
    disputed = total.units_that_are(DISPUTED)
    results = {unit: total.results[unit] for unit in _in_shard(disputed, total, shard)}
    for search in searches_of(total.plan):
        if not _is_affordable(total, disputed, search):
            continue
        useful = (unit for unit in results if can_break_the_tie(search, results[unit]))
        units = [unit for unit in useful if can_add_evidence(results[unit], search, hosts)]
        yield _Suspects(total, search, units, "to settle a dispute")


def _distrusted(doubt: Doubt, shard: Shard, hosts: set[str]) -> Iterator[_Suspects]:
    trust, code = doubt.trust, code_fingerprint()
    for slip in trust.slips:
        results = slip.total.results[slip.unit]
        could_clear_the_search = not slip.clears_the_search(code) and can_add_evidence(results, slip.search, hosts)
        if could_clear_the_search or any(trust.awaits_correction(slip, host, code) for host in hosts):
            units = _in_shard([slip.unit], slip.total, shard)
            yield _Suspects(slip.total, slip.search, units, "to see whether its slip repeats")
    for total in doubt.distrusted:
        if any(trust.results_needed(total.own_search, host, code) for host in hosts):
            yield from _unbelieved(total, _in_shard(trust.unbelieved_units(total), total, shard), hosts)


def _unbelieved(total: Total, units: list[int], hosts: set[str]) -> Iterator[_Suspects]:
    """Where all these hosts were overruled, they can confirm a unit only by another search."""
    purpose = "to confirm what rests on an overruled host or search"
    own_slips = {unit for unit in total.differing.intersection(units) if hosts <= hosts_of(total.overruled(unit))}
    if _is_affordable(total, sorted(own_slips), auditor_of(total.plan)):
        yield _Suspects(total, auditor_of(total.plan), sorted(own_slips), purpose)
    yield _Suspects(total, total.own_search, [unit for unit in units if unit not in own_slips], purpose)


def _miscounted(total: Total, shard: Shard, hosts: set[str]) -> _Suspects:
    failing = [total.plan.families[family] for family, holds in total.slide_checks().items() if holds is False]
    first, repeats = list[int](), list[int]()
    for unit in share(total.plan, shard):
        if not failing or any(unit in family for family in failing):
            results = total.results[unit]
            if can_add_evidence(results, total.own_search, hosts):
                (repeats if hosts <= hosts_of(results) else first).append(unit)
    return _Suspects(total, total.own_search, first + repeats, "until a wrong one is found")


def _owners(doubt: Doubt, shards: int, hosts: set[str]) -> set[int]:
    """The shards that have units on which these hosts can add evidence."""
    return {
        owner_of(total.plan, shards)(unit) for total, _, units, _ in _suspects(doubt, WHOLE, hosts) for unit in units
    }


class Mender:
    """Each search has one try at a unit for each purpose, so the mending always ends."""

    def __init__(self, request: Request, ledger: WritableLedger, pool: Pool, progress: bool) -> None:
        self._request, self._ledger, self._pool, self._progress = request, ledger, pool, progress
        self._tried: dict[tuple[Total, str, str], set[int]] = defaultdict(set)

    def _totals(self) -> list[Total]:
        jobs = (job for job in self._ledger.jobs() if self._request.covers(job.piece, job.n))
        return list(dict.fromkeys(total for job in jobs for total in self._ledger.totals_of(job).values()))

    def mend_units(self) -> None:
        """Those that are damaged or disputed. Damage is any shard's to mend, since it may name any unit at all."""
        for path, damaged in self._ledger.new_damage().items():
            log.warning("%s has %s. Whatever is lost will be counted again", path, plural(damaged, "damaged line"))
            self._ledger.append([lines.SEEN, path.name, str(damaged)])
        for total in self._totals():
            self._count_next([_Suspects(total, total.own_search, sorted(total.damaged), "to replace a damaged line")])
            while total.units_that_are(DISPUTED):
                if not self._count_next(_disputed(total, self._request.shard, self._pool.hosts)):
                    break

    def look_into(self, doubt: Doubt) -> bool:
        """True if it counted anything, so that the folder must be judged again."""
        return self._count_next(_suspects(doubt, self._request.shard, self._pool.hosts))

    def _count_next(self, candidates: Iterable[_Suspects]) -> bool:
        for total, search, units, purpose in candidates:
            tried = self._tried[total, search, purpose]
            if untried := [unit for unit in units if unit not in tried]:
                self._count(_Suspects(total, search, untried, purpose), tried)
                return True
        return False

    def _count(self, suspects: _Suspects, tried: set[int]) -> None:
        """It stops when a new slip is found, here or by another shard, since that may explain everything."""
        total, search, units, purpose = suspects
        cost, differing = sum(expected_seconds(total, unit, search) for unit in units), len(total.differing)
        named = name_units(units, len(units), total.plan)
        log.warning("Counting %s again by %s, %s. It may take %s of CPU time", named, search, purpose, duration(cost))
        tasks = (Task(total.plan, unit, search) for unit in units)
        ledger, pool = self._ledger, self._pool
        for results in recount(tasks, cost, ledger, pool, self._progress, lambda: len(total.differing) > differing):
            tried.update(task.unit for task, _ in results)
            ledger.commit_if_due()

    def what_could_lift(self, doubt: Doubt) -> str:
        """For a doubt that this run can do no more about."""
        shard = self._request.shard
        if any(suspects.units for suspects in _suspects(doubt, shard, self._pool.hosts)):
            return "This run has tried each unit once; `run` again may explain it"
        here, elsewhere = (_owners(doubt, shard.of, hosts) for hosts in (self._pool.hosts, ANOTHER_MACHINE))
        owners = here or elsewhere
        if owners and shard.number not in owners:
            whose = f"{'shard' if len(owners) == 1 else 'shards'} {name_numbers(owners)} of {shard.of}"
            return f"The share of shard {shard} is stored. The units that could explain it belong to {whose}"
        remedies = ["`run` on another machine"] if elsewhere else []
        if doubt.awaits_units:
            remedies.append("`run` for the units that are missing")
        if doubt.tables:
            remedies.append(f"deleting the row {' or '.join(sorted(doubt.tables))}, if that is what is wrong")
        if doubt.disputed or doubt.distrusted or doubt.miscounted or not remedies:
            remedies.append("`run` with a corrected search, or with another --method and a new --out")
        return f"This machine can add no more evidence. What could help: {'; or '.join(remedies)}"
