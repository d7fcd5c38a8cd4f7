"""Say how far each job is, live or stopped, in one folder or across shards."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from jobs.arguments import DEFAULT_OUT
from jobs.commands import options as shared
from jobs.commands.streams import print_json, say
from jobs.errors import DONE, FAILED
from jobs.folders.status import status_rows
from jobs.reports.status_text import status_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="*", metavar="DIR", help=f"(default: {DEFAULT_OUT})")
    parser.add_argument("--out", type=Path, action="append", default=[], metavar="DIR", help="the same as DIR")
    shared.add_json(parser)


def execute(options: Namespace) -> int:
    # This is `jobs.status` without its DataFrame, which would take most of the time.
    rows, problems = status_rows(options.folders + options.out or [Path(DEFAULT_OUT)])
    if options.json:
        print_json(rows)
    else:
        print(status_text(rows))
    for problem in problems:
        say(f"PROBLEM: {problem}")
    return FAILED if problems else DONE
