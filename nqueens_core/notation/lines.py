"""Finds the lines that hold the board among blank ones, comments and titles."""

import re
from typing import NamedTuple

from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD, LARGEST_GRID

PIECE_MARKS, EMPTY_MARKS = "qr♛♕♜♖", "._-·"
GRID_MARKS = re.escape(f"{PIECE_MARKS}{EMPTY_MARKS}#")
MOST_LINES = 5 * max(LARGEST_BOARD, LARGEST_GRID**2) // 4
LONGEST_TITLE = 1_000

_GRID_ROW = re.compile(rf"[{GRID_MARKS}\s,;|\"']+", re.IGNORECASE)
_TRAILING_COMMENT = re.compile(r"\s(#|//|\$)\s*[^\W\dqr_]", re.IGNORECASE)
_WORD = re.compile(r"(?<![^\W\d_])(?![qr]+\b)[^\W\d_]{2,}\b|\bn\s*[=:]|\d\s*[x\u00d7]\s*\d", re.IGNORECASE)
_ENTRY = r"\b[a-z]{0,2}\d+\b"
_ENTRIES = re.compile(
    rf"^\W*{_ENTRY}[\s,;]+{_ENTRY}|{_ENTRY}([\s,;]+{_ENTRY}){{2}}|^\W*letting\b|^[\"']?\w+/\w+/", re.IGNORECASE
)


class Line(NamedTuple):
    number: int
    text: str

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


def quoted(text: str) -> str:
    return repr(text if len(text) <= 30 else f"{text[:30]}...")


def whole_number(line: Line, digits: str) -> int:
    if len(digits) > 12:
        raise line.error(f"{quoted(digits)} is far too large")
    return int(digits)


def _is_title(text: str) -> bool:
    """Words, and no run of entries: dropping a mistyped line of the board would leave another board."""
    return len(text) <= LONGEST_TITLE and bool(_WORD.search(text)) and not _ENTRIES.search(text)


def board_lines(text: str) -> list[Line]:
    if max(text.count("\n"), text.count("\r")) > MOST_LINES:
        raise InputError(f"more than {MOST_LINES:,} lines is past the limit for a board")
    lines: list[Line] = []
    titles: list[Line] = []
    for number, raw in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        content = raw.strip()
        if not content.strip(",;\"' \t") or (
            content.startswith(("#", "//", "$", "%", "```")) and not _GRID_ROW.fullmatch(content)
        ):
            continue
        if comment := _TRAILING_COMMENT.search(content):
            content = content[: comment.start()].rstrip()
        (lines if lines or not _is_title(content) else titles).append(Line(number, content))
    # A row of blocked squares looks like the edge of a comment, and is one unless all the rest is a grid too.
    if not all(_GRID_ROW.fullmatch(line.text) for line in lines):
        lines = [line for line in lines if not line.text.startswith("#")]
    if not lines:
        raise (
            titles[-1].error(f"{quoted(titles[-1].text)} is no board")
            if titles
            else InputError("there is no board: the input is empty")
        )
    return lines
