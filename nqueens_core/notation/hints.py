"""What the caller says about a text, and what all the stages pass on: lines, readings and errors."""

from dataclasses import dataclass
from typing import NamedTuple

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD, checked_size
from nqueens_core.position import Position

# The notations that can be mistaken for each other, so that the caller may have to choose.
CHOICES = ("columns", "pairs", "grid")
SKIP_ADVICE = "leave only the board, or put // before the line to skip it"


@dataclass(frozen=True)
class Hints:
    """The arguments of `Board.parse`. With `as_flags`, messages name them as a command does."""

    n: int | None = None
    base: int | None = None
    notation: str | None = None
    piece_mark: str = ""
    empty_mark: str = ""
    blocked_mark: str = ""
    partial: bool = False
    as_flags: bool = False

    def __post_init__(self) -> None:
        if self.n is not None:
            object.__setattr__(self, "n", checked_size(self.n, LARGEST_BOARD, "a board"))
        if self.base not in (None, 0, 1):
            raise InputError(f"base must be 0 or 1, not {self.base!r}")
        if self.notation not in (None, *CHOICES):
            raise InputError(f"notation must be one of {', '.join(CHOICES)}, not {self.notation!r}")
        names = "piece_mark", "empty_mark", "blocked_mark"
        for name in names:
            if not isinstance(symbol := getattr(self, name), str) or len(symbol) > 1:
                raise InputError(f"{self.option(name)} must be one character, not {symbol!r}")
        symbols = (self.piece_mark + self.empty_mark + self.blocked_mark).lower()
        if len(set(symbols)) < len(symbols):
            raise InputError(f"{', '.join(map(self.option, names))} must differ")

    def option(self, name: str, value: object = None) -> str:
        """`--base 1` for a command, and `base=1` for Python."""
        if self.as_flags:
            return f"--{name.replace('_', '-')}" + ("" if value is None else f" {value}")
        return f"{name}=" + ("..." if value is None else repr(value))


class Line(NamedTuple):
    number: int
    text: str
    is_title: bool = False  # as is any text above, below or before a board that is no part of it


class Reading(NamedTuple):
    """One board, the notation that it was read in, and the line on which it starts."""

    position: Position
    notation: str
    line: int
    piece: str = "queen"  # as it is drawn


def error(line: int, cause: str) -> InputError:
    return InputError(f"line {line}: {cause}")


def quoted(text: str) -> str:
    return repr(text if len(text) <= 30 else f"{text[:30]}...")


def check_limit(line: int, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise error(line, f"more than {limit:,} {things} is past the limit")
