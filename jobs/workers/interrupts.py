"""Keeps Ctrl-C away from the places where it would do harm, and leaves the signal handlers as they were."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred() -> Iterator[None]:
    """Run the handlers of SIGINT and SIGTERM only after a short step that an exception would leave half done."""
    handlers, received = {}, []
    try:
        if threading.current_thread() is threading.main_thread():  # no other thread runs handlers
            for number in (signal.SIGINT, signal.SIGTERM):
                if callable(handler := signal.getsignal(number)):
                    handlers[number] = handler
                    signal.signal(number, lambda number, _: received.append(number))
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


@contextmanager
def hidden_from_new_processes() -> Iterator[None]:
    """Ctrl-C goes to a whole process group. A worker ignores it once it has started, and this covers the start."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # loky would start it later, which unblocks the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
