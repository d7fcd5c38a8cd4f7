"""Which shards of a job are not done, in the form that `sbatch --array` takes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby

from jobs.batch.schedule import Shard, owner_of, share
from jobs.ledger.totals import UnitIndex
from nqueens_core.counting.plan import Plan

MOST_SHARDS_LISTED = 1_000_000


def array_spec(numbers: Iterable[int]) -> str:
    """Such as `3,7-9`."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def shard_count(shards: Iterable[str]) -> int:
    """The K that most of these I/K have, or 1 if none is a real shard."""
    counts = Counter(of for of in (int(shard.split("/")[1]) for shard in shards) if 1 < of <= MOST_SHARDS_LISTED)
    return counts.most_common(1)[0][0] if counts else 1


def unfinished_shards(stored: Mapping[Plan, UnitIndex], of: int) -> set[int]:
    unfinished = set()
    for plan, units in stored.items():
        if len(units) < plan.units:
            done = Counter(map(owner_of(plan, of), units))
            unfinished |= {number for number in range(of) if done[number] < len(share(plan, Shard(number, of)))}
    return unfinished
