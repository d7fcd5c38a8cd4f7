"""Chooses the vector width that a search uses on this CPU."""

import logging
from collections.abc import Callable
from contextlib import suppress

from nqueens_core.compiled.compiler import CACHE_FOLDER
from nqueens_core.compiled.instructions import instruction_sets
from nqueens_core.compiled.settings import chosen_register_bits
from nqueens_core.locks import try_lock

log = logging.getLogger(__name__)

LAPS = 4


def instruction_set(bits: int) -> str:
    return instruction_sets().get(bits, "whatever LLVM chooses")


def native_register_bits() -> list[int]:
    return sorted({128, *instruction_sets()})


class WidthChoice:
    """The width that the user set, or else the winner of a race on this CPU, or until there is one the widest."""

    def __init__(self, name: str) -> None:
        chosen = chosen_register_bits()
        self._name, self._candidates = name, [chosen] if chosen else native_register_bits()
        self._recall_winner()

    @property
    def bits(self) -> int:
        return max(self._candidates)

    def race(self, lap: Callable[[int], float]) -> None:
        """Time the widths, unless this or another process has done so. `lap` gives the seconds that one takes."""
        if len(self._candidates) == 1:
            return
        if CACHE_FOLDER is None:
            self._time(lap)
            return
        with try_lock(CACHE_FOLDER / f"{self._name}.width.lock", wait=True):
            self._recall_winner()
            if len(self._candidates) > 1:
                self._time(lap)
                with suppress(OSError):  # a full disk costs only another race
                    (CACHE_FOLDER / f"{self._name}.{self.bits}.fastest").touch()

    def _time(self, lap: Callable[[int], float]) -> None:
        _, winner = min((lap(bits), bits) for bits in self._candidates * LAPS)
        log.info("The %s search is fastest here with %d-bit vectors (%s)", self._name, winner, instruction_set(winner))
        self._candidates = [winner]

    def _recall_winner(self) -> None:
        for bits in self._candidates:
            if CACHE_FOLDER and (CACHE_FOLDER / f"{self._name}.{bits}.fastest").exists():
                self._candidates = [bits]
