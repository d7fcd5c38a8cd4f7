"""Times searches, whole runs and other programs. A wrong count raises `Failure` in place of a time."""

import logging
import os
import random
import re
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from statistics import median
from subprocess import DEVNULL, PIPE, Popen
from typing import TYPE_CHECKING, Any, NamedTuple

from jobs import arguments
from jobs.batch.sampling import Timing, draw_units
from jobs.workers.local_pool import usable_cpus
from jobs.workers.pools import MOST_WORKERS
from jobs.workers.tasks import code_fingerprint, perform
from nqueens_core import published
from nqueens_core.counting.backend import load_backend
from nqueens_core.counting.color_split.block import Block
from nqueens_core.counting.first_row.plans import Prefix, random_part
from nqueens_core.counting.job import AUTO, Job, Method
from nqueens_core.counting.plan import Plan, timed
from nqueens_core.counting.registry import METHODS, SCALAR, search_of, twin_of
from nqueens_core.errors import Failure, InputError

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

PUBLISHED = published.QUEENS.values | published.QUEENS_CLAIMED
SEARCHES = ("color-split", "shared-lists", SCALAR, "first-row")  # each method's own, and the twin of color-split
DEFAULT_REPEATS = 3  # the fewest whose median ignores one disturbed round
SEED = 0  # every round times the same sample
SPOT_CHECKS = 8  # units of a sampled search, which has no total to compare with a published one


class Measurement(NamedTuple):
    cpu_seconds: float
    wall_seconds: float = 0  # this and the next are 0 where they are not measured
    peak_bytes: int = 0


@dataclass
class Contestant:
    name: str
    keys: dict[str, Any]  # what its row says besides the times
    measure: Callable[[], Measurement]
    rounds: list[Measurement] = field(default_factory=list)


def bench(
    n: int, *, workers: Iterable[int] | None = None, method: Method = AUTO, repeats: int = DEFAULT_REPEATS
) -> "pd.DataFrame":
    """Time whole runs for n queens with each number of workers, start-up included. Nothing is stored.

    Args:
        n: The board's size. Its count must be published, since every run is checked.
        workers: A list of numbers of workers. By default 1, 2, 4... up to the CPUs that this process may use.
        method: As for `count`.
        repeats: How many times to run each. The times are the medians.

    Returns:
        A row for each number of workers: `n`, `method`, `workers`, `wall_seconds`, `cpu_seconds`, `speed_up` and
        `efficiency`. The last two are 1 for the fewest workers, and efficiency stays 1 while twice the workers
        take half the time. On Windows, `cpu_seconds` is the wall time.
    """
    import pandas as pd

    repeats = arguments.in_range(repeats, "repeats", 1)
    runs = whole_runs(n, default_workers() if workers is None else workers, method)
    if not runs:
        raise InputError("workers is empty")
    return pd.DataFrame(time_in_turn(runs, repeats))


def default_workers() -> list[int]:
    cpus = usable_cpus()
    return sorted({cpus, *(2**power for power in range(cpus.bit_length()))})


def time_in_turn(contestants: list[Contestant], repeats: int) -> list[dict[str, Any]]:
    """A row of medians for each. They take turns, so that a change in the machine's load falls on all alike."""
    for number in range(1, repeats + 1):
        log.info("Round %d of %d", number, repeats)
        for contestant in contestants:
            contestant.rounds.append(contestant.measure())

    rows = [dict(contestant.keys) for contestant in contestants]
    for row, contestant in zip(rows, contestants, strict=True):
        if "search" not in row:
            row["wall_seconds"] = median(taken.wall_seconds for taken in contestant.rounds)
        row["cpu_seconds"] = median(taken.cpu_seconds for taken in contestant.rounds)
    runs = sorted((row for row in rows if "workers" in row), key=lambda row: row["workers"])
    for row in runs:
        row["speed_up"] = runs[0]["wall_seconds"] / row["wall_seconds"]
        row["efficiency"] = row["speed_up"] * runs[0]["workers"] / row["workers"]
    return rows


def whole_runs(n: int, workers: Iterable[int], method: str) -> list[Contestant]:
    if isinstance(workers, str) or not isinstance(workers, Iterable):
        raise InputError(f"workers must be a list such as [1, 2, 4], not {workers!r}")
    sizes = dict.fromkeys(arguments.in_range(size, "workers", 1, MOST_WORKERS) for size in workers)
    job = Job.choose("queen", n, method)
    runs = [_whole_run(job, size) for size in sizes]
    if runs:
        for plan in job.plans.values():
            load_backend(plan, search_of(plan))  # compile outside the timings
    return runs


