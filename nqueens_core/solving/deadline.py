"""A call's time limit, which a long computation looks at every few milliseconds."""

import math
import time

from nqueens_core.errors import InputError


class OutOfTime(TimeoutError):
    """The search passed its time limit, so whether there is a solution is undecided."""


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
            raise InputError(f"time_limit must be a positive number of seconds, not {seconds!r}")
        self.seconds, self._started = seconds or math.inf, time.monotonic()

    def check(self) -> None:
        if time.monotonic() - self._started > self.seconds:
            raise OutOfTime(f"undecided after the time limit of {self.seconds:g} s")
