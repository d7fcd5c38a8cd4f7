"""Options that several commands share, and the checks on them."""

import logging
import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jobs.arguments import DEFAULT_OUT
from jobs.commands.streams import print_json
from jobs.report import Report
from jobs.workers.pools import MOST_WORKERS
from nqueens_core.counting.job import AUTO, METHOD_CHOICES
from nqueens_core.counting.registry import METHODS
from nqueens_core.limits import PIECES


def whole_number(least: int, most: float = math.inf) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            value = int(text)
        except ValueError:
            raise ArgumentTypeError(f"{text!r} is not a whole number") from None
        if not least <= value <= most:
            raise ArgumentTypeError(
                f"must be {least} or more, not {value}" if value < least else f"the limit is {most}"
            )
        return value

    return parse


def seconds(text: str) -> float:
    try:
        if 0 < (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a positive number of seconds")


def add_piece(parser: ArgumentParser) -> None:
    parser.add_argument("--piece", type=str.lower, choices=PIECES, default="queen")


def add_method(parser: ArgumentParser) -> None:
    fastest = ", ".join(f"{name} from n={method.fastest_from}" for name, method in METHODS.items())
    parser.add_argument("--method", type=str.lower, choices=METHOD_CHOICES, default=AUTO, help=f"auto takes {fastest}")
    parser.add_argument("--by-first-row", action="store_true", help="also count by the first-row queen's column")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def add_out(parser: ArgumentParser, required: bool = False) -> None:
    meaning = "the folder of the tables and the ledger" + ("" if required else " (default: %(default)s)")
    parser.add_argument("--out", type=Path, default=Path(DEFAULT_OUT), required=required, metavar="DIR", help=meaning)


def add_pool(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--workers", type=whole_number(1, MOST_WORKERS), help="processes (default: the CPUs that this one may use)"
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="use the workers of this Dask scheduler")
    talk = parser.add_mutually_exclusive_group()
    for flag, level, meaning in (
        ("--quiet", logging.WARNING, "show no progress"),
        ("--verbose", logging.DEBUG, "log each unit"),
    ):
        talk.add_argument(flag, dest="log_level", action="store_const", const=level, default=logging.INFO, help=meaning)


def pool_arguments(options: Namespace) -> dict[str, Any]:
    """The options of `add_pool`, as the batch functions take them."""
    return {"workers": options.workers, "scheduler": options.scheduler, "progress": options.log_level <= logging.INFO}


def print_report(report: Report, options: Namespace) -> None:
    """As the option of `add_json` asks."""
    if options.json:
        print_json(report.as_dict())
    else:
        print(report)
