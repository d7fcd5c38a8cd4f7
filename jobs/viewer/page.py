"""Puts the viewer's markup, style and scripts into one file. The page does all its own counting."""

import json
from importlib.resources import files

from nqueens_core import Board
from nqueens_core.drawing import MOST_ATTACKS_DRAWN, OUTLINES
from nqueens_core.errors import InputError
from nqueens_core.limits import Piece, checked_size
from nqueens_core.position import BLOCKED, EMPTY, LETTERS

LARGEST_VIEW = 32  # the scripts keep a row in the bits of one 32-bit number

# They are joined in this order into one script, and each uses only those before it.
SCRIPTS = ("words", "board", "search", "notation", "address", "session", "board_view", "panels", "app")


def _source(name: str) -> str:
    return files("jobs.viewer").joinpath(name).read_text(encoding="utf-8")


def page(board: Board, piece: Piece) -> str:
    n = checked_size(board.n, LARGEST_VIEW, "the viewer")
    if n == 0:
        raise InputError("a board of size 0 has no squares to show")
    constants = {
        "START": {"n": n, "piece": piece, "pieces": board.squares, "blocked": board.blocked},
        "LARGEST_VIEW": LARGEST_VIEW,
        "MOST_ATTACKS_DRAWN": MOST_ATTACKS_DRAWN,
        "OUTLINES": OUTLINES,
        "SYMBOLS": {**LETTERS, "empty": EMPTY, "blocked": BLOCKED},
    }
    script = [f"const {name} = {json.dumps(value)};" for name, value in constants.items()]
    script += [_source(f"scripts/{name}.js") for name in SCRIPTS]
    return _source("page.html").replace("/* style */", _source("page.css")).replace("/* script */", "\n".join(script))
