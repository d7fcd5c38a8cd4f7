"""Parameter files of CSPLib's problems 079 and 080. They name what they hold, so they skip stages 2 to 4."""

import io
import re
from collections.abc import Iterator

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD, MOST_SQUARES
from nqueens_core.notation.hints import Hints, Reading, check_limit, error, quoted
from nqueens_core.notation.lines import is_title, uncommented
from nqueens_core.notation.titles import Context, Title
from nqueens_core.position import Position, Square

_SIGN = re.compile(
    r"(?:\A\ufeff?|[\r\n])[ \t]*+"
    r"(?:letting\s++\w++\s*+(?:=|be\b)|(?:num)?diags\s*+=|(?:init|blocks)\s*+=\s*+\[\s*+[\[\]])",
    re.IGNORECASE,
)
_NAME = re.compile(r"[\s;]*+(?:letting\s++(\w++)|(n|init|blocks|diags|numdiags))\s*+(?:=|be\b)\s*+", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]{1,12}(?!\w)")
_PAIR = re.compile(r"[\s,]*+\[\s*+(-?[0-9]{1,12})[\s,]++(-?[0-9]{1,12})[\s,]*+\]")
_END_OF_LIST = re.compile(r"[\s,]*+\]")
_END = re.compile(r"[\s;]*+\Z")


def is_csplib(text: str) -> bool:
    return bool(_SIGN.search(text))


class _File:
    """The statements of a file: each number by its name, and for each list the place in `text` where it starts."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.numbers: dict[str, int] = {}
        self.lists: dict[str, int] = {}
        at = 0
        while not _END.match(text, at):
            if not (statement := _NAME.match(text, at)):
                raise self.error(at, f"{quoted(text[at : at + 99].strip())} does not belong in a CSPLib parameter file")
            name, at = (statement[1] or statement[2]).lower(), statement.end()
            if name in self.numbers or name in self.lists:
                raise self.error(at, f"{name} is set twice")
            if name in ("n", "numdiags"):
                if not (number := _NUMBER.match(text, at)):
                    raise self.error(at, f"{name} must be a whole number")
                self.numbers[name], at = int(number[0]), number.end()
            elif name in ("init", "blocks", "diags"):
                self.lists[name], at = at + 1, self._end_of_list(name, at)
            else:
                raise self.error(at, f"{quoted(name)} is none of n, init, blocks, diags and numdiags")

    def _end_of_list(self, name: str, at: int) -> int:
        if opened := self.text.startswith("[", at):
            at += 1
            while pair := _PAIR.match(self.text, at):
                at = pair.end()
        if not (opened and (end := _END_OF_LIST.match(self.text, at))):
            raise self.error(at, f"{name} must list pairs in brackets; is the file cut short?")
        return end.end()

    def pairs(self, name: str) -> Iterator[tuple[int, int, int]]:
        """Each pair of a list, and its place in the text."""
        at = self.lists.get(name, len(self.text))
        while pair := _PAIR.match(self.text, at):
            at = pair.end()
            yield int(pair[1]), int(pair[2]), pair.start(1)

    def error(self, at: int, cause: str) -> InputError:
        return error(self.text.count("\n", 0, at) + 1, cause)


def _squares(file: _File, name: str, base: int, n: int) -> Iterator[Square]:
    for row, column, at in file.pairs(name):
        if not (base <= row < n + base and base <= column < n + base):
            raise file.error(at, f"[{row}, {column}] is off the {n}x{n} board; {name} counts from {base}")
        yield row - base, column - base


def _excluded(file: _File, n: int) -> list[Square]:
    """[d, 1] blocks row + column = d, and [d, 0] blocks row - column = d - (n - 1). The first `numdiags` apply."""
    diagonals, listed, wanted = set(), 0, file.numbers.get("numdiags")
    for listed, (d, kind, at) in enumerate(file.pairs("diags"), 1):
        if not (0 <= d <= 2 * n - 2 and kind in (0, 1)):
            raise file.error(at, f"[{d}, {kind}] is no diagonal of the {n}x{n} board")
        if wanted is None or listed <= wanted:
            diagonals.add((d, kind))
    if listed < (wanted or 0):
        raise InputError(f"numdiags is {wanted}, but diags lists only {listed}")
    listed_squares = file.text.count("[") + sum(n - abs(d - (n - 1)) for d, _ in diagonals)
    check_limit(1, listed_squares, MOST_SQUARES, "squares")
    return [
        (row, d - row if kind else row - d + n - 1)
        for d, kind in diagonals
        for row in range(max(0, d - (n - 1)), min(n, d + 1))
    ]


def read(text: str, hints: Hints) -> Reading:
    check_limit(1, text.count("["), MOST_SQUARES, "brackets")
    statements, context, last, first = io.StringIO(), Context(hints), 1, 0
    for (number, content), plain in uncommented(text):
        if not plain and not _SIGN.match(content) and is_title(content):  # so is a bare `n = 8`
            context.add_titles([Title(number, content.strip())])
        elif plain or re.search(r"[\w\[\]]|^\s*=\s*$", content):  # else it is a rule
            statements.write("\n" * (number - last) + content)
            last, first = number, first or number
    file = _File(statements.getvalue())
    statements.close()
    if (n := file.numbers.get("n", context.hints.n)) is None:
        raise error(first, "the size must be given, as in 'letting n = 8'")
    check_limit(first, n, LARGEST_BOARD, "rows")
    blocked = [*_squares(file, "blocks", 1, n), *_excluded(file, n)]
    reading = Reading(Position(n, list(_squares(file, "init", 0, n)), blocked), "CSPLib", first)
    context.add_board(reading)
    return reading
