"""The merge: what the partial counts of a plan's units add up to.

Each unit's first result is added as it comes. The few units whose results differ are put right when a sum is asked for.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, product, zip_longest

from jobs.ledger.lines import NOT_FRESH, StoredResult
from jobs.ledger.packing import ResultsByUnit
from jobs.ledger.standing import DISPUTED, Standing, is_impossible, possible_slides, standing
from nqueens_core.counting.plan import SLIDE_MODULUS, Counts, Plan
from nqueens_core.counting.registry import search_of

MOST_NAMED = 10
MOST_COMBINATIONS = 4096  # of results, to try in a sum. Each unit whose results differ doubles them.


def _plus(total: Counts, part: Counts) -> Counts:
    return tuple(so_far + more for so_far, more in zip_longest(total, part, fillvalue=0))


def _exchanged(total: Counts, old: Counts, new: Counts) -> Counts:
    return _plus(_plus(total, new), tuple(-count for count in old))


class Total:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.units, self.own_search = plan, plan.units, search_of(plan)
        self.results = ResultsByUnit(plan.units)
        self.differing: set[int] = set()  # the units whose results differ, from each other or from what is possible
        self.damaged: set[int] = set()  # the units that a damaged line names, until they are counted again
        self._only_audited: set[int] = set()  # the units that have results, but none by the plan's own search
        self.codes: Counter[str] = Counter()  # how many units each version of the plan's own search counted first
        self.latest_fresh = NOT_FRESH
        self.done: Counter[int] = Counter()  # units, by fresh count. Any result of the own search serves NOT_FRESH.
        self.cpu_microseconds: Counter[int] = Counter()  # likewise
        self.present = 0  # units that have any result, if only an audit's
        self.sum_of_squares = 0  # of the units' solutions, for forecasts
        self._first_counts: Counts = ()  # the sum of each unit's first result
        self._family_starts = [units.start for units in plan.families.values()]
        self._first_slides: Counter[int] = Counter()  # their sum, by the family's place among those starts
        self._units_with_slide: Counter[int] = Counter()  # likewise
        self._fits: dict[int, dict[int, int]] = {}  # likewise, what `_fitting_slides` has found since the last result

    def add(self, unit: int, result: StoredResult) -> bool:
        """Merge a unit's partial count into the total. False if this very result was here already."""
        if not 0 <= unit < self.units:
            raise ValueError(unit)
        if result.search == self.own_search:
            self.damaged.discard(unit)
        is_first = not self.results.has(unit)
        if is_first:
            self._first_counts = _plus(self._first_counts, result.counts)
            self.sum_of_squares += sum(result.counts) ** 2
            self.present += 1
        elif self.results.holds(unit, result):
            return False
        elif result.counts != next(self.results.of(unit)).counts:
            self.differing.add(unit)
        if is_impossible(result.counts):
            self.differing.add(unit)
        if result.slide is not None:
            self._add_slide(unit, result.slide, None if is_first else self._first_slide(unit))
        self._note_progress(unit, result, is_first)
        self.results.add(unit, result)
        self._fits.clear()
        return True

    def _note_progress(self, unit: int, result: StoredResult, is_first: bool) -> None:
        is_own = result.search == self.own_search
        if is_first and not is_own:
            self._only_audited.add(unit)
        if is_own and (is_first or unit in self._only_audited):
            self._only_audited.discard(unit)
            self.done[NOT_FRESH] += 1
            self.cpu_microseconds[NOT_FRESH] += result.cpu_microseconds
            self.codes[result.code] += 1
        if result.fresh != NOT_FRESH and not self.results.has_fresh(unit, result.fresh):
            self.latest_fresh = max(self.latest_fresh, result.fresh)
            self.done[result.fresh] += 1
            self.cpu_microseconds[result.fresh] += result.cpu_microseconds

    def _add_slide(self, unit: int, slide: int, first_slide: int | None) -> None:
        if first_slide is None:
            place = self._place_of_family(unit)
            self._first_slides[place] += slide
            self._units_with_slide[place] += 1
        elif slide != first_slide:
            self.differing.add(unit)

    def _first_slide(self, unit: int) -> int | None:
        return next((result.slide for result in self.results.of(unit) if result.slide is not None), None)

    def _place_of_family(self, unit: int) -> int:
        return bisect_right(self._family_starts, unit) - 1

    def _fitting_slides(self, place: int) -> dict[int, int]:
        """A part for each unit of the family whose results differ, if exactly one choice of them brings it to zero.

        A choice fits by chance once in 2^64, so that outweighs any vote.
        """
        family = list(self.plan.families.values())[place]
        if self._units_with_slide[place] < len(family):
            return {}
        parts = {unit: possible_slides(self.results[unit]) for unit in self.differing if unit in family}
        if math.prod(map(len, parts.values())) > MOST_COMBINATIONS:
            return {}
        rest = self._first_slides[place] - sum(self._first_slide(unit) or 0 for unit in parts)
        fits = [choice for choice in product(*parts.values()) if (rest + sum(choice)) % SLIDE_MODULUS == 0]
        return dict(zip(parts, fits[0], strict=True)) if len(fits) == 1 else {}

    def standing(self, unit: int) -> Standing:
        if unit not in self.differing or not self.plan.families:
            return standing(self.results[unit], None)
        if (place := self._place_of_family(unit)) not in self._fits:
            self._fits[place] = self._fitting_slides(place)
        return standing(self.results[unit], self._fits[place].get(unit))

    def overruled(self, unit: int) -> list[StoredResult]:
        """The unit's results that do not stand."""
        if unit not in self.differing:
            return []
        stands = self.standing(unit)
        return [result for result in self.results[unit] if not stands.agrees_with(result)]

    def is_audited(self, unit: int) -> bool:
        """Whether two searches agree on the unit."""
        agreeing = filter(self.standing(unit).agrees_with, self.results[unit])
        return len({result.search for result in agreeing}) > 1

    def units_that_are(self, state: str) -> list[int]:
        """`SETTLED` or `DISPUTED`."""
        return sorted(unit for unit in self.differing if self.standing(unit).state == state)

    @property
    def is_whole(self) -> bool:
        return self.done[NOT_FRESH] == self.units

    @property
    def has_a_sum(self) -> bool:
        """An audit's result will do here, so the sum may contradict a row before it is whole enough to make one."""
        return self.present == self.units and not self.units_that_are(DISPUTED)

    def counts(self) -> Counts:
        counts = self._first_counts
        for unit in self.differing:
            counts = _exchanged(counts, self.results[unit][0].counts, self.standing(unit).counts)
        return counts

    def possible_counts(self) -> set[Counts]:
        """What the units add up to now, and what they may have added up to before some results were overruled.

        Only a unit's earliest result can have stood alone, so a slip in a later one explains nothing.
        """
        possible, all_earliest = {self.counts()}, self.counts()
        for unit in sorted(self.differing):
            state, now, _ = self.standing(unit)
            earliest = min(self.results[unit], key=lambda one: one.finished).counts
            all_earliest = _exchanged(all_earliest, now, earliest)
            if state == DISPUTED:  # so its value for the time being has never stood
                possible = {_exchanged(counts, now, earliest) for counts in possible}
            elif len(possible) < MOST_COMBINATIONS:
                possible |= {_exchanged(counts, now, earliest) for counts in possible}
        return possible | {all_earliest}

    def slide_checks(self) -> dict[int, bool | None]:
        """By family, whether it holds, or None while some unit has never had a part.

        A unit that was settled by other searches has no part of its own, and goes on with the one that was overruled.
        """
        sums = self._first_slides.copy()
        for unit in self.differing:
            if (slide := self.standing(unit).slide) is not None:
                sums[self._place_of_family(unit)] += slide - (self._first_slide(unit) or 0)
        return {
            family: sums[place] % SLIDE_MODULUS == 0 if self._units_with_slide[place] == len(units) else None
            for place, (family, units) in enumerate(self.plan.families.items())
        }

    def has_overruled_slide(self, family: int) -> bool:
        """Whether the family's sum goes on with such a part."""
        units = self.plan.families[family]
        return any(unit in units and self.standing(unit).slide is None for unit in self.differing)

    def slide_check_holds(self) -> bool:
        return all(holds and not self.has_overruled_slide(family) for family, holds in self.slide_checks().items())

    def has(self, unit: int, fresh: int = NOT_FRESH) -> bool:
        """Whether the unit is done. An audit does not do it, since only the own search gives a slide part."""
        if fresh == NOT_FRESH:
            return self.results.has(unit) and unit not in self._only_audited
        return self.results.has_fresh(unit, fresh)

    def units_done(self, fresh: int = NOT_FRESH) -> Iterator[int]:
        return (unit for unit in self.results.units() if self.has(unit, fresh))

    def describe_progress(self, fresh: int = NOT_FRESH) -> str:
        return f"{self.done[fresh]:,} of {self.units:,} units of {self.plan.split}"

    def describe_missing(self) -> str:
        missing = (unit for unit in range(self.units) if not self.has(unit))
        return f"missing {name_units(missing, self.units - self.done[NOT_FRESH], self.plan)}"


def name_units(units: Iterable[int], count: int, plan: Plan) -> str:
    """The first few of so many."""
    more = f" and {count - MOST_NAMED:,} more" if count > MOST_NAMED else ""
    return f"{'unit' if count == 1 else 'units'} {', '.join(map(str, islice(units, MOST_NAMED)))}{more} of {plan.split}"
