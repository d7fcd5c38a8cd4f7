"""Which shards of a job are not done."""

from collections import Counter
from collections.abc import Iterable

from jobs.batch.schedule import Shard, owner_of, share
from jobs.ledger.lines import NOT_FRESH
from jobs.ledger.totals import Total

MOST_SHARDS_LISTED = 1_000_000


def shard_count(shards: list[str]) -> int:
    """The K of the latest of these I/K that is a real shard, or else 1."""
    return next((of for _, of in map(Shard.parse, reversed(shards)) if 1 < of <= MOST_SHARDS_LISTED), 1)


def unfinished_shards(totals: Iterable[Total], of: int, request: int = NOT_FRESH) -> set[int]:
    unfinished = set()
    for total in (total for total in totals if total.done[request] < total.units):
        done = Counter(map(owner_of(total.plan, of), total.units_done(request)))
        unfinished |= {number for number in range(of) if done[number] < len(share(total.plan, Shard(number, of)))}
    return unfinished
