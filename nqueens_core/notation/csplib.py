"""Parameter files of CSPLib's problems 079 and 080. They name what they hold, so they skip stages 2 to 4."""

import io
import re
from collections.abc import Iterator

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD, MOST_SQUARES
from nqueens_core.notation.hints import Hints, Line, Reading, check_limit, error, quoted
from nqueens_core.notation.lines import is_title, uncommented
from nqueens_core.notation.titles import Context
from nqueens_core.position import Position, Square

# A line by which such a file is known.
SIGN = re.compile(
    r"(?i)(?:\A\ufeff?|[\r\n])[ \t]*+"
    r"(?:letting\s++\w++\s*+(?:=|be\b)|(?:num)?diags\s*+=|(?:init|blocks)\s*+=\s*+\[\s*+[\[\]])"
)
_STATEMENT = re.compile(
    r"(?i)(?:letting\s++)?(?:(?P<number>n|numdiags)\s*+(?:=|be\b)\s*+(?P<value>[0-9]{1,12})\b"
    r"|(?P<list>init|blocks|diags)\s*+(?:=|be\b)\s*+"
    r"\[(?:[\s,]*+\[\s*+-?[0-9]{1,12}[\s,]++-?[0-9]{1,12}[\s,]*+\])*+[\s,]*+\])[\s;]*+"
)
_PAIR = re.compile(r"(-?[0-9]+)[\s,]+(-?[0-9]+)")


def _error(text: str, at: int, cause: str) -> InputError:
    return error(text.count("\n", 0, at) + 1, cause)


def _statements(text: str) -> dict[str, re.Match[str]]:
    """Each by the name that it sets."""
    statements: dict[str, re.Match[str]] = {}
    at = len(text) - len(text.lstrip())
    while at < len(text):
        if not (statement := _STATEMENT.match(text, at)):
            expected = "n or numdiags set to a number, or init, blocks or diags set to a list of pairs"
            raise _error(text, at, f"{quoted(text[at : at + 99].strip())} is not {expected}; is the file cut short?")
        if (name := (statement["number"] or statement["list"]).lower()) in statements:
            raise _error(text, at, f"{name} is set twice")
        statements[name], at = statement, statement.end()
    return statements


def _pairs(statement: re.Match[str] | None, firsts: range, seconds: range, fault: str) -> Iterator[tuple[int, int]]:
    """The pairs of a list, whose numbers must lie in the two ranges."""
    for pair in _PAIR.finditer(statement.string, *statement.span()) if statement else ():
        first, second = int(pair[1]), int(pair[2])
        if first not in firsts or second not in seconds:
            raise _error(pair.string, pair.start(), f"[{first}, {second}] is {fault}")
        yield first, second


def _squares(statements: dict[str, re.Match[str]], name: str, base: int, n: int) -> list[Square]:
    side, fault = range(base, n + base), f"off the {n}x{n} board; {name} counts from {base}"
    return [(row - base, column - base) for row, column in _pairs(statements.get(name), side, side, fault)]


def _excluded(statements: dict[str, re.Match[str]], n: int, other_squares: int) -> list[Square]:
    """[d, 1] blocks row + column = d, and [d, 0] blocks row - column = d - (n - 1). The first `numdiags` apply."""
    listed = list(_pairs(statements.get("diags"), range(2 * n - 1), range(2), f"no diagonal of the {n}x{n} board"))
    wanted = int(statements["numdiags"]["value"]) if "numdiags" in statements else len(listed)
    if len(listed) < wanted:
        raise InputError(f"numdiags is {wanted}, but diags lists only {len(listed)}")
    diagonals = set(listed[:wanted])
    check_limit(1, other_squares + sum(n - abs(d - (n - 1)) for d, _ in diagonals), MOST_SQUARES, "squares")
    return [
        (row, d - row if kind else row - d + n - 1)
        for d, kind in diagonals
        for row in range(max(0, d - (n - 1)), min(n, d + 1))
    ]


def read(text: str, hints: Hints) -> Reading:
    check_limit(1, text.count("["), MOST_SQUARES, "brackets")
    kept, context, last, first = io.StringIO(), Context(hints), 1, 0
    for (number, content, _), plain in uncommented(text, hints):
        if not plain and not SIGN.match(content) and is_title(content):  # so is a bare `n = 8`
            context.add_titles([Line(number, content.strip(), is_title=True)])
        elif plain or re.match(r"[^#$%]*[\w\[\]]|\s*=\s*$", content):  # else it is a rule or a comment
            kept.write("\n" * (number - last) + content)
            last, first = number, first or number
    statements = _statements(kept.getvalue())
    if (n := int(statements["n"]["value"]) if "n" in statements else context.hints.n) is None:
        raise error(first, "the size must be given, as in 'letting n = 8'")
    check_limit(first, n, LARGEST_BOARD, "rows")
    blocked = _excluded(statements, n, text.count("[")) + _squares(statements, "blocks", 1, n)
    reading = Reading(Position(n, _squares(statements, "init", 0, n), blocked), "CSPLib", first)
    context.add_board(reading)
    return reading
