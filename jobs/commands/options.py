"""Options that several commands share. The functions that the commands call check their values."""

import logging
from argparse import ArgumentParser, Namespace
from typing import Any

from jobs.arguments import DEFAULT_OUT, path
from jobs.commands.streams import print_json
from jobs.report import Report
from nqueens_core.counting.job import AUTO, METHOD_CHOICES
from nqueens_core.counting.registry import METHODS
from nqueens_core.limits import PIECES


def add_piece(parser: ArgumentParser, from_text: bool = False) -> None:
    """With `from_text` it is `None` unless given, so that a board's text can decide."""
    meaning = "default: the piece that the board draws, or else queen" if from_text else None
    parser.add_argument("--piece", type=str.lower, choices=PIECES, default=None if from_text else "queen", help=meaning)


def add_method(parser: ArgumentParser) -> None:
    choices = ", ".join(f"{name} from n={method.auto_from}" for name, method in METHODS.items())
    parser.add_argument("--method", type=str.lower, choices=METHOD_CHOICES, default=AUTO, help=f"auto takes {choices}")
    parser.add_argument("--by-first-row", action="store_true", help="also count by the first-row queen's column")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def add_out(parser: ArgumentParser, required: bool = False) -> None:
    meaning = "the folder of the tables and the ledger" + ("" if required else " (default: %(default)s)")
    parser.add_argument("--out", type=path, default=DEFAULT_OUT, required=required, metavar="DIR", help=meaning)


def add_pool(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, help="processes (default: the CPUs that this one may use)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="use the workers of this Dask scheduler")
    talk = parser.add_mutually_exclusive_group()
    for flag, level, meaning in (
        ("--quiet", logging.WARNING, "say only what goes wrong"),
        ("--verbose", logging.DEBUG, "log each partial count"),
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
