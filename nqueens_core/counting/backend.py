"""A back end compiles a search and counts units with it."""

import random
from dataclasses import dataclass
from functools import reduce
from importlib import import_module

from nqueens_core.counting.plan import Counts, Plan, add_counts, timed


@dataclass(frozen=True)
class Backend:
    """Names a module with `prepare()` and `count(what a plan describes)`. All but a twin have `time_part` too.

    The module is imported on first use, so a process that only hands out units never loads Numba.
    """

    module: str

    def prepare(self) -> None:
        """Compile or load the kernels and test them, so that `count` spends its time on counting alone."""
        import_module(self.module).prepare()

    def count(self, plan: Plan, unit: int) -> Counts:
        return self.count_described(plan.describe(unit))

    def count_described(self, described: object) -> Counts:
        return tuple(import_module(self.module).count(described))

    def register_bits(self) -> int | None:
        """The vector width that it uses, or None for a scalar search."""
        chosen = getattr(import_module(self.module), "register_bits", None)
        return int(chosen()) if chosen else None

    def count_all(self, plan: Plan) -> Counts:
        self.prepare()
        return reduce(add_counts, (self.count(plan, unit) for unit in range(plan.units)), ())


@dataclass(frozen=True)
class PartTimer(Backend):
    """Searches a random part of a unit, and gives in place of its count the nanoseconds that the whole would take."""

    seed: str
    whole: bool = False  # for a unit so short that it can be timed as it is

    def seconds(self, plan: Plan, unit: int) -> float:
        if self.whole:
            return timed(super().count, plan, unit)[1]
        described, describing = timed(plan.describe, unit)
        return describing + float(import_module(self.module).time_part(described, random.Random(self.seed)))

    def count(self, plan: Plan, unit: int) -> Counts:
        return (round(self.seconds(plan, unit) * 1e9),)
