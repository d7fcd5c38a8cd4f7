"""What `bench` times, and how it times a whole process. A wrong count raises `Failure` in place of a time."""

import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import NamedTuple

from jobs.errors import Failure
from nqueens_core import published

KNOWN = published.QUEENS.values | published.QUEENS_CLAIMED


class Measurement(NamedTuple):
    cpu_seconds: float
    wall_seconds: float | None = None
    peak_bytes: int | None = None


class Contestant(NamedTuple):
    name: str
    basis: str  # what was timed
    measure: Callable[[], Measurement]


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


def whole_run(n: int, workers: int, method: str) -> Contestant:
    def measure() -> Measurement:
        with tempfile.TemporaryDirectory() as out:
            options = ["--min-n", n, "--max-n", n, "--workers", workers, "--method", method, "--out", out, "--quiet"]
            return _run_process([sys.executable, "-m", "jobs.run", *map(str, options)], n)

    return Contestant(f"run --workers {workers}", _PROCESS_BASIS, measure)


def peer(n: int, command: list[str]) -> Contestant:
    filled = [word.replace("{n}", str(n)) for word in command]
    return Contestant(shlex.join(filled), _PROCESS_BASIS, lambda: _run_process(filled, n))
