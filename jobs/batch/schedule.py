"""Which of a plan's units a run counts, and in what order."""

import heapq
import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from nqueens_core.counting.plan import Plan
from nqueens_core.errors import InputError

MOST_BALANCED_UNITS = 4096  # past this, dealing units out in turn evens the shards well enough


class Shard(NamedTuple):
    number: int = 0
    of: int = 1

    @classmethod
    def parse(cls, shard: object) -> "Shard":
        """From "I/K" or (I, K). None is the whole."""
        if shard is None:
            return cls()
        text = "/".join(map(str, shard)) if isinstance(shard, tuple | list) else str(shard)
        match = re.fullmatch(r"\s*(\d{1,18})\s*/\s*(\d{1,18})\s*", text)
        if not match or int(match[1]) >= int(match[2]):
            raise InputError(f"shard must be I/K with I from 0 to K-1, not {shard!r}")
        return cls(int(match[1]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


WHOLE = Shard()


@cache
def share(plan: Plan, shard: Shard) -> Sequence[int]:
    """The shard's units, in rising order. In a small plan, each unit in turn goes to the shard with the least work."""
    if shard == WHOLE or plan.units > MOST_BALANCED_UNITS:
        return range(shard.number, plan.units, shard.of)
    loads = [(0, number) for number in range(min(shard.of, plan.units))]
    units = []
    for size, unit in sorted(((plan.size(unit), unit) for unit in range(plan.units)), reverse=True):
        load, number = loads[0]
        heapq.heapreplace(loads, (load + size, number))
        if number == shard.number:
            units.append(unit)
    return sorted(units)


def expected_work(plan: Plan, units: Sequence[int]) -> float:
    if isinstance(units, range):
        below = [len(range(units.start, first, units.step)) for first in plan.firsts]
        return sum((below[i + 1] - below[i]) * stratum.work for i, stratum in enumerate(plan.strata))
    return sum(map(plan.work, units))


def scattered(units: Sequence[int]) -> Iterator[int]:
    """Each unit once, in golden-ratio steps, so that any stretch of a run is a fair sample and forecasts the rest."""
    step = len(units) * 618_034 // 1_000_000
    while math.gcd(step, len(units)) > 1:
        step += 1
    return (units[i * step % len(units)] for i in range(len(units)))
