"""Every method and split by name, and the searches that count them."""

from functools import cache
from typing import NamedTuple

from nqueens_core.counting.color_split.board_plan import BoardColorSplit
from nqueens_core.counting.color_split.join.plans import ColorSplit, ColorSplitByFirstRow
from nqueens_core.counting.color_split.shared_lists.plans import SharedLists
from nqueens_core.counting.first_row.plans import FirstRow, HalfTurn, QuarterTurn, RookSearch
from nqueens_core.counting.plan import Plan, shared_plan
from nqueens_core.limits import MOST_COUNTED

LARGEST_AUDITED_BY_TWIN = 17  # up to this n, the twin is done before a second vector search would be compiled

# The searches. Ledgers store these names, so none ever changes.
STACK = "stack"  # row by row, on bit masks
STACK_TWIN = "stack-twin"  # row by row, on arrays
JOIN = "join"  # that of the method color-split
LISTS = "lists"  # that of the method shared-lists
SCALAR = "scalar"  # the color split's twin


class Split(NamedTuple):
    """A way to cut a count into units, and the searches that can count them."""

    plan: type[Plan]
    search: str
    twin: str  # slower, and shares no kernel with `search`
    other_search: str | None = None  # the other vector search, which recounts large boards far faster than the twin


# Stored folders name these, so none is ever removed.
SPLITS = {
    split.plan.name: split
    for split in (
        Split(FirstRow, STACK, STACK_TWIN),
        Split(RookSearch, STACK, STACK_TWIN),
        Split(HalfTurn, STACK, STACK_TWIN),
        Split(QuarterTurn, STACK, STACK_TWIN),
        Split(ColorSplit, JOIN, SCALAR, LISTS),
        Split(ColorSplitByFirstRow, JOIN, SCALAR),
        Split(SharedLists, LISTS, SCALAR, JOIN),
    )
}
_BOARD_SPLIT = Split(BoardColorSplit, JOIN, SCALAR)  # which no folder stores


class MethodPlans(NamedTuple):
    """A way to count queens, and the plans that a new job of it gets."""

    plan: type[Plan]
    plan_by_first_row: type[Plan] | None
    auto_from: int  # the n from which `auto` prefers it to the methods listed before it


METHODS = {
    "first-row": MethodPlans(FirstRow, FirstRow, 0),
    "color-split": MethodPlans(ColorSplit, ColorSplitByFirstRow, 16),
    "shared-lists": MethodPlans(SharedLists, None, 23),
}


class UnknownSplit(LookupError):
    """A stored name that this version has no plan for."""


@cache
def plan_named(split: str) -> Plan:
    """The plan of a name such as `color-split.1/n=24`."""
    name, _, size = split.partition("/n=")
    if name not in SPLITS or size not in map(str, range(MOST_COUNTED["queen"] + 1)):
        raise UnknownSplit(split)
    return shared_plan(SPLITS[name].plan, int(size))


def _split_of(plan: Plan) -> Split:
    return _BOARD_SPLIT if isinstance(plan, BoardColorSplit) else SPLITS[plan.name]


def search_of(plan: Plan) -> str:
    """The search that counts this split."""
    return _split_of(plan).search


def twin_of(plan: Plan) -> str:
    return _split_of(plan).twin


def auditor_of(plan: Plan) -> str:
    """The search that `verify` recounts by: the fastest that shares no kernel with the plan's own."""
    split = _split_of(plan)
    return split.other_search if split.other_search and plan.n > LARGEST_AUDITED_BY_TWIN else split.twin


def searches_of(plan: Plan) -> list[str]:
    """Every search that can count this split: its own, its auditor, and any other."""
    split = _split_of(plan)
    searches = split.search, auditor_of(plan), split.twin, split.other_search
    return [search for search in dict.fromkeys(searches) if search]
