"""Say how far each job is, live or stopped, in one folder or across shards."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator

from jobs.arguments import DEFAULT_OUT, path
from jobs.commands import DONE, FAILED
from jobs.commands import options as shared
from jobs.commands.streams import print_json, say
from jobs.folders.status import status_rows
from jobs.phrases import duration, name_sizes
from jobs.tables.schema import Row

SHARD_STATES = {"missing": "have stored nothing yet", "stopped": "have no live run", "slow": "are slow"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", type=path, nargs="*", metavar="DIR", help=f"(default: {DEFAULT_OUT})")
    parser.add_argument("--out", type=path, action="append", default=[], metavar="DIR", help="the same as DIR")
    shared.add_json(parser)


def _name(row: Row, sizes: list[int]) -> str:
    name = f"{row['piece']}s {name_sizes(sizes)} by {row['method']}"
    if row["by_first_row"] and row["method"] != "first-row":
        name += ", by first row"
    return f"{name}, afresh" if row["fresh"] else name


def _lines(rows: list[Row]) -> Iterator[str]:
    """The finished sizes share a line for each method. Those that need attention come last."""
    finished: dict[str, list[Row]] = defaultdict(list)
    others = []
    for row in rows:
        if row["units_done"] == row["units"] and not row["in_doubt"]:
            finished[_name(row, [])].append(row)
        else:
            others.append(row)
    for alike in finished.values():
        yield f"{_name(alike[0], list({row['n'] for row in alike}))}: finished"
    for row in others:
        yield from _describe(row)


def _describe(row: Row) -> Iterator[str]:
    name, doubt = _name(row, [row["n"]]), ", IN DOUBT" if row["in_doubt"] else ""
    if row["units_done"] == row["units"]:
        yield f"{name}: finished{doubt}"
        return
    yield f"{name}: {'running' if row['running'] else 'stopped'}{doubt}"
    yield f"  {min(row['share_done'], 0.999):.1%} done, {row['units_done']:,} of {row['units']:,} units"
    if row["seconds_left"] is not None:
        whose = " for the shards that are running" if row["shards"] > 1 else ""
        yield f"  {row['units_per_hour']:,.0f} units an hour, about {duration(row['seconds_left'])} left{whose}"
    if row["solutions"] is not None:
        yield f"  solutions: about {row['solutions']:.4g} +/- {row['solutions_error']:.2g}"
    for state, meaning in SHARD_STATES.items():
        if shards := row[f"{state}_shards"]:
            yield f"  shards of {row['shards']} that {meaning}: {shards}"


def execute(options: Namespace) -> int:
    # This is `jobs.status` without its DataFrame, which would take most of the time.
    rows, verdict = status_rows(options.folders + options.out or [path(DEFAULT_OUT)])
    if options.json:
        print_json(rows)
    else:
        print("\n".join(_lines(rows)) or "No job here has units to count.")
    for line in verdict.warnings + [f"PROBLEM: {problem}" for problem in verdict.problems]:
        say(line)
    return FAILED if verdict.problems else DONE
