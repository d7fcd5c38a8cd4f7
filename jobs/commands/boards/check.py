"""Say whether a board is a solution, and name the pairs that attack each other."""

from argparse import ArgumentParser, Namespace
from itertools import islice
from string import ascii_lowercase

from jobs.commands.boards import board_input
from jobs.errors import DONE, FAILED
from nqueens_core.notation.chess import square_name
from nqueens_core.position import Square

MOST_PAIRS_NAMED = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a board in any notation, or - for stdin")
    board_input.add_arguments(parser)


def _several(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def execute(options: Namespace) -> int:
    board, piece = board_input.read_board(options.file, options.n, options.base), options.piece
    pieces = f"{_several(len(board.squares), piece)} on {board.n}x{board.n}"
    if board.is_solution(piece):
        print(f"A solution: {pieces}, no conflict.")
        return DONE

    def name(square: Square) -> str:
        return f"{square_name(board.n, square)} {square}" if board.n <= len(ascii_lowercase) else str(square)

    conflicts, missing = board.count_conflicts(piece), board.n - len(board.squares)
    faults = [_several(conflicts, "attacking pair") if conflicts else "no conflict"]
    if missing:
        faults.append(f"{_several(abs(missing), piece)} {'missing' if missing > 0 else 'too many'}")
    print(f"Not a solution: {pieces}, {', '.join(faults)}.")
    for first, second in sorted(islice(board.iter_conflicts(piece), MOST_PAIRS_NAMED)):
        print(f"{name(first)} attacks {name(second)}")
    if conflicts > MOST_PAIRS_NAMED:
        print(f"and {conflicts - MOST_PAIRS_NAMED:,} more")
    return FAILED
