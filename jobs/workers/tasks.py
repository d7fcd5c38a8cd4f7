"""What a worker does, in every pool, and how its result is told."""

import os
import platform
import socket
from dataclasses import dataclass
from typing import Any

from jobs.result import Origin, Result
from nqueens_core.compiled.settings import CODE_FINGERPRINT
from nqueens_core.counting.backend import Backend, load_backend
from nqueens_core.counting.first_row.plans import HalfTurn, Prefix, QuarterTurn
from nqueens_core.counting.plan import Counted, Plan, timed


@dataclass(frozen=True)
class Task:
    """A unit, and the name of the search that is to count it. Its methods run in the worker."""

    plan: Plan
    unit: int
    search: str

    def __str__(self) -> str:
        return f"unit {self.unit} of {self.plan.split}"

    @property
    def is_symmetric(self) -> bool:
        """Whether it counts symmetric solutions, which are no part of the board's total."""
        return isinstance(self.plan, HalfTurn | QuarterTurn)

    def backend(self) -> Backend[Any]:
        return load_backend(self.plan, self.search)

    def run(self, backend: Backend[Any]) -> Counted | float:
        """What the search finds. A task that only times its unit gives the seconds that counting it would take."""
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
    found, seconds = timed(task.run, backend)
    if isinstance(found, Counted):
        return Result(found.counts, seconds, CODE_FINGERPRINT, _origin(backend), task.search, found.slide)
    return Result((), seconds, CODE_FINGERPRINT, _origin(backend), task.search, forecast_seconds=found)


def describe_result(task: Task, result: Result) -> str:
    """The line of `--verbose`. The numbers that it calls solutions add up to the board's total."""
    host, found = result.origin.host, sum(result.counts)
    worker = result.origin.worker if host == socket.gethostname() else f"{result.origin.worker} on {host}"
    line = f"Worker {worker} counted {task} in {result.cpu_seconds:.3f} s"
    if result.forecast_seconds is not None:
        return line
    unit = task.plan.describe(task.unit)
    if not isinstance(unit, Prefix) or not unit.columns:
        return f"{line}: {found} solutions"
    first, mirrored = unit.columns[0], unit.n - 1 - unit.columns[0]
    columns = f"column {first}" if first == mirrored else f"columns {first} and {mirrored}"
    return f"{line}: {found} solutions, first-row {columns}"
