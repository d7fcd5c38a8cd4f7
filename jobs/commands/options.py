"""Options that several commands share, and the checks on them."""

import logging
import math
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from jobs.workers.dispatch import Pool
from jobs.workers.local_pool import LocalPool, usable_cpus
from nqueens_core.errors import InputError
from nqueens_core.limits import PIECES

MOST_WORKERS = 4096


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


def add_out(parser: ArgumentParser, required: bool = False) -> None:
    meaning = "the folder of the tables and the ledger" + ("" if required else " (default: results)")
    parser.add_argument("--out", type=Path, default=Path("results"), required=required, metavar="DIR", help=meaning)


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


def require_extra(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise InputError(f"{purpose} needs the {extra} extra: in the project's folder, pip install '.[{extra}]'")


def open_pool(options: Namespace) -> closing[Pool]:
    if options.scheduler is None:
        return closing(LocalPool(options.workers or usable_cpus()))
    require_extra("distributed", "cluster", "--scheduler")
    from jobs.workers.dask_pool import DaskPool

    return closing(DaskPool(options.scheduler))


def make_writable_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except FileExistsError:
        raise InputError(f"{folder} is a file, not a folder") from None
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
