"""Gets kernels ready: one process compiles while the others wait, and each tests what it has loaded."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import nullcontext

from filelock import FileLock

from nqueens_core.counting.kernels.compiler import CACHE_FOLDER, CPU_FEATURES

log = logging.getLogger(__name__)

REGISTER_BITS = (128, 256, 512)


def make_ready(name: str, self_test: Callable[[], bool]) -> None:
    """Run `self_test`, which must call every kernel of this name with every type that it will be given."""
    marker = CACHE_FOLDER and CACHE_FOLDER / f"{name}.compiled"
    # Two processes that write Numba's cache at once can pair one's index with the other's code.
    with FileLock(CACHE_FOLDER / "lock") if CACHE_FOLDER and marker and not marker.exists() else nullcontext():
        if not (marker and marker.exists()):
            log.info("Compiling the %s search for this CPU%s", name, ", once" if marker else " (no cache is writable)")
        try:
            passed = self_test()
        except Exception:
            if CACHE_FOLDER is None:
                raise
            log.warning("The compiled code in %s is damaged; compiling again", CACHE_FOLDER)
            for file in CACHE_FOLDER.glob("*/*.nb[ci]"):
                file.unlink(missing_ok=True)
            passed = self_test()
        if not passed:
            raise RuntimeError(f"the {name} search miscounted a small board; delete {CACHE_FOLDER} and try again")
        if marker:
            marker.touch()


def native_register_bits() -> list[int]:
    features = CPU_FEATURES.split(",")
    return [128] + [256] * ("+avx2" in features) + [512] * ("+avx512bw" in features)


def fastest_register_bits(candidates: list[int], trial: Callable[[int], object]) -> int:
    """The width that the user chose, or else the one that runs `trial` fastest here, timed once and remembered."""
    if chosen := os.environ.get("NQUEENS_VECTOR_BITS"):
        if chosen not in map(str, REGISTER_BITS):
            raise ValueError(f"NQUEENS_VECTOR_BITS must be 128, 256 or 512, not {chosen!r}")
        return int(chosen)
    if len(candidates) == 1:
        return candidates[0]

    def race() -> int:
        times = []
        for bits in candidates * 4:  # the first round also compiles, and so never wins
            started = time.thread_time()
            trial(bits)
            times.append((time.thread_time() - started, bits))
        return min(times)[1]

    if CACHE_FOLDER is None:
        return race()
    with FileLock(CACHE_FOLDER / "width.lock"):
        for bits in candidates:
            if (CACHE_FOLDER / f"{bits}.fastest").exists():
                return bits
        bits = race()
        (CACHE_FOLDER / f"{bits}.fastest").touch()
        return bits
