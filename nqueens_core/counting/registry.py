"""Every method and split by name, and the back ends that count them."""

from functools import cache
from typing import NamedTuple

from nqueens_core.counting.backend import Backend
from nqueens_core.counting.color_split.join.plans import ColorSplit, ColorSplitByFirstRow
from nqueens_core.counting.color_split.shared_lists.plans import SharedLists
from nqueens_core.counting.first_row.plans import FirstRow, HalfTurn, QuarterTurn, RookSearch
from nqueens_core.counting.plan import Plan
from nqueens_core.limits import MOST_COUNTED

FIRST_FOR_A_RIVAL = 18  # below this n, the twin is done before a vector search is compiled

ROW_SEARCH = Backend("nqueens_core.counting.first_row.search")
ROW_TWIN = Backend("nqueens_core.counting.first_row.twin")
JOIN = Backend("nqueens_core.counting.color_split.join.backend")
LISTS = Backend("nqueens_core.counting.color_split.shared_lists.backend")
SLAB_TWIN = Backend("nqueens_core.counting.color_split.slabs_by_twin")
SLABS_BY_JOIN = Backend("nqueens_core.counting.color_split.slabs_by_join")
BLOCKS_BY_LISTS = Backend("nqueens_core.counting.color_split.blocks_by_lists")
BLOCK_TWIN = Backend("nqueens_core.counting.color_split.twin")


class Split(NamedTuple):
    plan: type[Plan]
    backend: Backend
    twin: Backend  # slower, and shares no search with `backend`
    rival: Backend | None = None  # shares none either, and is far faster than the twin on large boards


# Stored folders name these, so none is ever removed.
SPLITS = {
    split.plan.name: split
    for split in (
        Split(FirstRow, ROW_SEARCH, ROW_TWIN),
        Split(RookSearch, ROW_SEARCH, ROW_TWIN),
        Split(HalfTurn, ROW_SEARCH, ROW_TWIN),
        Split(QuarterTurn, ROW_SEARCH, ROW_TWIN),
        Split(ColorSplit, JOIN, BLOCK_TWIN, BLOCKS_BY_LISTS),
        Split(ColorSplitByFirstRow, JOIN, BLOCK_TWIN),
        Split(SharedLists, LISTS, SLAB_TWIN, SLABS_BY_JOIN),
    )
}


class Method(NamedTuple):
    """A way to count queens, and the plans that a new job of it gets."""

    plan: type[Plan]
    plan_by_first_row: type[Plan] | None
    fastest_from: int  # the n from which it beats the methods listed before it


METHODS = {
    "first-row": Method(FirstRow, FirstRow, 0),
    "color-split": Method(ColorSplit, ColorSplitByFirstRow, 16),
    "shared-lists": Method(SharedLists, None, 23),
}


class UnknownSplit(LookupError):
    """A stored name that this version has no plan for."""


@cache
def plan_named(split: str) -> Plan:
    """The plan of a name such as `color-split.1/n=24`. A process makes each once, since tiling takes a while."""
    name, _, size = split.partition("/n=")
    if name not in SPLITS or size not in map(str, range(MOST_COUNTED["queen"] + 1)):
        raise UnknownSplit(split)
    return SPLITS[name].plan(int(size))


def backend_of(plan: Plan) -> Backend:
    return SPLITS[plan.name].backend


def twin_of(plan: Plan) -> Backend:
    return SPLITS[plan.name].twin


def auditor_of(plan: Plan) -> Backend:
    """The fastest back end that shares no kernel with the plan's own."""
    split = SPLITS[plan.name]
    return split.rival if split.rival and plan.n >= FIRST_FOR_A_RIVAL else split.twin
