"""Things to time. Each takes one measurement when called, and raises `Failure` if its count is wrong."""

import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeVar

from jobs.batch.sampling import Sample
from jobs.errors import Failure
from nqueens_core import published
from nqueens_core.counting.color_split.join.plans import ColorSplit
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.counting.plan import Counts, Plan
from nqueens_core.counting.registry import backend_of, twin_of

Value = TypeVar("Value")

KNOWN = published.QUEENS.values | published.QUEENS_CLAIMED
SEED = 0
SMALL_BUDGET = 1.0  # seconds, for the searches that are too slow to time whole


class Measurement(NamedTuple):
    cpu_seconds: float
    wall_seconds: float | None = None
    peak_bytes: int | None = None


class Contestant(NamedTuple):
    name: str
    basis: str  # what was timed
    measure: Callable[[], Measurement]


def _timed(function: Callable[..., Value], *arguments: object) -> tuple[Value, float]:
    started = time.thread_time()
    return function(*arguments), time.thread_time() - started


def _basis(sample: Sample) -> str:
    return "every unit" if sample.is_whole else f"forecast from {len(sample.units)} of {sample.plan.units:,} units"


def _search(name: str, plan: Plan, seconds: float, confirm: Callable[[int, Counts], bool]) -> Contestant:
    """A whole count must equal the published one. In a sample, `confirm` must pass for each unit."""
    sample = Sample(plan, seconds, SEED)
    is_confirmed = cache(confirm)
    backend_of(plan).prepare()

    def measure() -> Measurement:
        found = {unit: _timed(backend_of(plan).count, plan, unit) for unit in sample.units}
        if sample.is_whole:
            right = sum(sum(counts) for counts, _ in found.values()) == KNOWN[plan.n]
        else:
            right = all(is_confirmed(unit, counts) for unit, (counts, _) in found.items())
        if not right:
            raise Failure(f"{name} miscounted n={plan.n}")
        return Measurement(sample.forecast(lambda unit: found[unit][1]).value)

    return Contestant(name, _basis(sample), measure)


def _scalar_seconds(plan: ColorSplit, unit: int) -> float:
    """The scalar twin's time for a unit, scaled up from a corner on which it must agree with the vector search."""
    from nqueens_core.counting.color_split import twin
    from nqueens_core.counting.color_split.join import backend

    block = plan.describe(unit)
    corner = block.cut_down(3 if plan.n > 24 else 6)
    counts, seconds = _timed(twin.count, corner)
    if tuple(counts) != backend.count(corner):
        raise Failure(f"the vector and scalar searches disagree within unit {unit} of {plan.split}")
    return seconds * block.searches / corner.searches


def vector(n: int, seconds: float) -> Contestant:
    from nqueens_core.counting.color_split.join import backend

    plan = ColorSplit(n)

    def confirm(unit: int, counts: Counts) -> bool:
        """A whole unit would take the twin minutes. Its two halves pack into other batches, and must add up to it."""
        _scalar_seconds(plan, unit)
        halves = (backend.count(half) for half in plan.describe(unit).halves())
        return sum(map(sum, halves)) == sum(counts)

    return _search("vector", plan, seconds, confirm)


def scalar(n: int, seconds: float) -> Contestant:
    plan = ColorSplit(n)
    sample = Sample(plan, min(seconds, SMALL_BUDGET), SEED)
    backend_of(plan).prepare()
    twin_of(plan).prepare()
    return Contestant(
        "scalar",
        f"forecast from corners of {len(sample.units)} units",
        lambda: Measurement(sample.forecast(cache(lambda unit: _scalar_seconds(plan, unit))).value),
    )


def first_row(n: int, seconds: float) -> Contestant:
    plan = FirstRow(n)
    return _search(
        "first-row", plan, min(seconds, SMALL_BUDGET), lambda unit, counts: twin_of(plan).count(plan, unit) == counts
    )


SEARCHES = {"vector": vector, "scalar": scalar, "first-row": first_row}


# A child's peak memory starts at its parent's, so a small go-between starts the command and reports on it.
# Windows keeps no account of a process's children, so there the wall time stands in for the CPU time.
_GO_BETWEEN = """
import subprocess, sys, time
started = time.monotonic()
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
cpu = wall = time.monotonic() - started
peak = 0
if sys.platform != "win32":
    import resource
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss
print(cpu, wall, peak)
sys.exit(status != 0)
"""
_PROCESS_BASIS = "whole process, wall time only" if sys.platform == "win32" else "whole process"


def _run_process(command: list[str], n: int) -> Measurement:
    ended = subprocess.run(
        [sys.executable, "-c", _GO_BETWEEN, *command], input="", capture_output=True, errors="replace"
    )
    printed = re.findall(r"\d+", ended.stderr) + re.findall(r"\d+", re.sub(r"[,'_](?=\d{3})", "", ended.stderr))
    if ended.returncode or str(KNOWN[n]) not in printed:
        fault = "failed" if ended.returncode else f"did not print {KNOWN[n]}"
        raise Failure(f"{shlex.join(command)} {fault}; its output ends {ended.stderr[-200:]!r}")
    cpu, wall, peak = map(float, ended.stdout.split())
    return Measurement(cpu, wall, int(peak) * (1 if sys.platform == "darwin" else 1024))


def whole_run(n: int, workers: int) -> Contestant:
    def measure() -> Measurement:
        with tempfile.TemporaryDirectory() as out:
            options = ["--min-n", n, "--max-n", n, "--workers", workers, "--out", out, "--quiet"]
            return _run_process([sys.executable, "-m", "jobs.run", *map(str, options)], n)

    return Contestant(f"run --workers {workers}", _PROCESS_BASIS, measure)


def peer(n: int, command: list[str]) -> Contestant:
    filled = [word.replace("{n}", str(n)) for word in command]
    return Contestant(shlex.join(filled), _PROCESS_BASIS, lambda: _run_process(filled, n))
