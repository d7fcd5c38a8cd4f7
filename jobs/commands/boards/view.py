"""Write an interactive board as one offline HTML file."""

from argparse import ArgumentParser, Namespace

from jobs.arguments import path
from jobs.commands import DONE
from jobs.commands.boards import board_input
from jobs.viewer.page import page
from nqueens_core.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("size", type=int, nargs="?", metavar="N", help="the size of an empty board")
    parser.add_argument(
        "--board", type=path, metavar="FILE", help="a board to start from, in any notation, or - for stdin"
    )
    parser.add_argument("--to", type=path, required=True, metavar="FILE.html", help="the page to write")
    board_input.add_arguments(parser)


def execute(options: Namespace) -> int:
    if options.to.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--to must name an .html file, not {options.to}")
    start = board_input.starting_board(options)
    html = page(start.board, start.piece)
    try:
        options.to.write_text(html, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {options.to}: {error.strerror}") from None
    print(options.to)
    return DONE
