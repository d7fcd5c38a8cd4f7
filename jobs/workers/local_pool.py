"""A pool of processes on this machine, which outlives the death of any of them.

loky starts them without importing the caller's script, so that needs no `__main__` guard.
"""

import io
import logging
import math
import multiprocessing.util
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from jobs import interrupts
from jobs.result import Result
from jobs.workers.dispatch import POLL_SECONDS, Lost, lost_to
from jobs.workers.tasks import Task, code_fingerprint
from nqueens_core.compiled.settings import chosen_register_bits, is_compiler_disabled, needs_the_compiler
from nqueens_core.counting.job import Job
from nqueens_core.counting.registry import JOIN, LISTS, search_of
from nqueens_core.errors import Failure

log = logging.getLogger(__name__)

SECONDS_FOR_THE_FEEDER = 1.0  # It ends at once, unless it is stuck writing to a worker that is gone.
CGROUP_MEMBERSHIPS, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


class LocalPool:
    """Starts on the first task, so a run with nothing left to count starts no process."""

    def __init__(self, workers: int) -> None:
        chosen_register_bits()  # refuse a bad setting now, before anything is changed
        _require_working_folder()  # workers start in it
        self.slots, self.hosts = workers, {socket.gethostname()}
        self._executor: Any = None
        self._cleanup = ExitStack()
        self._tasks: dict[Future[Result], Task] = {}
        self._ended: SimpleQueue[Future[Result]] = SimpleQueue()

    def _start(self) -> None:
        from loky import ProcessPoolExecutor
        from loky.backend import get_context

        from jobs.workers import local_worker

        context = get_context("loky")
        logs = local_worker.WorkerLogs(context.Queue())
        self._cleanup.callback(logs.close_soon)
        lifeline, drivers_end = context.Pipe(duplex=False)
        self._cleanup.enter_context(lifeline)
        self._cleanup.enter_context(drivers_end)
        self._executor = ProcessPoolExecutor(
            self.slots,
            context=context,
            initializer=local_worker.start,
            initargs=(lifeline, logs.queue, log.getEffectiveLevel()),
            env=local_worker.ENVIRONMENT,
        )
        self._cleanup.callback(_shut_down, self._executor)

    def submit(self, task: Task) -> None:
        from jobs.workers.local_worker import work

        with interrupts.deferred(), ExitStack() as starting:
            if self._executor is None:  # the first task starts every process
                _require_right_to_children()
                starting.enter_context(_working_folder_hidden())
                starting.enter_context(_stop_signals_hidden())
                # loky flushes both streams, which a program may lack.
                starting.enter_context(redirect_stdout(sys.stdout or io.StringIO()))
                starting.enter_context(redirect_stderr(sys.stderr or io.StringIO()))
                self._start()
            try:
                future = self._executor.submit(work, task, code_fingerprint())
            except (BrokenExecutor, BrokenPipeError) as error:  # the second, if a worker dies as it starts
                future = Future()
                future.set_exception(BrokenExecutor(error))
            self._tasks[future] = task
            future.add_done_callback(self._ended.put)

    def reassign(self, task: Task) -> None:
        """A stopped worker may hold a lock that all the others need, so it is killed, and the pool starts anew."""
        import psutil

        for pid in list(self._executor._processes) if self._executor else ():
            with suppress(psutil.NoSuchProcess):
                if (worker := psutil.Process(pid)).status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP):
                    log.warning("Worker %d is stopped; replacing it", pid)
                    worker.kill()
        self.submit(task)

    def collect(self) -> list[tuple[Task, Result | Lost]]:
        try:
            future = self._ended.get(timeout=POLL_SECONDS)
        except Empty:
            return []
        error = future.exception()
        if not isinstance(error, BrokenExecutor):
            return [(self._tasks.pop(future), lost_to(error) if error else future.result())]
        log.warning("A worker died; starting new ones")
        in_flight = list(self._tasks.values())
        self.close()
        return [(task, Lost("its worker died")) for task in in_flight]

    def close(self) -> None:
        with interrupts.deferred():
            self._cleanup.close()
            self._executor, self._tasks, self._ended = None, {}, SimpleQueue()


