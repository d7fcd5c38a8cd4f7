"""Says what stands, of all the results that one unit has."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from jobs.ledger.lines import StoredResult
from jobs.result import Result
from nqueens_core.counting.plan import Counts

SOUND, SETTLED, DISPUTED = "sound", "settled", "disputed"

Value = TypeVar("Value")


class Standing(NamedTuple):
    state: str
    counts: Counts
    slide: int | None

    def agrees_with(self, result: StoredResult | Result) -> bool:
        return self.state != DISPUTED and result.counts == self.counts and result.slide in (None, self.slide)


def hosts_of(results: Iterable[StoredResult]) -> set[str]:
    return {result.host for result in results if result.host}


def is_impossible(counts: Counts) -> bool:
    """A count below zero disputes itself."""
    return min(counts) < 0


def _searches_by_counts(results: list[StoredResult]) -> dict[Counts, set[str]]:
    searches = defaultdict(set)
    for result in results:
        searches[result.counts].add(result.search)
    return searches


def by_value(results: Iterable[StoredResult]) -> list[list[StoredResult]]:
    """Grouped by what they found."""
    groups = defaultdict(list)
    for result in results:
        groups[result.counts, result.slide].append(result)
    return list(groups.values())


def _leaders(support: dict[Value, tuple[int, ...]]) -> list[Value]:
    most = max(support.values(), default=())
    return [value for value in support if support[value] == most]


def _leading_counts(results: list[StoredResult]) -> list[Counts]:
    """Those from the most searches. A search that repeats itself adds nothing, since it may have a bug."""
    return _leaders({counts: (len(searches),) for counts, searches in _searches_by_counts(results).items()})


def possible_slides(results: list[StoredResult]) -> set[int]:
    """The parts that came with the leading counts, or all of them if none did."""
    counts_and_parts = {(result.counts, result.slide) for result in results if result.slide is not None}
    leaders = _leading_counts(results)
    return {part for counts, part in counts_and_parts if counts in leaders} or {part for _, part in counts_and_parts}


def _leading_slides(results: list[StoredResult], fitting_slide: int | None) -> list[int | None]:
    """Where none fits, they go by the most hosts and then the most results, since only one search gives them."""
    groups = {group[0].slide: group for group in by_value(result for result in results if result.slide is not None)}
    if fitting_slide in groups:
        return [fitting_slide]
    return _leaders({slide: (len(hosts_of(group)), len(group)) for slide, group in groups.items()})


def standing(results: list[StoredResult], fitting_slide: int | None) -> Standing:
    """`fitting_slide` is the part that brings the unit's family to zero, if one does.

    A disputed unit has its newest values for the time being, so that a hunt for a slip can tell it is over.
    """
    counts = _leading_counts(results)
    slides = _leading_slides([result for result in results if result.counts == counts[0]], fitting_slide)
    if len(counts) > 1 or len(slides) > 1 or is_impossible(counts[0]):
        newest = next((result for result in reversed(results) if result.slide is not None), results[-1])
        return Standing(DISPUTED, newest.counts, newest.slide)
    sound = Standing(SOUND, counts[0], slides[0] if slides else None)
    return sound if all(map(sound.agrees_with, results)) else sound._replace(state=SETTLED)


def can_break_the_tie(search: str, results: list[StoredResult]) -> bool:
    leaders, searches_of = _leading_counts(results), _searches_by_counts(results)
    if len(leaders) > 1 or is_impossible(leaders[0]):
        return any(search not in searches_of[counts] for counts in leaders)
    return any(result.search == search and result.slide is not None for result in results)


def describe(results: list[StoredResult]) -> str:
    """Who found what. The details are given only where the totals are alike."""
    are_alike = len({sum(result.counts) for result in results}) == 1

    def value(result: StoredResult) -> str:
        slide = "" if result.slide is None else f" with the slide part {result.slide}"
        return "+".join(map(str, result.counts)) + slide if are_alike else str(sum(result.counts))

    return ", ".join(dict.fromkeys(f"{value(r)} by {r.search} on {r.host or 'an unknown host'}" for r in results))
