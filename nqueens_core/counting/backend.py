"""A back end compiles a search and counts units with it."""

from dataclasses import dataclass
from functools import reduce
from importlib import import_module

from nqueens_core.counting.plan import Counts, Plan, add_counts


@dataclass(frozen=True)
class Backend:
    """Names a module with `prepare()` and `count(what a plan describes)`.

    The module is imported on first use, so a process that only hands out units never loads Numba.
    """

    module: str

    def prepare(self) -> None:
        """Compile or load the kernels and test them, so that `count` spends its time on counting alone."""
        import_module(self.module).prepare()

    def count(self, plan: Plan, unit: int) -> Counts:
        return tuple(import_module(self.module).count(plan.describe(unit)))

    def count_all(self, plan: Plan) -> Counts:
        self.prepare()
        return reduce(add_counts, (self.count(plan, unit) for unit in range(plan.units)), ())
