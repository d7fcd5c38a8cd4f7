"""The plan of the method `shared-lists`. A unit is a few light slabs, or one tile by one tile of a heavy slab.

This file and `symmetry.py` are frozen: any change but to `work` alters what stored units mean, or which shard has
them, and so needs a new plan name. jobs/certificate/units.md says the same in words. The search uses neither file, and
has its own costs and tiles, so that it can be tuned freely.
"""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from nqueens_core.counting.color_split.shared_lists.slab import Slab
from nqueens_core.counting.color_split.shared_lists.symmetry import SlabFamily, families
from nqueens_core.counting.plan import Plan, Stratum

# Costs are whole nanoseconds, so that every machine cuts alike.
HEAVIEST_UNIT = 120 * 10**9  # real times spread to about twice this
LIGHTEST_UNIT = 20 * 10**6  # less would be lost in the cost of handing it out
FEWEST_UNITS = 256  # four for each of 64 workers


@cache
def _term_cost(n: int, white_queens: int) -> int:
    """Fitted to timings of n = 22 to 32. It rises with n, and with the lead that one color has in queens."""
    surplus = abs(2 * white_queens - n)
    return max(14, int(22 * Fraction(153, 100) ** (n - 24) * Fraction(111, 100) ** surplus))


def _row_pair_cost(family: SlabFamily, lead: int) -> int:
    """Of one even and one odd row set. Fewer column sets spare the counting, but few of the lists."""
    return _term_cost(family.n, family.white_queens) * (len(family.reach(lead)[1]) + len(family.odd_sets)) // 2


def _slab_cost(family: SlabFamily, lead: int) -> int:
    return math.prod(map(len, family.reach(lead))) * _row_pair_cost(family, lead)


class _Group(NamedTuple):
    """Leads whose slabs make one unit together, or one lead whose slab is cut into many."""

    family: SlabFamily
    leads: range
    cost: int
    even_cuts: Sequence[int] = ()
    odd_cuts: Sequence[int] = ()

    @property
    def units(self) -> int:
        return (len(self.even_cuts) + 1) * (len(self.odd_cuts) + 1)


def _cuts(ranked_sets: list[int], most: int) -> list[int]:
    """Where to cut sets that are in order into tiles of at most `most`, with both ends.

    Each cut falls where the most central line changes, so that the sets of a tile have much in common.
    """
    places, least = [0], (most + 1) // 2
    while len(ranked_sets) - places[-1] > most:
        choices = range(places[-1] + least, min(places[-1] + most, len(ranked_sets) - least) + 1)
        places.append(max(choices, key=lambda at: ((ranked_sets[at - 1] ^ ranked_sets[at]).bit_length(), at)))
    return [*places, len(ranked_sets)]


def _cuts_within(places: Sequence[int], reach: range, margin: int) -> Sequence[int]:
    """Those that leave no tile smaller than the margin."""
    return places[bisect_left(places, reach.start + margin) : bisect_right(places, reach.stop - margin)]


def _groups(family: SlabFamily, heaviest: int) -> Iterator[_Group]:
    """A later lead has a heavier slab, so the light ones come first."""
    costs = {lead: _slab_cost(family, lead) for lead in family.leads}
    first, cost = family.leads.start, 0
    light = [lead for lead in family.leads if costs[lead] <= heaviest]
    for lead in light:
        cost += costs[lead]
        if cost >= heaviest // 2 or lead == light[-1]:
            yield _Group(family, range(first, lead + 1), cost)
            first, cost = lead + 1, 0
    side = max(2, math.isqrt(heaviest // (_term_cost(family.n, family.white_queens) * len(family.odd_sets))))
    # Views, so that the thousands of groups share one copy.
    even_cuts, odd_cuts = (memoryview(array("q", _cuts(sets, side))) for sets in (family.even_sets, family.odd_sets))
    for lead in range(first, family.leads.stop):
        even, odd = family.reach(lead)
        within = _cuts_within(even_cuts, even, side // 2), _cuts_within(odd_cuts, odd, side // 2)
        yield _Group(family, range(lead, lead + 1), costs[lead], *within)


def _tile(reach: range, places: Sequence[int], index: int) -> range:
    return range(*list(pairwise([reach.start, *places, reach.stop]))[index])


class SharedLists(Plan):
    name = "shared-lists.1"

    @cached_property
    def _groups(self) -> list[_Group]:
        every = families(self.n)
        total = sum(_slab_cost(family, lead) for family in every for lead in family.leads)
        heaviest = min(max(total // FEWEST_UNITS, LIGHTEST_UNIT), HEAVIEST_UNIT)
        return [group for family in every for group in _groups(family, heaviest)]

    @cached_property
    def strata(self) -> Sequence[Stratum]:
        return [Stratum(group.units, group.cost / group.units * 1e-9 + 2e-3) for group in self._groups]

    @cached_property
    def families(self) -> dict[int, range]:
        runs: dict[int, range] = {}
        for group, (first, stop) in zip(self._groups, pairwise(self.firsts), strict=True):
            queens = group.family.white_queens
            runs[queens] = range(runs[queens].start if queens in runs else first, stop)
        return runs

    def _parts(self, unit: int) -> Iterator[tuple[SlabFamily, int, range, range]]:
        stratum, index = self.locate(unit)
        group = self._groups[stratum]
        even_tile, odd_tile = divmod(index, len(group.odd_cuts) + 1)
        for lead in group.leads:
            even, odd = group.family.reach(lead)
            yield group.family, lead, _tile(even, group.even_cuts, even_tile), _tile(odd, group.odd_cuts, odd_tile)

    def describe(self, unit: int) -> list[Slab]:
        return [family.slab(lead, even, odd) for family, lead, even, odd in self._parts(unit)]

    def size(self, unit: int) -> int:
        return sum(len(even) * len(odd) * _row_pair_cost(family, lead) for family, lead, even, odd in self._parts(unit))
