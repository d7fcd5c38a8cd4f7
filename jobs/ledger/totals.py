"""What a plan's units add up to, as their results come in."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from jobs.ledger.findings import Findings
from jobs.ledger.lines import NOT_FRESH, ResultFields
from jobs.ledger.standing import DISPUTED, SOUND, Finding, Standing, describe, standing
from jobs.result import Result
from nqueens_core.counting.plan import SLIDE_MODULUS, Counts, Plan
from nqueens_core.counting.registry import search_of

MOST_NAMED = 10


def name_units(units: Iterable[int], count: int, plan: Plan) -> str:
    """The first few of so many."""
    more = f" and {count - MOST_NAMED:,} more" if count > MOST_NAMED else ""
    return f"unit{'s' * (count != 1)} {', '.join(map(str, islice(units, MOST_NAMED)))}{more} of {plan.split}"


class Total:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.units, self._own_search = plan, plan.units, search_of(plan)
        self.findings = Findings(plan.units)
        self.counts: list[int] = []
        self.sum_of_squares = 0  # of the units' solutions
        self.by_two_searches = self.by_two_hosts = 0  # units
        self.disputed, self.settled = set[int](), set[int]()
        self.damaged = set[int]()  # the units that a damaged line names, until they are counted again
        self.codes: Counter[str] = Counter()  # of the plan's own search
        self.latest_request = NOT_FRESH
        # Both by request. Any result serves a count that is not fresh.
        self.done: dict[int, int] = defaultdict(int)
        self.cpu_microseconds: dict[int, int] = defaultdict(int)
        # For each family: its first unit, how many have a part of the slide check, and the sum of those parts.
        self._family_starts = [units.start for units in plan.families.values()] or [0]
        self._with_slide, self._slides = [0] * len(self._family_starts), [0] * len(self._family_starts)

    def add(self, fields: ResultFields) -> bool:
        """False if it was here already. A result that makes no sense raises `ValueError`."""
        unit, request, cpu = int(fields.unit), int(fields.request), int(fields.cpu_microseconds)
        counts, slide = tuple(map(int, fields.counts.split(","))), int(fields.slide) if fields.slide else None
        if not (0 <= unit < self.units and 0 <= (slide or 0) < SLIDE_MODULUS and float(fields.finished or 0) >= 0):
            raise ValueError(fields)
        new = Finding(counts, slide, fields.search, fields.host, request, hash(fields) & 0xFFFFFFFF)
        is_own, earlier = new.search == self._own_search, self.findings[unit]
        if is_own:
            self.damaged.discard(unit)
        if new in earlier:
            return False
        self.findings.put(unit, len(earlier), new)
        if earlier:
            self._account_for(unit, standing(earlier), -1)
            self._account_for(unit, standing([*earlier, new]), 1)
        else:
            self._add_up(unit, counts, slide, 1)
            self.done[NOT_FRESH] += 1
        if is_own and not (earlier and any(finding.search == new.search for finding in earlier)):
            self.cpu_microseconds[NOT_FRESH] += cpu
            self.codes[fields.code] += 1
        if request and all(finding.request != request for finding in earlier):
            self.latest_request = max(self.latest_request, request)
            self.done[request] += 1
            self.cpu_microseconds[request] += cpu
        return True

    def _account_for(self, unit: int, stands: Standing, sign: int) -> None:
        self._add_up(unit, stands.counts, stands.slide, sign)
        self.by_two_searches += sign * (stands.searches > 1)
        self.by_two_hosts += sign * (stands.hosts > 1)
        if stands.state != SOUND:
            units = self.disputed if stands.state == DISPUTED else self.settled
            (units.add if sign > 0 else units.remove)(unit)

    def _add_up(self, unit: int, counts: Counts, slide: int | None, sign: int) -> None:
        if len(counts) > len(self.counts):
            self.counts += [0] * (len(counts) - len(self.counts))
        for place, count in enumerate(counts):
            self.counts[place] += sign * count
        self.sum_of_squares += sign * sum(counts) ** 2
        if slide is not None:
            family = bisect_right(self._family_starts, unit) - 1
            self._with_slide[family] += sign
            self._slides[family] += sign * slide

    @property
    def present(self) -> int:
        return self.done[NOT_FRESH]

    @property
    def is_whole(self) -> bool:
        return self.present == self.units

    def slide_checks(self) -> dict[int, bool | None]:
        """By family, whether it holds. None while any of the family's units lacks its part."""
        return {
            family: self._slides[place] % SLIDE_MODULUS == 0 if self._with_slide[place] == len(units) else None
            for place, (family, units) in enumerate(self.plan.families.items())
        }

    def has(self, unit: int, request: int = NOT_FRESH) -> bool:
        return any(request in (NOT_FRESH, finding.request) for finding in self.findings[unit])

    def units_done(self, request: int = NOT_FRESH) -> Iterator[int]:
        return (unit for unit in self.findings if request == NOT_FRESH or self.has(unit, request))

    def done_among(self, units: Sequence[int], request: int = NOT_FRESH) -> int:
        if len(units) == self.units:
            return self.done[request]
        if len(units) > self.present and isinstance(units, range):  # which may be far too long to go through
            return sum(unit in units for unit in self.units_done(request))
        return sum(self.has(unit, request) for unit in units)

    def agrees(self, unit: int, result: Result) -> bool:
        stands = standing(self.findings[unit])
        return stands.state != DISPUTED and result.counts == stands.counts and result.slide in (None, stands.slide)

    def describe_settled(self, unit: int) -> str:
        findings = self.findings[unit]
        value = sum(standing(findings).counts)
        return f"unit {unit} of {self.plan.split} is settled on {value}, after {describe(findings)}"

    def describe_progress(self, request: int = NOT_FRESH) -> str:
        return f"{self.done[request]:,} of {self.units:,} units of {self.plan.split}"

    def describe_missing(self) -> str:
        missing = (unit for unit in range(self.units) if not self.has(unit))
        return f"missing {name_units(missing, self.units - self.present, self.plan)}"
