"""Forecasts a plan's totals from a sample of its units."""

import math
import random
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import NamedTuple

from nqueens_core.counting.plan import Plan

FEWEST_DRAWS, MOST_DRAWS = 24, 1_000_000


class Forecast(NamedTuple):
    value: float
    margin: float  # two standard errors


class Sample:
    """The plan's expected work is cut into equal slices, and each draws one unit, the larger the likelier.

    Neighboring units are alike, so this is steadier than drawing from the whole, and the differences
    between neighboring draws measure the error.
    """

    def __init__(self, plan: Plan, seconds: float, seed: int) -> None:
        """About `seconds` of work. If that covers the plan, the sample is all of it."""
        self.plan = plan
        before = [0.0, *accumulate(stratum.units * stratum.work for stratum in plan.strata)]
        self._work = before[-1]
        draws = max(FEWEST_DRAWS, round(min(plan.units * seconds / self._work, MOST_DRAWS)))
        self.is_whole = draws >= plan.units
        self.draws = list(range(plan.units)) if self.is_whole else []
        rng = random.Random(seed)
        for i in range(0 if self.is_whole else draws):
            point = (i + rng.random()) / draws * self._work
            index = min(bisect_right(before, point), len(plan.strata)) - 1
            stratum = plan.strata[index]
            self.draws.append(plan.firsts[index] + min(int((point - before[index]) / stratum.work), stratum.units - 1))

    @property
    def units(self) -> list[int]:
        return sorted(set(self.draws))

    def forecast(self, measure: Callable[[int], float]) -> Forecast:
        """The sum of `measure` over all the plan's units."""
        if self.is_whole:
            return Forecast(sum(map(measure, self.draws)), 0)
        slices = [measure(unit) / self.plan.work(unit) * self._work / len(self.draws) for unit in self.draws]
        return Forecast(sum(slices), 2 * math.sqrt(sum((a - b) ** 2 for a, b in pairwise(slices)) / 2))
