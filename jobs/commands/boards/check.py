"""Say whether each board in a file is a solution, and name the pairs that attack each other."""

import hashlib
import json
import marshal
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from itertools import islice
from string import ascii_lowercase
from typing import NamedTuple

from jobs.commands.boards import board_input
from jobs.errors import DONE, FAILED
from nqueens_core import Board
from nqueens_core.notation import Reading
from nqueens_core.notation.chess import square_name
from nqueens_core.position import Conflict, Square

MOST_PAIRS_NAMED = 100  # for one board
MOST_PAIRS_IN_ALL = 10_000


class BoardVerdict(NamedTuple):
    """The fields are the keys of `--json`."""

    line: int
    notation: str
    n: int
    pieces: int
    blocked: int
    solution: bool
    attacking_pairs: int
    attacks: list[Conflict]
    duplicate_of: int | None  # the number of the first board that is the same, from 1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="one board or several, in any notation, or - for stdin")
    board_input.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the verdicts as one JSON document")


def _digest(board: Board) -> bytes:
    """Stands for the board, since all the boards of a file may not fit in memory."""
    # Version 2 writes equal values as equal bytes; later ones also record which objects are shared.
    return hashlib.sha256(marshal.dumps((board.n, board.squares, board.blocked), 2)).digest()


def _judge(boards: Iterable[tuple[Board, Reading]], piece: str) -> Iterator[BoardVerdict]:
    first_seen: dict[bytes, int] = {}
    pairs_left = MOST_PAIRS_IN_ALL
    for number, (board, reading) in enumerate(boards, 1):
        conflicts = board.count_conflicts(piece)
        attacks = sorted(islice(board.iter_conflicts(piece), min(MOST_PAIRS_NAMED, pairs_left))) if conflicts else []
        pairs_left -= len(attacks)
        first = first_seen.setdefault(_digest(board), number)
        yield BoardVerdict(
            line=reading.line,
            notation=reading.notation,
            n=board.n,
            pieces=len(board.squares),
            blocked=len(board.blocked),
            solution=board.is_solution(piece),
            attacking_pairs=conflicts,
            attacks=attacks,
            duplicate_of=first if first < number else None,
        )


def _several(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _describe(verdict: BoardVerdict, piece: str) -> Iterator[str]:
    """The verdict, and then a line for each attack."""
    n, conflicts, missing = verdict.n, verdict.attacking_pairs, verdict.n - verdict.pieces

    def name(square: Square) -> str:
        return f"{square_name(n, square)} {square}" if n <= len(ascii_lowercase) else str(square)

    facts = [f"{_several(verdict.pieces, piece)} on {n}x{n}"]
    if verdict.blocked:
        facts.append(_several(verdict.blocked, "blocked square"))
    facts.append(_several(conflicts, "attacking pair") if conflicts else "no conflict")
    if missing:
        facts.append(f"{_several(abs(missing), piece)} {'missing' if missing > 0 else 'too many'}")
    duplicate = f" The same as board {verdict.duplicate_of}." if verdict.duplicate_of else ""
    yield f"{'A' if verdict.solution else 'Not a'} solution: {', '.join(facts)}. Read as {verdict.notation}.{duplicate}"
    for first, second in verdict.attacks:
        yield f"{name(first)} attacks {name(second)}"
    if 0 < len(verdict.attacks) < conflicts:
        yield f"and {conflicts - len(verdict.attacks):,} more"


def execute(options: Namespace) -> int:
    # All are judged before any is printed, so that a file with a fault gets no verdict at all.
    verdicts = list(_judge(board_input.read_boards(options.file, options), options.piece))
    solutions = sum(verdict.solution for verdict in verdicts)
    duplicates = sum(verdict.duplicate_of is not None for verdict in verdicts)
    if options.json:
        boards = [verdict._asdict() | {"attacking_pairs": str(verdict.attacking_pairs)} for verdict in verdicts]
        totals = {"solutions": str(solutions), "duplicates": str(duplicates)}
        print(json.dumps({"piece": options.piece, **totals, "boards": boards}))
    elif len(verdicts) == 1:
        print("\n".join(_describe(verdicts[0], options.piece)))
    else:
        for number, verdict in enumerate(verdicts, 1):
            print(f"Board {number}, line {verdict.line}: " + "\n  ".join(_describe(verdict, options.piece)))
        print(f"{len(verdicts):,} boards: {_several(solutions, 'solution')}, {_several(duplicates, 'duplicate')}.")
    return DONE if solutions == len(verdicts) and not duplicates else FAILED
