"""A pool of spawned processes that outlives the death of any of them."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from logging.handlers import QueueHandler
from multiprocessing.connection import wait as wait_for_exit
from multiprocessing.process import BaseProcess
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

from jobs.commands import signals
from jobs.workers.dispatch import POLL_SECONDS, Lost
from jobs.workers.tasks import Result, Task, code_fingerprint, perform

log = logging.getLogger(__name__)


def usable_cpus() -> int:
    """`os.cpu_count` alone would ignore taskset and SLURM."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(log_queue: Any, log_level: int) -> None:
    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    # Loading Numba makes many objects that all live on, so collecting among them only slows the start.
    gc.set_threshold(200_000)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    logging.getLogger().addHandler(QueueHandler(log_queue))
    for package in ("jobs", "nqueens_core"):
        logging.getLogger(package).setLevel(log_level)


class _ToOwnLoggers(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger(record.name).handle(record)


class LocalPool:
    """Starts on the first task, so a run with nothing left to count starts no process."""

    def __init__(self, workers: int) -> None:
        self.slots = workers
        self._executor: ProcessPoolExecutor | None = None
        self._workers: set[BaseProcess] = set()
        self._tasks: dict[Future[Result], Task] = {}

    def _start(self) -> ProcessPoolExecutor:
        # multiprocessing-logging takes its queue from the default context. Its `install_mp_handler`
        # works only with fork, which is unsafe beside pyarrow's threads.
        multiprocessing.set_start_method("spawn", force=True)
        # A killed worker may keep the queue's lock, so each pool has its own queue, and only workers write to it.
        self._logs = MultiProcessingHandler("worker logs", _ToOwnLoggers())
        queue = self._logs.queue
        queue.qsize = lambda: int(not queue.empty())  # macOS has none
        return ProcessPoolExecutor(self.slots, initializer=_start_worker, initargs=(queue, log.getEffectiveLevel()))

    def submit(self, task: Task) -> None:
        with signals.held():
            self._executor = self._executor or self._start()
            # Workers inherit the mask, so Ctrl-C reaches only the driver, even while they are starting.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            try:
                future = self._executor.submit(perform, task, code_fingerprint())
            except (BrokenProcessPool, OSError) as error:
                future = Future()
                future.set_exception(BrokenProcessPool(error))
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            self._tasks[future] = task
            if len(self._workers) < self.slots:
                self._workers.update(multiprocessing.active_children())

    def collect(self) -> list[tuple[Task, Result | Lost]]:
        with signals.held():
            done = wait(self._tasks, POLL_SECONDS, FIRST_COMPLETED).done
            # The executor can miss the death of a worker that it has only just started.
            died = not done and bool(wait_for_exit([worker.sentinel for worker in self._workers], 0))
            ended: list[tuple[Task, Result | Lost]] = []
            for future in done:
                error = future.exception()
                if isinstance(error, BrokenProcessPool):
                    died = True
                else:
                    ended.append((self._tasks.pop(future), Lost(repr(error)) if error else future.result()))
            if died:
                log.warning("A worker died; starting new ones")
                ended += [(task, Lost("its worker died")) for task in self._tasks.values()]
                self.close()
        return ended

    def close(self) -> None:
        if self._executor is None:
            return
        for worker in multiprocessing.active_children():
            worker.kill()  # a kernel cannot be interrupted, and what it was counting is simply counted again
        self._executor.shutdown(cancel_futures=True)
        threading.Thread(target=self._logs.close, daemon=True).start()  # it takes 0.2 s to notice
        self._executor, self._workers, self._tasks = None, set(), {}
