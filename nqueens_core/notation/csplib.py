"""Parameter files of CSPLib's problems 079 and 080."""

import re

from nqueens_core.limits import LARGEST_BOARD
from nqueens_core.notation.lines import Line, quoted, whole_number
from nqueens_core.position import Position, Square

_BASES = {"init": 0, "blocks": 1}
_TOKEN = re.compile(r"letting\s+(?P<name>\w+)\s*(?:=|be\b)|(?P<number>-?[0-9]+)|(?P<bracket>[\[\]])|[^\s,]+")


def _statements(lines: list[Line]) -> dict[str, list[tuple[Line, str]]]:
    """The numbers and brackets after each `letting`, led by the name itself."""
    statements: dict[str, list[tuple[Line, str]]] = {}
    tokens: list[tuple[Line, str]] = []
    for line in lines:
        for token in _TOKEN.finditer(line.text.lower()):
            if name := token["name"]:
                if name in statements or name not in ("n", *_BASES):
                    raise line.error(f"{quoted(name)} is set twice, or is none of n, init and blocks")
                tokens = statements[name] = [(line, name)]
            elif token.lastgroup:
                tokens.append((line, token[0]))
            else:
                raise line.error(f"{quoted(token[0])} does not belong in a CSPLib parameter file")
    return statements


def _squares(tokens: list[tuple[Line, str]], n: int) -> list[Square]:
    (_, name), *value = tokens
    if len(value) < 2 or (value[0][1], value[-1][1]) != ("[", "]"):
        raise tokens[-1][0].error(f"{name} must be a list in brackets; is the file cut short?")
    squares, base = [], _BASES[name]
    for start in range(1, len(value) - 1, 4):
        line, pair = value[start][0], [token for _, token in value[start : min(start + 4, len(value) - 1)]]
        if not re.fullmatch(r"\[ -?\d+ -?\d+ \]", " ".join(pair)):
            raise line.error(f"{name} must list [row, column] pairs; is the file cut short?")
        row, column = (whole_number(line, number) - base for number in pair[1:3])
        if not (0 <= row < n and 0 <= column < n):
            raise line.error(f"[{pair[1]}, {pair[2]}] is off the {n}x{n} board; {name} counts from {base}")
        squares.append((row, column))
    return squares


def parse_csplib(lines: list[Line]) -> Position:
    statements = _statements(lines)
    size = statements.get("n", [(lines[0], "n")])
    if len(size) != 2 or not size[1][1].isdecimal():
        raise size[0][0].error("the size must be given as in 'letting n = 8'")
    if (n := whole_number(*size[1])) > LARGEST_BOARD:
        raise size[0][0].error(f"n={n:,} is past the limit of {LARGEST_BOARD:,} for a board")
    squares, blocked = (_squares(statements[name], n) if name in statements else [] for name in _BASES)
    return Position(n, squares, blocked)
