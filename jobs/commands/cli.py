"""The `nqueens` command. Importing it loads neither Numba nor pandas."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from jobs.commands import bench, estimate, merge, plot, run, signals, verify
from jobs.commands.boards import check, solve, view
from jobs.errors import BAD_INPUT, DONE, FAILED, Failure
from nqueens_core.errors import InputError

COMMANDS = (run, estimate, verify, merge, solve, check, plot, view, bench)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="nqueens", description="Count, solve, check and draw N-Queens and N-Rooks boards.")
    parser.set_defaults(log_level=logging.INFO)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in COMMANDS:
        command = commands.add_parser(
            module.__name__.rpartition(".")[2], help=module.__doc__, description=module.__doc__
        )
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser


def _complain(message: object, exit_code: int) -> int:
    print(f"nqueens: {' '.join(str(message).splitlines())}", file=sys.stderr)
    return exit_code


def main(arguments: Sequence[str] | None = None) -> int:
    signals.stop_on_signals()
    # Nothing here multiplies matrices, and NumPy would start a spinning thread for each CPU in every worker.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        options = _parser().parse_args(arguments)
        logging.basicConfig(format="%(message)s")
        for package in ("jobs", "nqueens_core"):
            logging.getLogger(package).setLevel(options.log_level)
        exit_code: int = options.execute(options)
        sys.stdout.flush()
        return exit_code
    except InputError as error:
        return _complain(f"error: {error}", BAD_INPUT)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except (Failure, OSError) as error:
        return _complain(f"FAILED: {error}", FAILED)
    except signals.Stopped as stop:
        return _complain(" ".join(["stopped.", *getattr(stop, "__notes__", [])]), stop.exit_code)
