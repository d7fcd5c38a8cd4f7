"""A plan cuts one count into numbered units, without listing them."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import accumulate
from typing import ClassVar, NamedTuple

Counts = tuple[int, ...]


def add_counts(first: Counts, second: Counts) -> Counts:
    """The empty tuple is the sum of nothing."""
    return tuple(map(sum, zip(first, second, strict=True))) if first else second


class Stratum(NamedTuple):
    """Consecutive units of about the same cost."""

    units: int
    work: float  # expected of each, in seconds on a typical core


@dataclass(frozen=True)
class Plan(ABC):
    """The units of a plan add up, item by item, to its counts.

    Stored results are filed under `split`, so whatever changes what a unit's number means must change
    the plan's `name`. tests/counting/test_splits.py holds each name to its meaning.
    """

    n: int
    name: ClassVar[str]

    @property
    def split(self) -> str:
        return f"{self.name}/n={self.n}"

    @property
    @abstractmethod
    def strata(self) -> Sequence[Stratum]: ...

    @abstractmethod
    def prepare(self) -> None:
        """Compile or load the kernels and test them, so that `count` spends its time on counting alone."""

    @abstractmethod
    def count(self, unit: int) -> Counts: ...

    @abstractmethod
    def recount(self, unit: int) -> Counts:
        """The same as `count`, more slowly, by a search that shares no code with it."""

    def __reduce__(self) -> tuple[type["Plan"], tuple[int]]:
        return type(self), (self.n,)  # without what is cached, which a worker derives for itself

    @cached_property
    def firsts(self) -> list[int]:
        """The first unit of each stratum, and one past the last."""
        return [0, *accumulate(stratum.units for stratum in self.strata)]

    @property
    def units(self) -> int:
        return self.firsts[-1]

    def locate(self, unit: int) -> tuple[int, int]:
        """A unit's stratum and its place there."""
        if not 0 <= unit < self.units:
            raise IndexError(f"{self.split} has no unit {unit}")
        stratum = bisect_right(self.firsts, unit) - 1
        return stratum, unit - self.firsts[stratum]

    def work(self, unit: int) -> float:
        return self.strata[self.locate(unit)[0]].work

    def size(self, unit: int) -> int:
        """The unit's cost beside the plan's others: finer than `work`, and the same on every machine."""
        return 1

    def count_all(self) -> Counts:
        self.prepare()
        return reduce(add_counts, map(self.count, range(self.units)), ())
