"""Stage 5: holds each board against the text around it, which may give its size or hide some of its pieces."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD
from nqueens_core.notation.hints import Hints, Reading, check_limit, error, quoted

BLOCKING = re.compile(r"block|forbid|exclud|obstacle|\bholes?\b", re.IGNORECASE)

_SIZE = re.compile(
    r"\b(?:n|size)[\"']?\s*[=:]\s*(\d{1,9})\b|\bsize (\d{1,9})\b"
    r"|\b(\d{1,9})\s*(?:x|\u00d7|by)\s*\3\b|\b(\d{1,9})-(?:queen|rook)",
    re.IGNORECASE,
)
_PIECE_COUNT = re.compile(r"\b(\d{1,9}) (?:queens|rooks)\b", re.IGNORECASE)
_NO_BOARD = re.compile(r"\b(?:no|0) solution", re.IGNORECASE)
_TOTAL = re.compile(r"solutions|total|count|found", re.IGNORECASE)

# A grid with a row missing is no grid. These notations would just lose a piece, so less is enough for doubt.
_STRAY_PIECE = {
    "squares": re.compile(rf"\b[a-z]{{1,3}}\d+\b|{BLOCKING.pattern}", re.IGNORECASE),
    "pairs": re.compile(
        rf"(?:queen|rook|piece|square|\bat\b).*\d[\s,;]+\d|\brow\W+\d|{BLOCKING.pattern}", re.IGNORECASE
    ),
    "columns, one a line": re.compile(r"^\d+\s|[:=]\s*\d+$|^\W*row\W*$", re.IGNORECASE),
}


class Title(NamedTuple):
    """Any text that is no part of a board, be it above, below or before one."""

    line: int
    text: str


def stated_size(text: str) -> int | None:
    """The 8 of `n = 8`, `8x8` or `8-queens`."""
    size = _SIZE.search(text)
    return int(size[size.lastindex or 0]) if size and not _NO_BOARD.search(text) else None


def _fits(title: Title, reading: Reading) -> bool:
    n, squares, _ = reading.position
    if (size := stated_size(title.text)) is not None:
        return size == n
    # `8 queens` names the puzzle, or counts the pieces that are placed, or those that are still to place.
    count = _PIECE_COUNT.search(title.text)
    return not count or bool(_NO_BOARD.search(title.text)) or int(count[1]) in (n, len(squares), n - len(squares))


def _check_holds_no_piece(title: Title, reading: Reading, hints: Hints) -> None:
    stray = _STRAY_PIECE.get(reading.notation)
    if stray and not _TOTAL.search(title.text) and stray.search(_PIECE_COUNT.sub("", _SIZE.sub("", title.text))):
        raise error(title.line, f"{quoted(title.text)} could be part of the board; if it is not, put # before it")
    if reading.position.n == 1 and reading.notation == "columns" and hints.n != 1:
        cause = f"a number on its own could be a count; if it is a 1x1 board, give {hints.option('n', 1)}"
        raise error(reading.line, cause)


class Context:
    """Follows a text's titles and boards in order."""

    def __init__(self, hints: Hints) -> None:
        self._given = self.hints = hints  # `hints` also has the size that a title gave
        self._titles: list[Title] = []  # since the last board
        self._sizing: list[Title] = []  # the last one that gave a size, which holds for all the boards below it
        self._size: int | None = None
        self._board: Reading | None = None

    @property
    def header(self) -> Title:
        return self._titles[-1] if self._titles else Title(0, "")

    def add_titles(self, titles: Iterable[Title]) -> None:
        for title in titles:
            self._titles.append(title)
            if (size := stated_size(title.text)) is not None:
                check_limit(title.line, size, LARGEST_BOARD, "rows")
                self._sizing, self._size = [title], size
                if self._given.n is None and size != self.hints.n:
                    self.hints = replace(self._given, n=size)

    def add_board(self, reading: Reading) -> None:
        if self._sizing and reading.position.n != self._size:
            self._check(self._sizing, [reading])
        self._check(self._titles, [reading, self._board] if self._board else [reading])
        self._titles, self._board = [], reading

    def end(self) -> None:
        if self._board:
            self._check(self._titles, [self._board])
        elif self._titles:
            raise error(self.header.line, f"{quoted(self.header.text)} is no board")
        else:
            raise InputError("there is no board: the input is empty")

    def _check(self, titles: list[Title], neighbors: list[Reading]) -> None:
        """A title between two boards may speak of either."""
        (n, _, _), _, line = neighbors[0]
        for title in titles:
            if not any(_fits(title, reading) for reading in neighbors):
                raise error(title.line, f"{quoted(title.text)} does not fit the {n}x{n} board on line {line}")
            for reading in neighbors:
                _check_holds_no_piece(title, reading, self.hints)
