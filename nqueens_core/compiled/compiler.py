"""How kernels are compiled, and where the machine code is kept.

Numba's own cache misses an edit to a function that a kernel calls in another file. So every version
of the counting code, of Numba and of the CPU gets a cache folder of its own.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
import numpy as np
import platformdirs
from numpy.typing import NDArray

from nqueens_core.compiled.fingerprint import CODE_FINGERPRINT

Function = TypeVar("Function", bound=Callable[..., Any])
Array = NDArray[Any]
signed = cast(Callable[[Any], int], np.int64)
unsigned: Any = np.uint64  # spares an index the test for a negative value

CPU_NAME: str = os.environ.get("NUMBA_CPU_NAME") or llvmlite.binding.get_host_cpu_name()
CPU_FEATURES: str = os.environ.get(
    "NUMBA_CPU_FEATURES", "" if CPU_NAME == "generic" else llvmlite.binding.get_host_cpu_features().flatten()
)


def _cache_folder() -> Path | None:
    """The folder for this build, or None where nothing can be written."""
    build = (CODE_FINGERPRINT, __file__, sys.version, numba.__version__, np.__version__, CPU_NAME, CPU_FEATURES)
    root = os.environ.get("NQUEENS_CACHE_DIR") or platformdirs.user_cache_dir("nqueens-batch")
    folder = Path(root, hashlib.sha256(repr(build).encode()).hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL, so that a worker's other threads stay responsive."""
    # Numba reads the setting as it decorates. Restoring it leaves the caller's own functions alone.
    config: Any = numba.config
    theirs, config.CACHE_DIR = config.CACHE_DIR, str(CACHE_FOLDER)
    try:
        return cast(Function, numba.njit(cache=CACHE_FOLDER is not None, nogil=True, error_model="numpy")(function))
    finally:
        config.CACHE_DIR = theirs


def helper(function: Function) -> Function:
    """A part of a kernel that allocates nothing, and so needs no reference counting."""
    options: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))
