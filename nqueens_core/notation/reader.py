"""The way in. Holds each board against the text around it, which may name it, size it or hide some of it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, tee, zip_longest

from nqueens_core import published
from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD, MOST_ENTRIES
from nqueens_core.notation import SKIP_ADVICE, Hints, Line, Reading, Refusal, any_of, check_limit, csplib, quoted
from nqueens_core.notation.cells import BLOCKING
from nqueens_core.notation.choice import SAMPLE, read_lines
from nqueens_core.notation.headers import puts_in_doubt
from nqueens_core.notation.lines import WHOLE_BOARD, masked, stated_size
from nqueens_core.notation.lists import square_named
from nqueens_core.notation.sections import TALLY, Section, kind_of, sections_of

_SQUARE = re.compile(r"\b[a-z]{1,3}\d+\b(?![.:=][\d\s]|:$)")  # b4, but not `v1.2` or the label `s1:`
_LABELLED_DIGITS = re.compile(r"[:=]\s*\d{4,10}\W*$")  # `Bob: 2414`
_DIGITS = re.compile(r"(?<![\w.])(?![01]+\b|20[0-2]\d\b)\d{4,10}\b(?!\.\d)")  # 2413, but no matrix's row and no year
# A grid with a row missing is no grid. These notations would just lose a piece, so less is enough for doubt.
_STRAY_PIECE = {
    "pairs": any_of(
        BLOCKING.pattern,
        r"(?:queen|rook|piece|square|\bat\b).*\d[-\s,;]+\d",  # Queen at 12,200
        r"\brow\W+\d",  # row 3
        r"\d\"?[,;\t]+\"?(?!col|row)[a-z]",  # 12,200,seen
    ),
    "squares": BLOCKING,
    "columns, one a line": any_of(r"^\d+\s", r"[:=]\s*\d+$", r"^\W*row\W*$"),  # `3 moved`, `Queens: 3` or a header
}


def read_all(text: str, hints: Hints) -> Iterator[Reading | Refusal]:
    """For each board, its reading or why it has none. A fault of the whole text is raised."""
    if not isinstance(text, str):
        raise InputError(f"a board is read from text, not from {type(text).__name__}")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    check_limit(1, text.count("\n"), MOST_ENTRIES, "lines")
    if csplib.SIGN.search(text):
        return iter([csplib.read(text, hints)])
    return _without_repeats(_Reader(sections_of(text, hints), hints).read())


def read_or_raise(text: str, hints: Hints) -> Iterator[Reading]:
    """Each board, up to the first that cannot be read."""
    for entry in read_all(text, hints):
        if isinstance(entry, Refusal):
            raise entry
        yield entry


def read_one(text: str, hints: Hints) -> Reading:
    readings = list(islice(read_or_raise(text, hints), 2))
    if len(readings) > 1:
        advice = "give only one" if hints.as_flags else "Board.parse_all reads several"
        raise Refusal(readings[1].line, f"a second board starts here; {advice}")
    return readings[0]


def _doubt_of_title(title: str, boards: list[Reading], digits: set[int]) -> str | None:
    """`digits` has the length of each board in the text that is written as one number."""
    text = masked(title).strip().lower()
    if WHOLE_BOARD.search(text):
        return "could be a board or a comment"
    has_digits = _LABELLED_DIGITS.search(text) or digits.intersection(map(len, _DIGITS.findall(text)))
    if has_digits and not TALLY.search(text):
        return "could be a board or a count"
    for board in boards:  # a word such as M1 is a square only beside a board that has that square
        has_square = any(square_named(word, board.position.n) for word in _SQUARE.findall(text))
        stray = _STRAY_PIECE.get(board.notation)
        if has_square or (stray and stray.search(text) and not TALLY.search(text)):
            return "could be part of the board"
    return None


def _no_board(title: Line) -> Refusal:
    return Refusal(title.number, f"{quoted(title.text)} has no board")


class _Reader:
    def __init__(self, sections: list[Section], hints: Hints) -> None:
        self.sections = sections
        self.given = hints
        self.hints = hints  # with the size that a title gives
        self.size: Line | None = None  # the last title to give one
        self.board: Reading | None = None  # the last to be read
        self.has_several = sum(any(line.has_content for line in data) for _, data in sections[:3]) > 1
        bodies = (line.body.strip() for _, data in sections for line in data)
        self.digits = {len(body) for body in bodies if _DIGITS.fullmatch(body)}

    def read(self) -> Iterator[Reading | Refusal]:
        entry = None
        for section in self.sections:
            for entry in self._read_section(section):
                yield entry
        if entry is None:
            titles = self.sections[-1].titles
            yield _no_board(titles[-1]) if titles else Refusal(1, "the input has no board")
            return
        is_size_last = self.size and self.size.number > entry.line  # so it is that of the board above
        if is_size_last and self.board and (fault := self._wrong_size(self.board)):
            yield fault

    def _read_section(self, section: Section) -> Iterator[Reading | Refusal]:
        labels = [Line(line.number, line.label.strip()) for line in section.data if line.label]
        titles = section.titles + labels[:1]
        self._take_size(titles)
        entries = read_lines(section.data, self.hints) if section.data else iter(())
        first = next(entries, None)
        neighbors = [board for board in (self.board, first) if isinstance(board, Reading)]
        for title in titles:
            if doubt := _doubt_of_title(title.text, neighbors, self.digits):
                yield Refusal(title.number, f"{quoted(title.text)} {doubt}; {SKIP_ADVICE}")
        if not first and labels:
            first = _no_board(labels[0])
        if not first:
            return
        name = self._name(titles, labels)
        for entry in chain([first], entries):
            if isinstance(entry, Reading):
                self.board = entry
                entry = self._wrong_size(entry) or self._fault(entry, section, titles) or entry
            entry.label = name
            name = ""  # it is that of the first board only
            yield entry

    def _take_size(self, titles: list[Line]) -> None:
        for title in titles:
            if (n := stated_size(title.text)) is not None:
                self.size = title
                if self.given.n is None:
                    self.hints = replace(self.given, n=n)

    def _name(self, titles: list[Line], labels: list[Line]) -> str:
        if labels:  # if they differ, they number the parts of the board
            return labels[0].text if labels[0].text == labels[-1].text else ""
        return titles[-1].text if titles and self.has_several and titles[-1] is not self.size else ""

    def _wrong_size(self, board: Reading) -> Refusal | None:
        n = board.position.n
        check_limit(board.line, n, LARGEST_BOARD, "rows")
        if self.size and stated_size(self.size.text) != n:
            cause = f"{quoted(self.size.text)} does not fit the {n}x{n} board on line {board.line}"
            return Refusal(self.size.number, cause)
        if self.hints.n not in (None, n):
            return Refusal(board.line, f"the board is {n}x{n}, but n is given as {self.hints.n}")
        return None

    def _fault(self, board: Reading, section: Section, titles: list[Line]) -> Refusal | None:
        """Why the board may not be what its section means."""
        n, squares, _ = board.position
        first = section.data[0]
        hints = self.hints
        if n <= 1 and hints.n is None and (titles or len(self.sections) > 1):
            advice = f"if it is {n}x{n}, give {hints.option('n', n)}"
            return Refusal(board.line, f"this could be a count, or no board; {advice}")
        if BLOCKING.search(first.label):
            return Refusal(board.line, f"{quoted(first.label)}: only a grid or a CSPLib file carries blocked squares")
        if board.notation in ("pairs", "squares") and len(set(squares)) < len(squares):
            return Refusal(board.line, "a square is listed twice; if these are several boards, put a title above each")
        has_raw_data = any(line.role == "data" and line.has_content for line in section.data[:SAMPLE])
        for title in titles:
            if has_raw_data and not hints.notation and puts_in_doubt(title.text, first.body, board.notation):
                advice = (
                    f"write a table under row,column, or give {hints.option('notation', board.notation)} to skip it"
                )
                return Refusal(title.number, f"the header {quoted(title.text)} is not understood; {advice}")
        return None


def _show_one_board(first: Reading, second: Reading) -> bool:
    """Are they a list and its own drawing? Like labels make them two boards all the same."""
    drawings = [board for board in (first, second) if board.notation in ("grid", "matrix")]
    if len(drawings) != 1 or drawings[0].position.blocked:
        return False
    if first.label and second.label and kind_of(first.label) == kind_of(second.label):
        return False
    return first.position.n == second.position.n and set(first.position.squares) == set(second.position.squares)


def _is_caption(entry: Refusal, above: Reading | None, below: Reading | Refusal | None, count: int) -> bool:
    """Is it a number that only gives the size of the boards below, or how many there are above or in all?"""
    size_above = above.position.n if above else -1
    size_below = below.position.n if isinstance(below, Reading) else -1
    if entry.number is None or entry.label or size_above == size_below:
        return False
    return entry.number in (size_below, published.QUEENS.values.get(size_above)) or entry.number == count > 0


def _without_repeats(entries: Iterator[Reading | Refusal]) -> Iterator[Reading | Refusal]:
    """Drops what only repeats the boards: a caption, or a second view of a board."""
    last = None  # the last board
    has_both_views = False
    count = 0  # since the last caption
    entries, followers = tee(entries)
    for entry, following in zip_longest(entries, islice(followers, 1, None)):
        if isinstance(entry, Refusal) and _is_caption(entry, last, following, count):
            count = 0
            continue
        if isinstance(entry, Reading):
            has_both_views = last is not None and not has_both_views and _show_one_board(last, entry)
            last = entry
            if has_both_views:
                continue
        count += 1
        yield entry
