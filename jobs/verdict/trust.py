"""What has been proved wrong is not believed alone: a host or a search that has had a result overruled."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jobs.ledger.lines import StoredResult
from jobs.ledger.standing import DISPUTED, SETTLED, by_value, hosts_of
from jobs.ledger.totals import Total


class Slip(NamedTuple):
    """One wrong value that one search has given for one unit."""

    total: Total
    unit: int
    search: str
    wrong: list[StoredResult]
    right: list[StoredResult]  # by the same search

    @property
    def is_a_bug(self) -> bool:
        """Two hosts do not make the same slip by chance."""
        return len(hosts_of(self.wrong)) > 1

    def clears_the_search(self, code: str) -> bool:
        """A right value shows that this version of the search is not to blame. It does not clear one that slipped."""
        was_right, was_wrong = (any(result.code == code for result in results) for results in (self.right, self.wrong))
        if self.is_a_bug:
            return was_right and not was_wrong
        return was_right or (bool(self.right) and not was_wrong)

    def was_corrected_by(self, host: str, code: str) -> bool:
        """Whether the host was right later, so that its fault comes and goes. Before, it may not yet have gone bad."""
        slipped = max((result.finished for result in self.wrong if result.host == host), default=0)
        right = (result for result in self.right if (result.host, result.code) == (host, code))
        return not self.was_repeated_by(host, code) and any(result.finished > slipped for result in right)

    def was_repeated_by(self, host: str, code: str) -> bool:
        return sum((result.host, result.code) == (host, code) for result in self.wrong) > 1


def slips_in(total: Total) -> Iterator[Slip]:
    for unit in total.units_that_are(SETTLED):
        results, stands = total.results[unit], total.standing(unit)
        for search in dict.fromkeys(result.search for result in results):
            its_results = [result for result in results if result.search == search]
            right = list(filter(stands.agrees_with, its_results))
            for wrong in by_value(result for result in its_results if not stands.agrees_with(result)):
                yield Slip(total, unit, search, wrong, right)


class Trust:
    """In the hosts and the searches that have counted one size."""

    def __init__(self, totals: Iterable[Total]) -> None:
        self.slips = [slip for total in totals for slip in slips_in(total)]
        self.slips_of_host: dict[str, list[Slip]] = {}
        for slip in self.slips:
            for host in {result.host for result in slip.wrong}:
                self.slips_of_host.setdefault(host, []).append(slip)
        self._results_needed: dict[tuple[str, str, str], int | None] = {}

    def results_needed(self, search: str, host: str, code: str) -> int | None:
        """How many results must agree before one of this origin is believed. None if no number will do."""
        if (origin := (search, host, code)) not in self._results_needed:
            is_search_clear = all(slip.clears_the_search(code) for slip in self.slips if slip.search == search)
            slips = self.slips_of_host.get(host, [])
            if is_search_clear and all(slip.was_corrected_by(host, code) for slip in slips):
                self._results_needed[origin] = 2 if slips else 1
            else:
                self._results_needed[origin] = None
        return self._results_needed[origin]

    def awaits_correction(self, slip: Slip, host: str, code: str) -> bool:
        """Whether the slip is this host's, and it could still be believed again by getting that unit right."""
        if host not in hosts_of(slip.wrong) or slip.was_corrected_by(host, code):
            return False
        return not any(other.was_repeated_by(host, code) for other in self.slips_of_host[host])

    def _believes(self, total: Total, unit: int) -> bool:
        """Only the results that stand can vouch for a unit, and not those of a host that was overruled in it.

        Such a host may have mended its slide part and repeated a wrong count.
        """
        overruled = total.overruled(unit)
        agreeing = [result for result in total.results[unit] if result not in overruled]
        if len({result.search for result in agreeing}) > 1:
            return True
        overruled_hosts = {result.host for result in overruled}
        return any(self._suffices(result, len(agreeing)) for result in agreeing if result.host not in overruled_hosts)

    def _suffices(self, result: StoredResult, times_found: int) -> bool:
        needed = self.results_needed(result.search, result.host, result.code)
        return needed is not None and needed <= times_found

    def unbelieved_units(self, total: Total) -> Iterator[int]:
        """Without the disputed ones, in which nothing stands."""
        if self.slips:
            disputed = set(total.units_that_are(DISPUTED))
            for unit in total.results.units(first_is=lambda result: not self._suffices(result, 1)):
                if unit not in disputed and not self._believes(total, unit):
                    yield unit

    def describe(self) -> str:
        if bugs := sorted({slip.search for slip in self.slips if slip.is_a_bug}):
            return f"the search {' and '.join(bugs)} gave the same wrong result on two hosts"
        return f"the host {' and '.join(host or '(unknown)' for host in self.slips_of_host)} gave a wrong result"
