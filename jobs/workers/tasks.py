"""What a worker does, in every pool."""

import logging
import os
import platform
import socket
import time
from dataclasses import dataclass
from typing import Any

from jobs.result import Origin, Result
from nqueens_core.compiled.fingerprint import CODE_FINGERPRINT
from nqueens_core.counting.backend import Backend
from nqueens_core.counting.loading import load_backend
from nqueens_core.counting.plan import Counted, Plan

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    """A unit, and the name of the search that is to count it. Its methods run in the worker."""

    plan: Plan
    unit: int
    search: str

    def __str__(self) -> str:
        return f"unit {self.unit} of {self.plan.split}"

    def backend(self) -> Backend[Any]:
        return load_backend(self.plan, self.search)

    def run(self, backend: Backend[Any]) -> Counted:
        return backend.count(self.plan.describe(self.unit))


def code_fingerprint() -> str:
    return CODE_FINGERPRINT


def _origin(backend: Backend[Any]) -> Origin:
    from nqueens_core.compiled.compiler import CPU_NAME  # it loads Numba, which the driver must not

    cpu = f"{platform.machine()} {CPU_NAME}"
    return Origin(socket.gethostname(), str(os.getpid()), cpu, str(backend.register_bits() or ""))


def perform(task: Task, drivers_code: str) -> Result:
    if drivers_code != CODE_FINGERPRINT:
        raise RuntimeError("the worker runs different counting code from the driver")
    backend = task.backend()
    started = time.thread_time()
    counts, slide = task.run(backend)
    seconds = time.thread_time() - started
    log.debug("Worker %d counted %s in %.3f s", os.getpid(), task, seconds)
    return Result(counts, seconds, CODE_FINGERPRINT, _origin(backend), task.search, slide)
