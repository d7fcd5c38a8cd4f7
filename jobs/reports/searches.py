"""The searches that `bench` times in its own process, as `estimate` does. One that miscounts raises `Failure`."""

import math
import random
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from jobs.batch.sampling import draw_units
from jobs.batch.timing import Timing
from jobs.errors import Failure
from jobs.reports.benchmarks import KNOWN, Contestant, Measurement
from jobs.workers.tasks import code_fingerprint, perform
from nqueens_core.counting.color_split.block import Block
from nqueens_core.counting.color_split.join.plans import ColorSplit
from nqueens_core.counting.color_split.shared_lists.plans import SharedLists
from nqueens_core.counting.first_row.parts import random_part
from nqueens_core.counting.first_row.plans import FirstRow, Prefix
from nqueens_core.counting.loading import load_backend
from nqueens_core.counting.plan import Plan, timed
from nqueens_core.counting.registry import JOIN, LISTS, SCALAR, STACK, search_of, twin_of

SEED = 0
CORNERS = 8


class Entry(NamedTuple):
    plan: Callable[[int], Plan]
    search: str
    most_seconds: float = math.inf  # the slow searches are there only for comparison


SEARCHES = {
    "vector": Entry(ColorSplit, JOIN),
    "shared-lists": Entry(SharedLists, LISTS),
    "scalar": Entry(ColorSplit, SCALAR, 1),
    "first-row": Entry(FirstRow, STACK, 1),
}
SEARCH_OF_METHOD = {"first-row": "first-row", "color-split": "vector", "shared-lists": "shared-lists"}


def _corner(described: Any) -> object:
    """A part of a unit that a twin counts in moments."""
    if isinstance(described, Prefix):
        return random_part(described, random.Random(SEED))[0]
    return described.cut_down(3) if isinstance(described, Block) else [described[-1].cut_down(2, 3)]


def _check_corners(plan: Plan) -> None:
    own, twin = load_backend(plan, search_of(plan)), load_backend(plan, twin_of(plan))
    for unit in islice(draw_units(plan, SEED), CORNERS):
        corner = _corner(plan.describe(unit))
        if own.count(corner).counts != twin.count(corner).counts:
            raise Failure(f"two searches disagree within unit {unit} of {plan.split}")


def timed_search(name: str, n: int, seconds: float) -> Contestant:
    entry = SEARCHES[name]
    plan, budget = entry.plan(n), min(seconds, entry.most_seconds)
    load_backend(plan, entry.search)  # compile outside the timings

    def run() -> Timing:
        timing = Timing(plan, entry.search, budget, SEED)
        for task in timing.tasks():
            timing.add(task, perform(task, code_fingerprint()))
        return timing

    def count_whole() -> Measurement:
        timing, seconds = timed(run)
        if timing.solutions != KNOWN[n]:
            raise Failure(f"{name} miscounted n={n}")
        return Measurement(seconds)

    if Timing(plan, entry.search, budget, SEED).is_whole:
        return Contestant(name, "every unit", count_whole)
    _check_corners(plan)
    basis = f"forecast from some of its {plan.units:,} units"
    return Contestant(name, basis, lambda: Measurement(run().cpu_seconds().value))
