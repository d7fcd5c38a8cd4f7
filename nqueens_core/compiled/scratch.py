"""Memory that a thread keeps from one unit to the next, since fresh pages cost more than filling them."""

import math
import threading
from typing import Any

import numpy as np

from nqueens_core.compiled.compiler import Array

ALIGNMENT = 128  # bytes: the widest vector

_kept = threading.local()


def reused(name: str, shape: tuple[int, ...], dtype: Any) -> Array:
    """An array with anything in it, which is the caller's until this thread next asks for the same name."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory: Array | None = getattr(_kept, name, None)
    if memory is None or len(memory) < size:
        memory = np.empty(size + ALIGNMENT, np.uint8)
        memory = memory[-memory.ctypes.data % ALIGNMENT :]
        setattr(_kept, name, memory)
    return np.ndarray(shape, dtype, memory)
