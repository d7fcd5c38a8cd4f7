"""Time the kernels, whole runs and other programs, in turn, and check every count."""

import platform
import shlex
import shutil
import sys
from argparse import ArgumentParser, Namespace
from statistics import median

from jobs.commands import options as shared
from jobs.errors import DONE
from jobs.reports import benchmarks
from jobs.reports.benchmarks import Contestant, Measurement
from jobs.reports.searches import SEARCH_OF_METHOD, SEARCHES, timed_search
from jobs.workers.local_pool import usable_cpus
from jobs.workers.pools import MOST_WORKERS
from nqueens_core.counting.job import AUTO, METHOD_CHOICES, Job
from nqueens_core.counting.loading import load_backend
from nqueens_core.counting.registry import search_of
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_COUNTED


def add_arguments(parser: ArgumentParser) -> None:
    sizes = shared.whole_number(1, MOST_COUNTED["queen"])
    parser.add_argument("--n", type=sizes, nargs="+", default=[18, 19], help="board sizes (default: 18 19)")
    parser.add_argument("--repeats", type=shared.whole_number(1), default=3, help="rounds (default: 3)")
    parser.add_argument("--method", type=str.lower, choices=METHOD_CHOICES, default=AUTO, help="of the whole runs")
    parser.add_argument("--searches", nargs="*", choices=SEARCHES, help="(default: all, or the one of --method)")
    parser.add_argument(
        "--seconds", type=shared.seconds, default=20, help="sample a search that would take longer (default: 20)"
    )
    parser.add_argument(
        "--workers",
        type=shared.whole_number(1, MOST_WORKERS),
        nargs="*",
        help="time whole runs with these worker counts (default: 1, 2, 4... up to the CPUs, unless n is sampled)",
    )
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="'COMMAND {n}'",
        help="a program that prints the count; repeatable",
    )


def _peer_command(text: str) -> list[str]:
    with_backslashes_kept = text.replace("\\", "\\\\") if sys.platform == "win32" else text
    try:
        command = shlex.split(with_backslashes_kept)
    except ValueError as error:
        raise InputError(f"--peer {text!r}: {error}") from None
    if "{n}" not in text:
        raise InputError(f"--peer {text!r} has no {{n}} for the board size")
    if "{n}" not in command[0] and not shutil.which(command[0]):
        raise InputError(f"--peer: there is no program {command[0]!r}")
    return command


def _machine(method: str) -> str:
    from nqueens_core.compiled.compiler import CPU_NAME
    from nqueens_core.compiled.widths import instruction_set
    from nqueens_core.counting.color_split.join import backend as join
    from nqueens_core.counting.color_split.shared_lists import backend as shared_lists

    bits = (shared_lists if method == "shared-lists" else join).register_bits()
    return (
        f"CPU: {platform.machine()} {CPU_NAME}, {usable_cpus()} usable; vectors: {instruction_set(bits)}, {bits} bits"
    )


def _contestants(n: int, peers: list[list[str]], options: Namespace) -> list[Contestant]:
    plans, workers, cpus = Job.choose("queen", n, options.method).plans, options.workers, usable_cpus()
    if workers is None:
        quick = plans["solutions"].total_work <= options.seconds
        workers = sorted({min(1 << i, cpus) for i in range(cpus.bit_length() + 1)}) if quick else [1] * bool(peers)
    if (workers or peers) and n not in benchmarks.KNOWN:
        raise InputError(f"no count is published for n={n}, so only the searches can be timed")
    if workers:  # compile outside the timings
        for plan in plans.values():
            load_backend(plan, search_of(plan))
    searches = options.searches
    if searches is None:
        searches = SEARCHES if options.method == AUTO else [SEARCH_OF_METHOD[options.method]]
    return [
        *(timed_search(name, n, options.seconds) for name in searches),
        *(benchmarks.whole_run(n, count, options.method) for count in workers),
        *(benchmarks.peer(n, command) for command in peers),
    ]


def _report(rounds: dict[Contestant, list[Measurement]]) -> None:
    """A search is set against the first search, and a process against the first process."""
    print(f"{'CPU s':>10} {'spread':>7} {'ratio':>8} {'wall s':>8} {'speed-up':>8} {'peak MB':>8}")
    first_cpu: dict[bool, float] = {}
    first_wall = 0.0
    for contestant, measurements in rounds.items():
        times = [measurement.cpu_seconds for measurement in measurements]
        cpu, wall = median(times), median(measurement.wall_seconds or 0 for measurement in measurements)
        line = f"{cpu:10.4g} {(max(times) - min(times)) / cpu:7.0%} {cpu / first_cpu.setdefault(wall > 0, cpu):8.2f}"
        if wall:
            first_wall = first_wall or wall
            peak = max(measurement.peak_bytes or 0 for measurement in measurements)
            line += f" {wall:8.2f} {first_wall / wall:8.2f} {f'{peak / 1e6:.0f}' if peak else '-':>8}"
        print(f"{line:54}  {contestant.name} ({contestant.basis})", flush=True)


def execute(options: Namespace) -> int:
    peers = [_peer_command(text) for text in options.peer]
    entrants = {n: _contestants(n, peers, options) for n in options.n}
    print(_machine(options.method))
    for n, contestants in entrants.items():
        print(f"\nn={n}, medians of {options.repeats}", flush=True)
        rounds: dict[Contestant, list[Measurement]] = {contestant: [] for contestant in contestants}
        for _ in range(options.repeats):
            for contestant in contestants:
                rounds[contestant].append(contestant.measure())
        _report(rounds)
    return DONE
