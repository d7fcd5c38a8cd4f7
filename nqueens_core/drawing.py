"""A position as text or SVG."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD, LARGEST_DRAWING, LARGEST_GRID, MOST_SQUARES
from nqueens_core.position import BLOCKED, EMPTY, LETTERS, Conflict, Position

Cell = TypeVar("Cell")

# Each form, and the largest board that it is made for.
FORMS = {
    "grid": LARGEST_GRID,
    "columns": LARGEST_BOARD,
    "matrix": LARGEST_GRID,
    "fen": LARGEST_BOARD,
    "csplib": LARGEST_BOARD,
    "svg": LARGEST_DRAWING,
}
MOST_ATTACKS_DRAWN = 2_000  # more would hide the board

# Outlines in a unit square, so that no font is needed.
_BASE = "M.22 .78H.78V.87H.22Z"
OUTLINES = {
    "queen": "M.24 .74L.13 .3L.33 .53L.35 .2L.45 .5L.5 .14L.55 .5L.65 .2L.67 .53L.87 .3L.76 .74Z" + _BASE,
    "rook": "M.25 .17H.36V.26H.45V.17H.55V.26H.64V.17H.75V.38L.66 .45L.69 .74H.31L.34 .45L.25 .38Z" + _BASE,
}


def check_form(form: str, n: int, instead: str = "--format columns") -> None:
    """`instead` is how the caller asks for the list of columns, which fits any board."""
    if form not in FORMS:
        raise InputError(f"form must be one of {', '.join(FORMS)}, not {form!r}")
    if n > FORMS[form]:
        raise InputError(f"n={n:,} is past the limit of {FORMS[form]:,} for {form}; use {instead}")


def cells(position: Position, piece: Cell, empty: Cell, blocked: Cell) -> list[list[Cell]]:
    check_form("matrix", position.n, instead="columns()")
    rows = [[empty] * position.n for _ in range(position.n)]
    for squares, cell in ((position.blocked, blocked), (position.squares, piece)):
        for row, column in squares:
            rows[row][column] = cell
    return rows


def grid(position: Position, piece: str) -> str:
    return "\n".join(map(" ".join, cells(position, LETTERS[piece], EMPTY, BLOCKED)))


def fen(position: Position, piece: str) -> str:
    ranks, filled = [""] * position.n, [0] * position.n
    for row, column in position.squares:
        ranks[row] += f"{column - filled[row] or ''}{LETTERS[piece]}"
        filled[row] = column + 1
    return "/".join(f"{rank}{position.n - width or ''}" for rank, width in zip(ranks, filled, strict=True))


def csplib(position: Position) -> str:
    """A parameter file of CSPLib, whose pieces count from 0 and whose blocked squares count from 1."""
    if len(position.squares) + len(position.blocked) > MOST_SQUARES:
        raise InputError(f"more than {MOST_SQUARES:,} pieces and blocked squares is past the limit for csplib")
    pieces = ",".join(f"[{row},{column}]" for row, column in position.squares)
    blocks = ",".join(f"[{row + 1},{column + 1}]" for row, column in position.blocked)
    return f"letting n = {position.n}\nletting init = [{pieces}]\nletting blocks = [{blocks}]"


def svg(position: Position, piece: str, conflicts: Iterable[Conflict]) -> str:
    n, pixels = position.n, min(44 * position.n, 720)  # 44 to a square, until it would overflow a notebook's cell
    pairs = list(islice(conflicts, MOST_ATTACKS_DRAWN))
    attacked = {square for pair in pairs for square in pair}
    dark = "".join(f"M{c} {r}h1v1h-1z" for r in range(n) for c in range(1 - r % 2, n, 2))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {n} {n}" width="{pixels}" height="{pixels}">',
            f"<title>{n} by {n} board with {len(position.squares)} {piece}s</title>",
            f'<rect width="{n}" height="{n}" fill="#f1e4cc"/><path d="{dark}" fill="#c2a078"/>',
            *(f'<rect class="blocked" x="{c}" y="{r}" width="1" height="1" fill="#666"/>' for r, c in position.blocked),
            *(
                f'<path class="attack" d="M{c}.5 {r}.5L{d}.5 {s}.5" stroke="#c62828" stroke-width=".07" opacity=".7"/>'
                for (r, c), (s, d) in pairs
            ),
            *(
                f'<path class="piece" transform="translate({c} {r})" d="{OUTLINES[piece]}" '
                f'fill="{"#c62828" if (r, c) in attacked else "#222"}"/>'
                for r, c in position.squares
            ),
            "</svg>",
        ]
    )
