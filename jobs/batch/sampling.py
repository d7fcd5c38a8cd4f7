"""Forecasts a sum over a plan's units from a sample of them."""

import math
import random
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, count, pairwise

from nqueens_core.counting.approximation import Approximation
from nqueens_core.counting.plan import Plan

GOLDEN_STEP = (math.sqrt(5) - 1) / 2


def draw_units(plan: Plan, seed: int) -> Iterator[int]:
    """Units without end, each as likely as its share of the expected work.

    Golden-ratio steps through the work spread any number of draws evenly, which is steadier than chance alone.
    """
    before = [0.0, *accumulate(stratum.units * stratum.work for stratum in plan.strata)]
    rng = random.Random(seed)
    start = rng.random()
    for step in count():
        point = (start + step * GOLDEN_STEP) % 1 * before[-1]
        index = min(bisect_right(before, point), len(plan.strata)) - 1
        yield plan.firsts[index] + rng.randrange(plan.strata[index].units)


def forecast(plan: Plan, measured: list[tuple[int, float]]) -> Approximation:
    """From two or more draws, each with its unit's measure. The differences between neighbors show the error."""
    in_order = sorted(measured, key=lambda draw: plan.locate(draw[0])[0])
    shares = [value / plan.work(unit) * plan.total_work / len(measured) for unit, value in in_order]
    variance = sum((a - b) ** 2 for a, b in pairwise(shares)) / 2 * len(shares) / (len(shares) - 1)
    return Approximation(sum(shares), 2 * math.sqrt(variance))
