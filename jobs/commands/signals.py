"""Turns SIGINT and SIGTERM into an exception, so that every `finally` on the way out saves its work."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_received: int | None = None
_held = False


class Stopped(BaseException):
    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number


def stop_on_signals() -> None:
    def handle(number: int, _: FrameType | None) -> None:
        global _received
        if _received is None:  # a second signal must not interrupt the saving
            _received = number
            if not _held:
                raise Stopped(number)

    signal.signal(signal.SIGINT, handle)
    signal.signal(signal.SIGTERM, handle)


def stop_if_asked() -> None:
    """Python drops an exception raised inside a finalizer, so long loops ask again."""
    if _received is not None:
        raise Stopped(_received)


@contextmanager
def held() -> Iterator[None]:
    """Put off a stop until the end of a short step that an exception would leave half done."""
    global _held
    _held = True
    try:
        yield
    finally:
        _held = False
    stop_if_asked()