def require_searches(jobs: Iterable[Job]) -> None:
    """Local workers get this process's environment, so what they would refuse is known before anything is changed."""
    for job in jobs:
        if any(search_of(plan) in (JOIN, LISTS) for plan in job.plans.values()) and is_compiler_disabled():
            raise needs_the_compiler(job.method)


def _shut_down(executor: Any) -> None:
    """A kernel cannot be interrupted, so the workers are killed. What they were counting is simply counted again."""
    # The daemon thread that feeds this queue must not be the last to hold its semaphores. If Python exited while that
    # thread was freeing one, loky would warn of a leak.
    queue = executor._call_queue
    executor.shutdown(kill_workers=True)
    if queue._thread:
        queue._thread.join(SECONDS_FOR_THE_FEEDER)


def _require_working_folder() -> None:
    try:
        os.getcwd()
    except FileNotFoundError:
        raise Failure("the working folder has been deleted; change to one that exists, and try again") from None


def _require_right_to_children() -> None:
    if multiprocessing.current_process().daemon:
        raise Failure(
            "a daemonic process, such as a worker of multiprocessing.Pool or Celery, cannot start workers. "
            "Call from a thread or from concurrent.futures.ProcessPoolExecutor, or give a Dask scheduler"
        )


@contextmanager
def _working_folder_hidden() -> Iterator[None]:
    """Resource trackers start by `python -c`, which imports from the working folder unless it is given `-P`.

    They take their flags from the driver's. PYTHONSAFEPATH would not do, since a driver may run with `-E`.
    """
    util: Any = multiprocessing.util
    flags = subprocess._args_from_interpreter_flags  # type: ignore[attr-defined]
    util._args_from_interpreter_flags = lambda: [*flags(), "-P"]
    try:
        yield
    finally:
        util._args_from_interpreter_flags = flags


@contextmanager
def _stop_signals_hidden() -> Iterator[None]:
    """Terminals and SLURM signal a whole process group. A running worker ignores that, and this covers its start."""
    if sys.platform == "win32":
        from ctypes import windll

        windll.kernel32.SetConsoleCtrlHandler(None, True)  # ignore Ctrl+C, which a new process inherits
        try:
            yield
        finally:
            windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        from multiprocessing import resource_tracker

        from loky.backend import resource_tracker as lokys_tracker

        before = signal.pthread_sigmask(signal.SIG_BLOCK, interrupts.STOP_SIGNALS)
        try:
            for tracker in (resource_tracker, lokys_tracker):
                tracker.ensure_running()  # these processes need the cover too, but starting one unblocks two signals
                signal.pthread_sigmask(signal.SIG_BLOCK, interrupts.STOP_SIGNALS)
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def usable_cpus() -> int:
    """The CPUs that this process's affinity, its cgroups' quotas and SLURM all allow."""
    from loky import cpu_count

    limits: list[int] = [cpu_count(), *_cgroup_quotas()]
    granted = os.environ.get("SLURM_CPUS_PER_TASK", "")
    if granted.isdecimal() and int(granted) > 0:
        limits.append(int(granted))
    return min(limits)


def _cgroup_quotas() -> Iterator[int]:
    """In CPUs, for each control group that holds this process. loky reads only the root's, which misses systemd's."""
    for folder, files in _cgroups():
        with suppress(OSError, ValueError):  # it is hidden from a container, or its quota is "max"
            quota, period = (int(word) for file in files for word in (folder / file).read_bytes().split())
            if quota > 0:
                yield math.ceil(quota / period)


def _cgroups() -> Iterator[tuple[Path, list[str]]]:
    """Each group's folder, and the files there that give its quota and its period."""
    with suppress(OSError):  # only Linux has them
        for line in CGROUP_MEMBERSHIPS.read_text("utf-8", "surrogateescape").splitlines():
            _, controllers, path = line.split(":", 2)
            group = Path(path.lstrip("/"))
            for level in (group, *group.parents):
                if not controllers:  # version 2
                    yield CGROUP_ROOT / level, ["cpu.max"]
                elif "cpu" in controllers.split(","):
                    yield CGROUP_ROOT / "cpu" / level, ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