def _whole_run(job: Job, workers: int) -> Contestant:
    expected = _published_count(job.n)

    def measure() -> Measurement:
        # The run imports from where this process does, and -P keeps the working folder from going before that.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        options = f"--min-n {job.n} --max-n {job.n} --workers {workers} --method {job.method} --quiet".split()
        with tempfile.TemporaryDirectory() as out:
            return _time_process(
                [sys.executable, "-P", "-m", "jobs.run", *options, "--out", out], expected, environment
            )

    return Contestant(f"run --workers {workers}", {"n": job.n, "method": job.method, "workers": workers}, measure)


def peer(n: int, command: list[str]) -> Contestant:
    filled, expected = [word.replace("{n}", str(n)) for word in command], _published_count(n)
    name = shlex.join(filled)
    return Contestant(name, {"n": n, "peer": name}, lambda: _time_process(filled, expected))


def _published_count(n: int) -> int:
    if n not in PUBLISHED:
        raise InputError(f"no count is published for n={n}, so a whole run or a peer cannot be checked")
    return PUBLISHED[n]


# A child's peak memory starts at its parent's, so a small go-between starts the command and reports on it.
# Windows keeps no account of a process's children, so there the wall time stands in for the CPU time.
_GO_BETWEEN = """
import signal, subprocess, sys, time
signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # which makes `call` kill the command
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
cpu = wall = time.perf_counter() - started
peak_bytes = 0
if sys.platform != "win32":
    import resource
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = usage.ru_utime + usage.ru_stime
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(cpu, wall, peak_bytes)
sys.exit(status != 0)
"""


def _time_process(command: list[str], expected: int, environment: dict[str, str] | None = None) -> Measurement:
    go_between = [sys.executable, "-I", "-c", _GO_BETWEEN, *command]
    with Popen(go_between, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, errors="replace", env=environment) as run:
        try:
            report, output = run.communicate()
        finally:
            run.terminate()  # `subprocess.run` would kill the go-between, and so leave the command running
    without_separators = re.sub(r"[,'_](?=\d{3})", "", output)  # 14,200 may be one number or two
    if run.returncode or str(expected) not in re.findall(r"\d+", f"{output} {without_separators}"):
        fault = "failed" if run.returncode else f"did not print {expected}"
        raise Failure(f"{shlex.join(command)} {fault}; its output ends {output[-200:]!r}")
    cpu, wall, peak_bytes = report.split()
    return Measurement(float(cpu), float(wall), int(peak_bytes))


def timed_search(name: str, n: int, seconds: float) -> Contestant:
    """One of SEARCHES, in this process. If it would take more than `seconds`, it is sampled for that long."""
    plan = METHODS["color-split" if name == SCALAR else name].plan(n)
    search = SCALAR if name == SCALAR else search_of(plan)
    load_backend(plan, search)  # compile outside the timings

    def run() -> Timing:
        timing = Timing(plan, search, seconds, SEED)
        for task in timing.tasks():
            timing.add(task, perform(task, code_fingerprint()))
        return timing

    def count_whole() -> Measurement:
        timing, taken = timed(run)
        if timing.solutions != _published_count(n):
            raise Failure(f"{name} miscounted n={n}")
        return Measurement(taken)

    if Timing(plan, search, seconds, SEED).is_whole:
        return Contestant(f"{name} (every unit)", {"n": n, "search": name, "sampled": False}, count_whole)
    _spot_check(plan)
    label = f"{name} (forecast from some of its {plan.units:,} units)"
    keys = {"n": n, "search": name, "sampled": True}
    return Contestant(label, keys, lambda: Measurement(run().cpu_seconds().value))


def _spot_check(plan: Plan) -> None:
    own, twin = load_backend(plan, search_of(plan)), load_backend(plan, twin_of(plan))
    for unit in islice(draw_units(plan, SEED), SPOT_CHECKS):
        part = _small_part(plan.describe(unit))
        if own.count(part).counts != twin.count(part).counts:
            raise Failure(f"two searches disagree within unit {unit} of {plan.split}")


def _small_part(described: Any) -> object:
    """A part of a unit that a twin counts in moments."""
    if isinstance(described, Prefix):
        return random_part(described, random.Random(SEED))[0]
    if isinstance(described, Block):
        return described.cut_down(3)
    return [described[-1].cut_down(2, 3)]  # of its last slab
