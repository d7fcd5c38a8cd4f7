"""Write an interactive board as one offline HTML file."""

import json
from argparse import ArgumentParser, Namespace
from importlib.resources import files
from pathlib import Path

from jobs.commands import options as shared
from jobs.errors import DONE
from nqueens_core.breadth_first import boards_by_depth
from nqueens_core.drawing import OUTLINES
from nqueens_core.errors import InputError
from nqueens_core.limits import PIECES

LARGEST_VIEW = 32


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("n", type=shared.whole_number(1, LARGEST_VIEW), metavar="N")
    parser.add_argument("--to", type=Path, required=True, metavar="FILE.html")
    shared.add_piece(parser)


def page(n: int, piece: str) -> str:
    # The counts are text, since JavaScript's numbers are not exact past 2^53.
    queues = {kind: [f"{size:,}" for size in boards_by_depth(n, kind)] for kind in PIECES}
    setup = json.dumps({"n": n, "piece": piece, "queues": queues, "outlines": OUTLINES})
    html, style, script = (
        files("jobs.reports").joinpath("viewer", f"page.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    return html.replace("/* style */", style).replace("/* script */", f"const SETUP = {setup};\n{script}")


def execute(options: Namespace) -> int:
    if options.to.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--to must name an .html file, not {options.to}")
    try:
        options.to.write_text(page(options.n, options.piece), encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {options.to}: {error.strerror}") from None
    print(options.to)
    return DONE
