"""Reads boards as people and programs write them. docs/notations.md lists the notations.

A text goes through six stages. Each refuses what it cannot account for, and a refusal costs only its own board.

1. `json_text` takes out any JSON or Python dicts. `json_boards` and `json_squares` find their boards, by the rule in
   `records`, and those go on from stage 4. So do the rows of a table of answers, once stage 3 has found its header.
2. `lines` tells data from titles and comments, and takes off labels.
3. `headers` obeys a table's header, `sections` cuts the text at titles and labels, and `two_lists` joins some parts.
4. `cells` cuts a section's data into tables of cells.
5. `choice` parts each table into boards, and has `grids` or `lists` read them.
6. `reader`, which is the way in, holds each board against the text around it.
"""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD, Piece, checked_size
from nqueens_core.position import Position, piece_drawn

CHOICES = ("columns", "pairs", "grid")  # the notations that can be mistaken for each other
MARKS = {"piece_mark": "piece", "empty_mark": "empty", "blocked_mark": "blocked"}
SKIP_ADVICE = "leave only the board, or put // before the line to skip it"


@dataclass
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
            self.n = checked_size(self.n, LARGEST_BOARD, "a board")
        if self.base not in (None, 0, 1):
            raise InputError(f"base must be 0 or 1, not {self.base!r}")
        if self.notation not in (None, *CHOICES):
            raise InputError(f"notation must be one of {', '.join(CHOICES)}, not {self.notation!r}")
        self.marks: dict[str, str] = {}  # the meaning of each symbol that the caller named
        for name, meaning in MARKS.items():
            symbol = getattr(self, name)
            if not isinstance(symbol, str) or len(symbol) > 1:
                raise InputError(f"{self.option(name)} must be one character, not {symbol!r}")
            if symbol and self.marks.setdefault(symbol.lower(), meaning) != meaning:
                raise InputError(f"{', '.join(map(self.option, MARKS))} must differ")

    def option(self, name: str, value: object = None) -> str:
        """`--base 1` for a command, and `base=1` for Python."""
        if self.as_flags:
            return f"--{name.replace('_', '-')}" + ("" if value is None else f" {value}")
        return f"{name}=" + ("..." if value is None else repr(value))


class Line(NamedTuple):
    number: int
    body: str
    role: Literal["data", "record", "title", "comment"] = "data"  # a record is data below a header that is understood
    label: str = ""  # what stands before the body, such as `Solution 1:`
    has_spare_digit: bool = False  # it is a title with a digit that is in no label, size or comment

    @property
    def text(self) -> str:
        return self.label + self.body

    @property
    def has_content(self) -> bool:
        """Unlike a rule or a bracket."""
        return any(map(str.isalnum, self.body))


class Section(NamedTuple):
    titles: list[Line]
    data: list[Line]


@dataclass
class Reading:
    position: Position
    notation: str
    line: int  # on which the board starts
    piece_symbols: str = ""  # those with which a grid or a FEN draws its pieces
    label: str = ""


@dataclass
class Survey:
    """What a text shows besides its boards. It is filled in as they are read."""

    skipped_lines: set[int] = field(default_factory=set)  # that hold a digit
    piece_symbols: set[str] = field(default_factory=set)

    @property
    def piece(self) -> Piece:
        return piece_drawn(self.piece_symbols)

    @property
    def draws_rooks(self) -> bool:
        """Whether or not it also draws queens."""
        return "rook" in map(piece_drawn, self.piece_symbols)


class Refusal(InputError):
    """Why a board cannot be read. It has a `number` if that is all that stands there, and so could be a caption."""

    def __init__(self, line: int, cause: str, number: int | None = None, label: str = "") -> None:
        super().__init__(f"line {line}: {cause}")
        self.line = line
        self.cause = cause
        self.number = number
        self.label = label

    def __reduce__(self) -> tuple[object, ...]:
        return Refusal, (self.line, self.cause)


class BracketRefusal(Refusal):
    """A bracket has no partner in its section. It may have one in a label, or in another section."""


def if_cut_short(text: str) -> str:
    """The end of a message, if the text opens more brackets than it closes."""
    lacks_a_bracket = any(text.count(opening) > text.count(closing) for opening, closing in ("[]", "()", "{}"))
    return "; the text may be cut short" if lacks_a_bracket else ""


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def quoted(text: str) -> str:
    return repr(text if len(text) <= 30 else f"{text[:30]}...")


def check_limit(line: int, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise Refusal(line, f"more than {limit:,} {things} is past the limit")
