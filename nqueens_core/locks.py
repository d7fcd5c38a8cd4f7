"""Locks of the operating system, which end with their holder however it dies.

Many shared file systems have none. So a lock may spare work or give a warning, but no result may depend on it.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def try_lock(path: Path, wait: bool) -> Iterator[bool]:
    """Yields False if someone else holds the lock, which `wait` rules out. Where nothing can be locked it yields True.

    The file is made if it is missing, and is never changed or deleted. On Windows, nobody else can read it meanwhile.
    """
    from filelock import lock_descriptor, unlock_descriptor  # slow to import

    with ExitStack() as held:
        try:
            descriptor = _open(path)
            held.callback(os.close, descriptor)
            if is_ours := lock_descriptor(descriptor, blocking=wait):
                held.callback(unlock_descriptor, descriptor)  # closing is not enough if a fork has the file open too
        except OSError:
            is_ours = True
        yield is_ours


def _open(path: Path) -> int:
    """NFS locks only a file that is open for writing. Elsewhere, reading will do."""
    try:
        return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError:
        return os.open(path, os.O_RDONLY)
