"""Reads a board from a file or from stdin."""

import sys
from argparse import ArgumentParser

from jobs.commands import options as shared
from nqueens_core import Board
from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_FILE


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_piece(parser)
    parser.add_argument("--n", type=shared.whole_number(0), help="the board's size, where the file does not say")
    parser.add_argument("--base", type=int, choices=(0, 1), help="where a list of columns starts, if it does not say")


def read_board(source: str, n: int | None, base: int | None) -> Board:
    name = "stdin" if source == "-" else source
    try:
        with open(sys.stdin.fileno() if source == "-" else source, "rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise InputError(f"past the limit of {LARGEST_FILE >> 20} MiB for a board")
        return Board.parse(data.decode(), n=n, base=base)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}: line {line}: not UTF-8 text; save it as UTF-8") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
