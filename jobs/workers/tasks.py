"""What a worker does, in every pool."""

import logging
import os
import platform
import socket
import time
from typing import NamedTuple

from nqueens_core.compiled.fingerprint import CODE_FINGERPRINT
from nqueens_core.counting.backend import Backend
from nqueens_core.counting.plan import Counts, Plan

log = logging.getLogger(__name__)


class Task(NamedTuple):
    plan: Plan
    unit: int
    backend: Backend

    def __str__(self) -> str:
        return f"unit {self.unit} of {self.plan.split}"


class Origin(NamedTuple):
    """Where a unit was counted. What is not known is empty."""

    host: str = ""
    worker: str = ""  # its process number
    cpu: str = ""
    vector_bits: str = ""


class Result(NamedTuple):
    counts: Counts
    cpu_seconds: float
    code: str  # the fingerprint of the code that counted
    origin: Origin = Origin()


def code_fingerprint() -> str:
    return CODE_FINGERPRINT


def _origin(backend: Backend) -> Origin:
    from nqueens_core.compiled.compiler import CPU_NAME  # it loads Numba, which the driver must not

    cpu = f"{platform.machine()} {CPU_NAME}"
    return Origin(socket.gethostname(), str(os.getpid()), cpu, str(backend.register_bits() or ""))


def perform(task: Task, drivers_code: str) -> Result:
    if drivers_code != CODE_FINGERPRINT:
        raise RuntimeError("the worker runs different counting code from the driver")
    task.backend.prepare()
    started = time.thread_time()
    counts = task.backend.count(task.plan, task.unit)
    seconds = time.thread_time() - started
    log.debug("Worker %d counted %s in %.3f s", os.getpid(), task, seconds)
    return Result(counts, seconds, CODE_FINGERPRINT, _origin(task.backend))
