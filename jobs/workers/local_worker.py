"""What a process of the local pool runs, and the way back for its logs. Every worker imports this, so it is light."""

import gc
import logging
import os
import signal
import sys
import threading
from logging.handlers import QueueHandler
from multiprocessing.connection import wait
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

from jobs.interrupts import STOP_SIGNALS
from jobs.result import Result
from jobs.workers.tasks import Task, perform

ENVIRONMENT = {
    # loky starts a worker by `python -m`, which would import a `random.py` that lies in the working folder.
    "PYTHONSAFEPATH": "1",
    # Nothing here multiplies matrices, and NumPy would start a spinning thread for each CPU in every worker.
    "OPENBLAS_NUM_THREADS": "1",
    # loky would take a large unit's tables for a leak, and restart the worker.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
}

_loaded_searches: set[str] = set()


def start(lifeline: Any, log_queue: Any, log_level: int) -> None:
    """`lifeline` is a pipe that nobody writes to. It closes when the driver ends, however that happens."""

    def exit_with_driver() -> None:
        wait([lifeline])
        os._exit(1)

    if sys.stderr is None:  # as under pythonw. loky is about to give it to `faulthandler`.
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for number in STOP_SIGNALS:  # the driver gets them too, and ends its workers when it has saved
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=exit_with_driver, daemon=True).start()
    # Loading Numba makes many objects that all live on, so collecting among them only slows the start.
    gc.set_threshold(200_000)
    logging.getLogger().addHandler(QueueHandler(log_queue))
    for package in ("jobs", "nqueens_core"):
        logging.getLogger(package).setLevel(log_level)


def work(task: Task, drivers_code: str) -> Result:
    result = perform(task, drivers_code)
    if task.search not in _loaded_searches:
        _loaded_searches.add(task.search)
        gc.freeze()  # later collections, loky's included, skip what has just been loaded
    return result


class _ToOwnLoggers(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger(record.name).handle(record)


class WorkerLogs(MultiProcessingHandler):  # type: ignore[misc]
    """Gives the records in `queue` to the driver's loggers. It never writes there: a killed worker may keep the lock.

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
