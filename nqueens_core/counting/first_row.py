"""The plans that split a count by the first-row piece's column, and then by the next rows' for balance.

Mirroring a solution left to right gives another, so only the left half of the first row is searched.
Item i of the counts is the number of solutions whose first-row piece stands i squares from either side.
"""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from nqueens_core import published
from nqueens_core.counting.plan import Counts, Plan, Stratum


def by_column(n: int, by_distance: Counts) -> list[int]:
    """Unfold counts by distance from the side into counts by column."""
    return [by_distance[min(column, n - 1 - column)] // (1 if 2 * column == n - 1 else 2) for column in range(n)]


class _PrefixPlan(Plan):
    """A unit is the columns of the pieces in the first few rows."""

    turns: ClassVar[int] = 1
    diagonals_attack: ClassVar[bool] = True

    @abstractmethod
    def _depth(self) -> int: ...

    @abstractmethod
    def _seconds(self) -> float: ...

    @property
    def strata(self) -> Sequence[Stratum]:
        units = (self.n + 1) // 2 * math.perm(self.n - 1, self._depth() - 1) if self.n else 1
        return [Stratum(units, self._seconds() / units + 2e-4)]

    def prefix(self, unit: int) -> list[int]:
        self.locate(unit)
        if self.n == 0:
            return []
        first, rest = divmod(unit, self.units // ((self.n + 1) // 2))
        prefix, unused = [first], [column for column in range(self.n) if column != first]
        for _ in range(1, self._depth()):
            rest, choice = divmod(rest, len(unused))
            prefix.append(unused.pop(choice))
        return prefix

    def _with_mirror_images(self, prefix: list[int], count: int) -> Counts:
        if self.n == 0:
            return (count,)
        counts = [0] * ((self.n + 1) // 2)
        counts[prefix[0]] = count if 2 * prefix[0] == self.n - 1 else 2 * count
        return tuple(counts)

    def prepare(self) -> None:
        _prepare()

    def count(self, unit: int) -> Counts:
        import numpy as np

        from nqueens_core.counting.kernels.row_search import count_all, count_symmetric

        prefix = self.prefix(unit)
        if self.turns == 1:
            return self._with_mirror_images(prefix, count_all(self.n, np.array(prefix, int), self.diagonals_attack))
        return self._with_mirror_images(prefix, count_symmetric(self.n, np.array(prefix, int), self.turns))

    def recount(self, unit: int) -> Counts:
        import numpy as np

        from nqueens_core.counting.kernels.plain_search import recount

        prefix = self.prefix(unit)
        return self._with_mirror_images(
            prefix, recount(self.n, np.array(prefix, int), self.turns, self.diagonals_attack)
        )


class FirstRow(_PrefixPlan):
    name = "first-row.1"

    def _depth(self) -> int:
        return max(1, (3 * self.n - 34) // 5)

    def _seconds(self) -> float:
        return 3e-7 * math.factorial(self.n) * 0.4**self.n


class RookSearch(_PrefixPlan):
    name = "rook-first-row.1"
    diagonals_attack = False

    def _depth(self) -> int:
        return max(1, self.n - 10)

    def _seconds(self) -> float:
        return 4e-9 * math.factorial(self.n)


class HalfTurn(_PrefixPlan):
    name = "half-turn.1"
    turns = 2

    def _depth(self) -> int:
        return max(1, (self.n - 16) // 4)

    def _seconds(self) -> float:
        return 4e-7 * math.factorial(self.n // 2) * 0.73 ** (self.n // 2)


class QuarterTurn(_PrefixPlan):
    name = "quarter-turn.1"
    turns = 4

    def _depth(self) -> int:
        return 1

    def _seconds(self) -> float:
        return 0.0


@cache
def _prepare() -> None:
    from nqueens_core.counting.kernels.startup import make_ready

    def counts_eight_queens() -> bool:
        expected = {FirstRow(8): published.QUEENS, HalfTurn(8): published.QUEENS_HALF_TURN}
        return all(
            sum(sum(plan.count(unit)) for unit in range(plan.units)) == known.values[8]
            for plan, known in expected.items()
        )

    make_ready("first-row", counts_eight_queens)
