"""Gets kernels ready: one process compiles while the others wait, and each tests what it has loaded."""

import logging
from collections.abc import Callable
from contextlib import suppress

from nqueens_core.compiled.compiler import CACHE_FOLDER
from nqueens_core.errors import Miscount
from nqueens_core.locks import try_lock

log = logging.getLogger(__name__)


def make_ready(name: str, self_test: Callable[[], bool]) -> None:
    """Run `self_test`, which must call every kernel of this name with every type that it will be given."""

    def run_test() -> None:
        if not self_test():
            raise Miscount(f"the {name} search miscounted a small board on this CPU")

    if CACHE_FOLDER is None:
        log.info("Compiling the %s search; set NQUEENS_CACHE_DIR to a writable folder to do so only once", name)
    elif not (marker := CACHE_FOLDER / f"{name}.compiled").exists():
        with try_lock(marker.with_suffix(".lock"), wait=True):
            if not marker.exists():
                log.info("Compiling the %s search for this CPU, once", name)
                run_test()
                with suppress(OSError):
                    marker.touch()
                return
    run_test()
