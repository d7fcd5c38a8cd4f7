"""Time the searches, whole runs and other programs, in turn, and check every count."""

import platform
import shlex
import shutil
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from jobs import arguments, benchmarks
from jobs.benchmarks import DEFAULT_REPEATS, SEARCHES, Contestant
from jobs.commands import DONE
from jobs.commands import options as shared
from jobs.commands.streams import print_json, say
from jobs.workers.local_pool import usable_cpus
from nqueens_core.counting.job import AUTO, METHOD_CHOICES, Job
from nqueens_core.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--n", type=int, nargs="+", default=[18, 19], help="board sizes (default: 18 19)")
    parser.add_argument("--repeats", type=int, default=DEFAULT_REPEATS, help="rounds (default: %(default)s)")
    parser.add_argument("--method", type=str.lower, choices=METHOD_CHOICES, default=AUTO, help="of the whole runs")
    parser.add_argument("--searches", nargs="*", choices=SEARCHES, help="(default: all, or the one of --method)")
    parser.add_argument(
        "--seconds", type=float, default=20, help="sample a search that would take longer, for this long (default: 20)"
    )
    parser.add_argument(
        "--workers",
        type=int,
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
    shared.add_json(parser)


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
    job = Job.choose("queen", arguments.in_range(n, "n", 1), options.method)
    if options.workers is not None:
        workers = options.workers
    elif job.plans["solutions"].total_work <= options.seconds:
        workers = benchmarks.default_workers()
    else:
        workers = [1] if peers else []  # a peer needs a run to be compared with
    searches = options.searches
    if searches is None:
        searches = SEARCHES if options.method == AUTO else [options.method]
    processes = [*benchmarks.whole_runs(n, workers, options.method), *(benchmarks.peer(n, words) for words in peers)]
    return [*(benchmarks.timed_search(name, n, options.seconds) for name in searches), *processes]


def _print_table(contestants: list[Contestant], rows: list[dict[str, Any]]) -> None:
    """A search is set against the first search, and a process against the first process."""
    print(f"{'CPU s':>10} {'spread':>7} {'ratio':>8} {'wall s':>8} {'speed-up':>8} {'efficiency':>10} {'peak MB':>8}")
    for contestant, row in zip(contestants, rows, strict=True):
        first = next(other for other in rows if ("search" in other) == ("search" in row))
        cpu, times = row["cpu_seconds"], [taken.cpu_seconds for taken in contestant.rounds]
        line = f"{cpu:10.4g} {(max(times) - min(times)) / cpu:7.0%} {cpu / first['cpu_seconds']:8.2f}"
        if "search" not in row:
            speed_up = row.get("speed_up", first["wall_seconds"] / row["wall_seconds"])
            efficiency = f"{row['efficiency']:.2f}" if "efficiency" in row else "-"
            peak_mb = round(max(taken.peak_bytes for taken in contestant.rounds) / 1e6)
            line += f" {row['wall_seconds']:8.2f} {speed_up:8.2f} {efficiency:>10} {peak_mb or '-':>8}"
        print(f"{line:65}  {contestant.name}", flush=True)


def execute(options: Namespace) -> int:
    arguments.in_range(options.repeats, "repeats", 1)
    arguments.positive(options.seconds, "seconds")
    peers = [_peer_command(text) for text in options.peer]
    by_n = {n: _contestants(n, peers, options) for n in options.n}
    if options.json:
        say(_machine(options.method))
        print_json([row for entered in by_n.values() for row in benchmarks.time_in_turn(entered, options.repeats)])
        return DONE
    print(_machine(options.method))
    for n, contestants in by_n.items():
        print(f"\nn={n}, medians of {options.repeats}", flush=True)
        _print_table(contestants, benchmarks.time_in_turn(contestants, options.repeats))
    return DONE
