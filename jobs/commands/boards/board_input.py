"""Reads boards from a file or from stdin."""

import logging
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from jobs.commands import options as shared
from jobs.phrases import name_numbers, plural
from nqueens_core import Board, notation
from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_FILE, Piece
from nqueens_core.notation import reader

log = logging.getLogger(__name__)

STDIN = "-"
MOST_LINES_NAMED = 10  # of those that were skipped; `check --json` has them all


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_piece(parser, from_text=True)
    group = parser.add_argument_group("where the board's text leaves it open")
    group.add_argument("--n", type=int, help="the board's size")
    group.add_argument("--base", type=int, choices=(0, 1), help="where rows and columns are counted from")
    group.add_argument("--notation", type=str.lower, choices=notation.CHOICES, help="how to read its numbers")
    for name, meaning in (("piece", "a piece"), ("empty", "an empty square"), ("blocked", "a blocked square")):
        group.add_argument(f"--{name}-mark", default="", metavar="C", help=f"the character for {meaning} in a grid")


def hints_of(options: Namespace, n: int | None, partial: bool) -> notation.Hints:
    marks = options.piece_mark, options.empty_mark, options.blocked_mark
    return notation.Hints(n, options.base, options.notation, *marks, partial=partial, as_flags=True)


@contextmanager
def text_of(source: Path | str) -> Iterator[str]:
    """The file's text. An `InputError` that is raised while it is in use is given the file's name."""
    is_stdin = str(source) == STDIN
    name = "stdin" if is_stdin else source
    if is_stdin and sys.stdin is None:
        raise InputError("stdin is closed")
    try:
        with open(sys.stdin.fileno() if is_stdin else source, "rb", closefd=not is_stdin) as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise InputError(f"{name} is past the limit of {LARGEST_FILE >> 20} MiB for a board")
    try:
        yield data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}: line {line}: not UTF-8 text; save it as UTF-8") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def name_skipped(lines: list[int]) -> None:
    named = name_numbers(lines[:MOST_LINES_NAMED], between=", ")
    more = f" and {len(lines) - MOST_LINES_NAMED:,} more" if len(lines) > MOST_LINES_NAMED else ""
    log.warning("Skipped %s with a digit: %s%s.", plural(len(lines), "line"), named, more)


class Start(NamedTuple):
    board: Board
    piece: Piece
    notation: str  # in which it was read, if it was
    skipped_lines: list[int]


def starting_board(options: Namespace) -> Start:
    """For a command that takes a size N or `--board FILE`: the board to complete, and its piece."""
    n = options.n if options.size is None else options.size
    if options.n not in (None, n):
        raise InputError(f"the size is given as both {options.size} and {options.n}")
    if options.board is None:
        if n is None:
            raise InputError("give a size N, or --board FILE")
        return Start(Board(n), options.piece or "queen", "", [])
    hints, survey = hints_of(options, n, partial=True), notation.Survey()
    with text_of(options.board) as text:
        reading = reader.read_one(text, hints, survey)
        board = Board.from_position(reading.position)
    return Start(board, options.piece or survey.piece, reading.notation, sorted(survey.skipped_lines))
