"""Say whether each board in a file is a solution, and name the pairs that attack each other."""

import hashlib
import json
import logging
import marshal
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from string import ascii_lowercase
from typing import NamedTuple

from jobs import arguments
from jobs.commands import DONE, FAILED
from jobs.commands.boards import board_input
from jobs.phrases import plural
from nqueens_core import Board, notation
from nqueens_core.errors import InputError
from nqueens_core.limits import Piece
from nqueens_core.notation import reader
from nqueens_core.position import Conflict, Square

log = logging.getLogger(__name__)

# The verdicts are held until the end, so these bound the memory.
MOST_BOARDS = 400_000  # enough for all the solutions of n=14
MOST_PAIRS_NAMED = 100  # for one board
MOST_PAIRS_IN_ALL = 10_000
_PUNCTUATION = re.compile(r"""^[-*+•\s"']+|[:=.\s"']+$""")  # around a label


class BoardVerdict(NamedTuple):
    """The fields are the keys of `--json`. A board that cannot be read has only the first three."""

    line: int
    label: str | None
    error: str | None = None
    notation: str | None = None
    n: int | None = None
    pieces: int | None = None
    blocked: int | None = None
    solution: bool = False
    attacking_pairs: str | None = None  # a count, and so a decimal string
    attacks: Sequence[Conflict] = ()
    duplicate_of: int | None = None  # the number of the first board that is the same, from 1


def add_arguments(parser: ArgumentParser) -> None:
    meaning = "one board or several, in any notation, or - for stdin"
    parser.add_argument("file", type=arguments.path, metavar="FILE", help=meaning)
    board_input.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the verdicts as one JSON document")


def _digest(board: Board) -> bytes:
    """Stands for the board, since all the boards of a file may not fit in memory."""
    # Version 2 writes equal values as equal bytes; later ones also record which objects are shared.
    return hashlib.sha256(marshal.dumps((board.n, board.squares, board.blocked), 2)).digest()


def _judge(readings: Iterable[notation.Reading | notation.Refusal], piece: Piece) -> Iterator[BoardVerdict]:
    first_seen: dict[bytes, int] = {}
    pairs_left = MOST_PAIRS_IN_ALL
    for number, reading in enumerate(readings, 1):
        if number > MOST_BOARDS:
            raise InputError(f"line {reading.line}: more than {MOST_BOARDS:,} boards is past the limit")
        label = _PUNCTUATION.sub("", reading.label) or None
        if isinstance(reading, notation.Refusal):
            yield BoardVerdict(reading.line, label, error=reading.cause)
            continue
        board = Board.from_position(reading.position)
        conflicts = board.count_conflicts(piece)
        attacks = sorted(islice(board.iter_conflicts(piece), min(MOST_PAIRS_NAMED, pairs_left))) if conflicts else []
        pairs_left -= len(attacks)
        first = first_seen.setdefault(_digest(board), number)
        yield BoardVerdict(
            line=reading.line,
            label=label,
            notation=reading.notation,
            n=board.n,
            pieces=len(board.squares),
            blocked=len(board.blocked),
            solution=board.is_solution(piece),
            attacking_pairs=str(conflicts),
            attacks=attacks,
            duplicate_of=first if first < number else None,
        )


def _judge_text(text: str, options: Namespace) -> tuple[list[BoardVerdict], Piece, list[int]]:
    """The verdicts, the piece that they are for, and the lines that hold a digit and were skipped."""
    hints, survey = board_input.hints_of(options, options.n, partial=False), notation.Survey()
    verdicts = list(_judge(reader.read_all(text, hints, survey), options.piece or "queen"))
    if not options.piece and survey.piece == "rook":  # only the whole text shows that, and its boards are not kept
        verdicts = list(_judge(reader.read_all(text, hints, survey), "rook"))
    elif not options.piece and survey.draws_rooks:
        log.warning("Both queens and rooks are drawn, and all are taken for queens. Choose with --piece.")
    return verdicts, options.piece or survey.piece, sorted(survey.skipped_lines)


def _name(square: Square, n: int) -> str:
    """With its name in chess, where the board is narrow enough to have one letter a column."""
    return f"{ascii_lowercase[square[1]]}{n - square[0]} {square}" if n <= len(ascii_lowercase) else str(square)


def _describe(verdict: BoardVerdict, piece: Piece) -> Iterator[str]:
    """The verdict, and then a line for each attack."""
    if verdict.n is None or verdict.pieces is None or verdict.attacking_pairs is None:
        yield f"Cannot be read: {verdict.error}."
        return
    n, conflicts, missing = verdict.n, int(verdict.attacking_pairs), verdict.n - verdict.pieces
    facts = [f"{plural(verdict.pieces, piece)} on {n}x{n}"]
    if verdict.blocked:
        facts.append(plural(verdict.blocked, "blocked square"))
    facts.append(plural(conflicts, "attacking pair") if conflicts else "no conflict")
    if missing:
        facts.append(f"{plural(abs(missing), piece)} {'missing' if missing > 0 else 'too many'}")
    duplicate = f" The same as board {verdict.duplicate_of}." if verdict.duplicate_of else ""
    yield f"{'A' if verdict.solution else 'Not a'} solution: {', '.join(facts)}. Read as {verdict.notation}.{duplicate}"
    for first, second in verdict.attacks:
        yield f"{_name(first, n)} attacks {_name(second, n)}"
    if 0 < len(verdict.attacks) < conflicts:
        yield f"and {conflicts - len(verdict.attacks):,} more"


def execute(options: Namespace) -> int:
    with board_input.text_of(options.file) as text:
        verdicts, piece, skipped = _judge_text(text, options)
        solutions = sum(verdict.solution for verdict in verdicts)
        duplicates = sum(verdict.duplicate_of is not None for verdict in verdicts)
        unread = [verdict for verdict in verdicts if verdict.error]
        if options.json:
            totals = {"piece": piece, "solutions": str(solutions), "duplicates": str(duplicates)}
            print(json.dumps(totals | {"skipped_lines": skipped, "boards": [each._asdict() for each in verdicts]}))
        elif len(verdicts) > 1:
            for number, verdict in enumerate(verdicts, 1):
                label = f" {verdict.label!r}" if verdict.label else ""
                print(f"Board {number}{label}, line {verdict.line}: " + "\n  ".join(_describe(verdict, piece)))
            summary = f"{len(verdicts):,} boards: {plural(solutions, 'solution')}, {plural(duplicates, 'duplicate')}"
            print(f"{summary}, {len(unread):,} not read." if unread else f"{summary}.")
        elif not unread:
            print("\n".join(_describe(verdicts[0], piece)))
        if skipped and not options.json:
            board_input.name_skipped(skipped)
        if unread:
            raise InputError(f"line {unread[0].line}: {unread[0].error}")
    return DONE if solutions == len(verdicts) and not duplicates else FAILED
