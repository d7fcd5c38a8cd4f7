"""Stage 5: holds each board against the text around it, which may give its size or hide some of its pieces."""

import re
from collections.abc import Iterable
from dataclasses import replace

from nqueens_core.limits import LARGEST_BOARD
from nqueens_core.notation.chess import square_named
from nqueens_core.notation.hints import SKIP_ADVICE, Hints, Line, Reading, check_limit, error, quoted

# At the start of a word, as in `blocked` and `isBlocked`, but not `unblocked`.
BLOCKING = re.compile(r"(?:(?<![a-zA-Z])|(?<=[a-z])(?=[A-Z]))(?i:block|forbid|exclud|obstacle|holes?\b)")

_SIZE = re.compile(
    r"(?i)\b(?:n|size)[\"']?\s*[=:]\s*(\d{1,9})\b|\bsize (\d{1,9})\b"
    r"|\b(\d{1,9})\s*(?:x|\u00d7|by)\s*\3\b|\b(\d{1,9})-(?:queen|rook)"
)
_TOTAL = re.compile(r"(?i)solutions|total|count|found")
_SQUARE = re.compile(r"\b[a-z]{1,3}[0-9]+\b(?![.:=][0-9\s]|:$)")

# A grid with a row missing is no grid. These notations would just lose a piece, so less is enough for doubt.
_STRAY_PIECE = {
    "pairs": re.compile(r"(?i)(?:queen|rook|piece|square|\bat\b).*\d[\s,;]+\d|\brow\W+\d|\d\"?[,;\t]+\"?[a-z]"),
    "columns, one a line": re.compile(r"(?i)^\d+\s|[:=]\s*\d+$|^\W*row\W*$"),
}


def stated_size(text: str) -> int | None:
    """The 8 of `n = 8`, `8x8` or `8-queens`."""
    size = _SIZE.search(text)
    return int(size[size.lastindex or 0]) if size else None


def _check_holds_no_piece(title: Line, reading: Reading, hints: Hints) -> None:
    """A word such as M1 is a square only beside a board that has that square."""
    n, stray, text = reading.position.n, _STRAY_PIECE.get(reading.notation), _SIZE.sub("", title.text)
    names_a_square = any(square_named(word, n) for word in _SQUARE.findall(text.lower()))
    could_be_blocks = reading.notation in ("pairs", "squares") and BLOCKING.search(text) and not _TOTAL.search(text)
    if names_a_square or could_be_blocks or (stray and stray.search(text) and not _TOTAL.search(text)):
        raise error(title.number, f"{quoted(title.text)} could be part of the board; {SKIP_ADVICE}")
    if n == 1 and reading.notation == "columns" and hints.n != 1:
        advice = f"if it is a 1x1 board, give {hints.option('n', 1)}"
        raise error(reading.line, f"a number on its own could be a count; {advice}")


class Context:
    """Follows a text's titles and boards in order."""

    def __init__(self, hints: Hints) -> None:
        self._given = self.hints = hints  # `hints` also has the size that a title gave
        self.titles: list[Line] = []  # since the last board
        self._size: tuple[int, Line] | None = None  # the last that a title gave holds for all the boards below it
        self._board: Reading | None = None

    def add_titles(self, titles: Iterable[Line]) -> None:
        for title in titles:
            self.titles.append(title)
            if self._board:
                _check_holds_no_piece(title, self._board, self.hints)
            if (size := stated_size(title.text)) is not None:
                check_limit(title.number, size, LARGEST_BOARD, "rows")
                self._size = size, title
                if self._given.n is None and size != self.hints.n:
                    self.hints = replace(self._given, n=size)

    def add_board(self, reading: Reading) -> None:
        if self._size and self._size[0] != (n := reading.position.n):
            line, title, _ = self._size[1]
            raise error(line, f"{quoted(title)} does not fit the {n}x{n} board on line {reading.line}; {SKIP_ADVICE}")
        for above in self.titles:
            _check_holds_no_piece(above, reading, self.hints)
        self.titles, self._board = [], reading

    def end(self) -> None:
        if not self._board:
            line, title, _ = self.titles[-1] if self.titles else Line(1, "")
            raise error(line, f"{quoted(title)} is no board" if title else "there is no board: the input is empty")
        self.add_board(self._board)  # the last titles can speak of no other
