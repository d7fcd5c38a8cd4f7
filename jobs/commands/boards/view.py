"""Write an interactive board as one offline HTML file."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from jobs.commands import options as shared
from jobs.commands.boards import board_input
from jobs.errors import DONE
from jobs.reports.viewer.page import LARGEST_VIEW, page
from nqueens_core import Board, notation
from nqueens_core.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "size", type=shared.whole_number(1, LARGEST_VIEW), nargs="?", metavar="N", help="the size of an empty board"
    )
    parser.add_argument("--board", metavar="FILE", help="a board to start from, in any notation, or - for stdin")
    parser.add_argument("--to", type=Path, required=True, metavar="FILE.html")
    board_input.add_arguments(parser)
    parser.set_defaults(piece=None)  # the board's text decides


def _letters(text: str, letter: str, figures: str) -> int:
    """How often a piece's letter stands outside any word, or one of its chess figures stands."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    return sum(len(word) for word in words if set(word) == {letter}) + sum(map(text.count, figures))


def _piece_drawn(text: str, reading: notation.Reading) -> str:
    """Rooks, if the text draws one for each piece. Column labels may add a q and an r."""
    rooks, queens = _letters(text, "r", "♜♖"), _letters(text, "q", "♛♕")
    pieces = len(reading.position.squares)
    return "rook" if reading.notation in ("grid", "FEN") and 0 < pieces <= rooks and queens < rooks else "queen"


def _board_and_piece(options: Namespace) -> tuple[Board, str]:
    if options.board is None:
        return board_input.starting_board(options), "queen"
    if options.size is not None and options.n not in (None, options.size):
        raise InputError(f"the size is given as both {options.size} and {options.n}")
    hints = board_input._hints(options, options.size or options.n, partial=True)
    with board_input._naming(options.board):
        text = board_input._text(options.board)
        reading = notation.read_one(text, hints)
        return Board.from_position(reading.position), _piece_drawn(text, reading)


def execute(options: Namespace) -> int:
    if options.to.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--to must name an .html file, not {options.to}")
    board, piece = _board_and_piece(options)
    html = page(board, options.piece or piece)
    try:
        options.to.write_text(html, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {options.to}: {error.strerror}") from None
    print(options.to)
    return DONE
