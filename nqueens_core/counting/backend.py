"""A back end runs one search on this machine's hardware. `loading.py` finds the one for a plan and a search."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from nqueens_core.counting.plan import Counted, Counts

Described = TypeVar("Described", contravariant=True)  # what a plan says there is to count in a unit


class Backend(Protocol[Described]):
    """An object with these methods, or a module with these functions."""

    def prepare(self, work: float = 0, /) -> None:
        """Compile or load the kernels and test them. `work` is the job's seconds, since a long one repays tuning."""

    def count(self, described: Described, /) -> Counted: ...

    def time_part(self, described: Described, rng: random.Random, /) -> float:
        """The seconds that `count` would take, forecast from a random part of the search."""

    def register_bits(self) -> int | None:
        """The vector width in use, or None for a scalar search."""


@dataclass(frozen=True)
class ScalarBackend(Generic[Described]):
    """A search that has nothing to tune, and gives no part of the slide check."""

    compile: Callable[[], None]
    search: Callable[[Described], Counts]
    time_part: Callable[[Described, random.Random], float]

    def prepare(self, work: float = 0) -> None:
        self.compile()

    def count(self, described: Described) -> Counted:
        return Counted(self.search(described))

    def register_bits(self) -> None:
        return None
