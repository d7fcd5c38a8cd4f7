"""Brings the log records of local workers to the driver's own loggers, by multiprocessing-logging."""

import logging
import threading
from typing import Any

from multiprocessing_logging import MultiProcessingHandler


class _ToOwnLoggers(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger(record.name).handle(record)


class WorkerLogs(MultiProcessingHandler):  # type: ignore[misc]
    """Reads `queue` until closed. A killed worker may keep the queue's lock, so the driver never writes to it.

    The library's `install_mp_handler` works only with fork, which is unsafe beside pyarrow's threads. Its constructor
    makes a queue in the default context, which would fix the start method of the whole program, so we replace it.
    """

    def __init__(self, queue: Any) -> None:
        logging.Handler.__init__(self)
        queue.qsize = lambda: int(not queue.empty())  # macOS has none
        self.queue, self.sub_handler, self._is_closed = queue, _ToOwnLoggers(), False
        self._receive_thread = threading.Thread(target=self._receive, name="worker logs", daemon=True)
        self._receive_thread.start()

    def close_soon(self) -> None:
        """`close` waits 0.2 s for the reading thread to notice."""
        threading.Thread(target=self.close, daemon=True).start()
