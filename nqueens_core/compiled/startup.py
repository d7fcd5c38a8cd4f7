"""Gets kernels ready: one process compiles while the others wait, and each tests what it has loaded."""

import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from nqueens_core.compiled.compiler import CACHE_FOLDER, CPU_FEATURES
from nqueens_core.compiled.settings import chosen_register_bits
from nqueens_core.errors import Miscount

log = logging.getLogger(__name__)

_VECTOR_FEATURES = ("+neon", 128, "NEON"), ("+sse2", 128, "SSE"), ("+avx2", 256, "AVX2"), ("+avx512bw", 512, "AVX-512")


def _locked(path: Path) -> AbstractContextManager[object]:
    from nqueens_core.locking import Lock  # slow to import, and needed only on the first run

    return Lock(path, wait=True)


def make_ready(name: str, self_test: Callable[[], bool]) -> None:
    """Run `self_test`, which must call every kernel of this name with every type that it will be given."""
    marker = CACHE_FOLDER / f"{name}.compiled" if CACHE_FOLDER else None
    with _locked(marker.with_suffix(".lock")) if marker and not marker.exists() else nullcontext():
        if marker is None:
            log.info("Compiling the %s search; set NQUEENS_CACHE_DIR to a writable folder to do so only once", name)
        elif not marker.exists():
            log.info("Compiling the %s search for this CPU, once", name)
        if not self_test():
            raise Miscount(f"the {name} search miscounted a small board on this CPU")
        if marker:
            marker.touch()


def _instruction_sets() -> dict[int, str]:
    features = CPU_FEATURES.split(",")
    return {bits: name for feature, bits, name in _VECTOR_FEATURES if feature in features}


def instruction_set(bits: int) -> str:
    return _instruction_sets().get(bits, "whatever LLVM chooses")


def native_register_bits() -> list[int]:
    return sorted({128, *_instruction_sets()})


def fastest_register_bits(name: str, candidates: list[int], trial: Callable[[int], object]) -> int:
    """The width that the user chose, or else the one that runs `trial` fastest here, timed once and remembered."""
    if chosen := chosen_register_bits():
        return chosen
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
    with _locked(CACHE_FOLDER / f"{name}.width.lock"):
        for bits in candidates:
            if (CACHE_FOLDER / f"{name}.{bits}.fastest").exists():
                return bits
        bits = race()
        (CACHE_FOLDER / f"{name}.{bits}.fastest").touch()
        return bits
