"""Says what stands, of all the results that one unit has."""

from collections import Counter, defaultdict
from typing import NamedTuple

from nqueens_core.counting.plan import Counts

SOUND, SETTLED, DISPUTED = "sound", "settled", "disputed"


class Finding(NamedTuple):
    """As much of a result as it takes to judge it."""

    counts: Counts
    slide: int | None
    search: str
    host: str
    request: int
    stamp: int  # a hash of where and when it was counted, which tells a second result from a copy of the first


class Standing(NamedTuple):
    """A disputed unit has the newest values for the time being, so a search for a slip can tell that it is over."""

    state: str
    counts: Counts
    slide: int | None
    searches: int  # how many different ones agree
    hosts: int


def _searches_by_counts(findings: list[Finding]) -> dict[Counts, set[str]]:
    searches = defaultdict(set)
    for finding in findings:
        searches[finding.counts].add(finding.search)
    return searches


def _is_tied(votes: Counter[Counts] | Counter[int]) -> bool:
    return len(votes) > 1 and len({number for _, number in votes.most_common(2)}) == 1


def standing(findings: list[Finding]) -> Standing:
    """The counts that the most searches have given win. A search that repeats itself adds nothing: it may have a bug.

    Only one search gives a part of the slide check, so there the most results win. The check itself then tests it.
    """
    support = Counter({counts: len(searches) for counts, searches in _searches_by_counts(findings).items()})
    ((counts, searches),) = support.most_common(1)
    agreeing = [finding for finding in findings if finding.counts == counts]
    slides = Counter(finding.slide for finding in agreeing if finding.slide is not None)
    if _is_tied(support) or _is_tied(slides):
        newest = max(reversed(findings), key=lambda finding: finding.slide is not None)
        return Standing(DISPUTED, newest.counts, newest.slide, 0, 0)
    state = SETTLED if len(support) > 1 or len(slides) > 1 else SOUND
    hosts = len({finding.host for finding in agreeing} - {""})
    return Standing(state, counts, max(slides, key=slides.__getitem__, default=None), searches, hosts)


def can_break_the_tie(search: str, findings: list[Finding]) -> bool:
    support = _searches_by_counts(findings)
    most = max(map(len, support.values()))
    if len(leaders := [searches for searches in support.values() if len(searches) == most]) > 1:
        return any(search not in searches for searches in leaders)
    return any(finding.search == search and finding.slide is not None for finding in findings)


def describe(findings: list[Finding]) -> str:
    """Who found what. The details are given only where the totals are alike."""
    are_alike = len({sum(finding.counts) for finding in findings}) == 1

    def value(finding: Finding) -> str:
        slide = "" if finding.slide is None else f" with the slide part {finding.slide}"
        return "+".join(map(str, finding.counts)) + slide if are_alike else str(sum(finding.counts))

    return ", ".join(f"{value(f)} by {f.search} on {f.host or 'an unknown host'}" for f in findings)
