"""The way in. Holds each board against the text around it, which may name it, size it or hide some of it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby, islice, tee, zip_longest

from nqueens_core import published
from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_BOARD, MOST_ENTRIES
from nqueens_core.notation import (
    SKIP_ADVICE,
    BracketRefusal,
    Hints,
    Line,
    Reading,
    Refusal,
    Section,
    Survey,
    any_of,
    check_limit,
    csplib,
    if_cut_short,
    json_text,
    quoted,
)
from nqueens_core.notation.choice import SAMPLE, read_lines
from nqueens_core.notation.finds import Find
from nqueens_core.notation.headers import not_understood, puts_in_doubt
from nqueens_core.notation.json_boards import finds_in
from nqueens_core.notation.lines import WHOLE_BOARD, masked, stated_size
from nqueens_core.notation.lists import is_digits, square_named
from nqueens_core.notation.sections import TALLY, kind_of, sections_of
from nqueens_core.notation.words import no_blocks, speaks_of_blocks

_SQUARE = re.compile(r"\b[a-z]{1,3}\d+\b(?![.:=][\d\s]|:$)")  # b4, but not `v1.2` or the label `s1:`
_LABELLED_DIGITS = re.compile(r"[:=]\s*\d{4,10}\W*$")  # `Bob: 2414`
_DIGITS = re.compile(r"(?<!\d)(?<!\d[.,])\d++(?!\.\d)")  # 2413, but not the end of 0.2413 or 14,200
# A grid with a row missing is no grid. These notations would just lose a piece, so less is enough for doubt.
_STRAY_PIECE = {
    "pairs": any_of(
        r"(?:queen|rook|piece|square|\bat\b).*\d[-\s,;]+\d",  # Queen at 12,200
        r"\brow\W+\d",  # row 3
        r"\d\"?[,;\t]+\"?(?!col|row)[a-z]",  # 12,200,seen
    ),
    "columns, one a line": any_of(r"^\d+\s", r"[:=]\s*\d+$", r"^\W*row\W*$"),  # `3 moved`, `Queens: 3` or a header
}


def read_all(text: str, hints: Hints, survey: Survey) -> Iterator[Reading | Refusal]:
    """For each board, its reading or why it has none. A fault of the whole text is raised."""
    if not isinstance(text, str):
        raise InputError(f"a board is read from text, not from {type(text).__name__}")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    check_limit(1, text.count("\n"), MOST_ENTRIES, "lines")
    if csplib.SIGN.search(text):
        return iter([csplib.read(text, hints, survey)])
    text, json_values = json_text.taken_out(text)
    entries = _Reader(sections_of(text, hints, json_values), hints, survey, json_values).read()
    return _without_repeats(_with_brackets_explained(entries, if_cut_short(text)), survey)


def read_or_raise(text: str, hints: Hints, survey: Survey | None = None) -> Iterator[Reading]:
    """Each board, up to the first that cannot be read."""
    for entry in read_all(text, hints, survey or Survey()):
        if isinstance(entry, Refusal):
            raise entry
        yield entry


def read_one(text: str, hints: Hints, survey: Survey | None = None) -> Reading:
    readings = list(islice(read_or_raise(text, hints, survey), 2))
    if len(readings) > 1:
        advice = "give only one" if hints.as_flags else "Board.parse_all reads several"
        raise Refusal(readings[1].line, f"a second board starts here; {advice}")
    return readings[0]


def _with_brackets_explained(entries: Iterator[Reading | Refusal], cut_short: str) -> Iterator[Reading | Refusal]:
    """Only the whole text shows whether a bracket is really missing."""
    for entry in entries:
        if isinstance(entry, BracketRefusal):
            unclear = "a bracket here is not that of a list, or of a list of lists; leave only the board"
            entry = Refusal(entry.line, entry.cause + cut_short if cut_short else unclear, label=entry.label)
        yield entry


def _lengths_in_digits(sections: list[Section], hints: Hints) -> set[int]:
    """The length of each board that is written as one number. Two symbols alone, as in 0100, are the row of a grid."""
    bodies = ((line.body.strip(" \t,;\"'"), len(data)) for _, data in sections for line in data)
    return {len(body) for body, rows in bodies if is_digits([body], rows, hints) and len(set(body)) > 2}


def _doubt_of_title(title: str, boards: list[Reading], digits: set[int]) -> str | None:
    """`digits` has the length of each board in the text that is written as one number."""
    text = masked(title).strip().lower()
    if WHOLE_BOARD.search(text):
        return "could be a board or a comment"
    is_tally = TALLY.search(text)
    if digits.intersection(map(len, _DIGITS.findall(text))) or (_LABELLED_DIGITS.search(text) and not is_tally):
        return "could be a board or a count"
    for board in boards:  # a word such as M1 is a square only beside a board that has that square
        has_square = any(square_named(word, board.position.n) for word in _SQUARE.findall(text))
        stray = _STRAY_PIECE.get(board.notation)
        could_block = board.notation in ("pairs", "squares") and speaks_of_blocks(title)
        if has_square or (not is_tally and (could_block or (stray and stray.search(text)))):
            return "could be part of the board"
    return None


def _no_board(title: Line) -> Refusal:
    return Refusal(title.number, f"{quoted(title.text)} has no board")


class _Reader:
    def __init__(
        self, sections: list[Section], hints: Hints, survey: Survey, json_values: dict[int, list[json_text.Value]]
    ) -> None:
        self.sections = sections
        self.survey = survey
        self.json_values = json_values  # by the line that stands in for them
        self.given = hints
        self.hints = hints  # with the size that a title gives
        self.size: Line | None = None  # the last title to give one
        self.board: Reading | None = None  # the last to be read
        self.has_several = sum(any(line.has_content for line in data) for _, data in sections[:3]) > 1
        self.digits = _lengths_in_digits(sections, hints)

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
        entries = self._read_data(section.data)
        first = next(entries, None)
        neighbors = [board for board in (self.board, first) if isinstance(board, Reading)]
        refused = set()
        for title in self._titles_to_doubt(section, titles):
            if doubt := _doubt_of_title(title.text, neighbors, self.digits):
                yield Refusal(title.number, f"{quoted(title.text)} {doubt}; {SKIP_ADVICE}")
                refused.add(title)
            elif title.has_spare_digit:
                self.survey.skipped_lines.add(title.number)
        if not first and labels:
            first = _no_board(labels[0])
        if not first:
            return
        name = self._name([title for title in titles if title not in refused], labels)
        for entry in chain([first], entries):
            if isinstance(entry, Reading):
                self.board = entry
                self.survey.piece_symbols.update(entry.piece_symbols)
                entry = self._wrong_size(entry) or self._fault(entry, section, titles) or entry
            entry.label = f"{name} {entry.label}".strip() if labels else entry.label or name
            name = ""  # it is that of the first board only
            yield entry

    def _titles_to_doubt(self, section: Section, titles: list[Line]) -> list[Line]:
        """A table's header says that its labels hold no board, and that of a table of answers holds none itself."""
        if not section.data or section.data[0].role != "record":
            return titles
        return section.titles[:-1] if section.data[0].number in self.json_values else section.titles

    def _read_data(self, data: list[Line]) -> Iterator[Reading | Refusal]:
        for is_json, run in groupby(data, lambda line: line.number in self.json_values):
            lines = list(run)
            yield from self._read_json(lines) if is_json else read_lines(lines, self.hints)

    def _read_json(self, stand_ins: list[Line]) -> Iterator[Reading | Refusal]:
        for line in stand_ins:
            if line.body.strip(" \t,;") != json_text.STAND_IN:
                yield Refusal(line.number, "the JSON that starts here has other text beside it; leave only the JSON")
                return
        values = [value for line in stand_ins for value in self.json_values[line.number]]
        finds, note_lines = finds_in(values, self.hints.n)
        self.survey.skipped_lines |= note_lines
        for find in finds:
            yield from _read_find(find, self.hints, self.survey, is_alone=len(finds) == 1)

    def _take_size(self, titles: list[Line]) -> None:
        for title in titles:
            if (n := stated_size(title.text)) is not None:
                self.size = title
                if self.given.n is None:
                    self.hints = replace(self.given, n=n)

    def _name(self, titles: list[Line], labels: list[Line]) -> str:
        if labels:  # if they differ, they number the parts of the board
            return labels[0].text if labels[0].text.casefold() == labels[-1].text.casefold() else ""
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
        could_be_one_name = board.notation == "columns" or first.role == "record"
        if first.label and speaks_of_blocks(first.label, could_be_one_name):
            return Refusal(board.line, no_blocks(first.label))
        if board.notation in ("pairs", "squares") and len(set(squares)) < len(squares):
            return Refusal(board.line, "a square is listed twice; if these are several boards, put a title above each")
        has_raw_data = any(line.role == "data" and line.has_content for line in section.data[:SAMPLE])
        for title in titles:
            if has_raw_data and not hints.notation and puts_in_doubt(title.text, first.body, board.notation):
                return Refusal(title.number, not_understood(title.text, board.notation, hints))
        return None


def _read_find(find: Find, hints: Hints, survey: Survey, is_alone: bool) -> Iterator[Reading | Refusal]:
    """Reads lines that came from a record. They are numbered afresh, so that no gap in the file parts a board."""
    if fault := find.why_unreadable(hints):
        yield find.refusal(find.lines[0].number, fault)
        return
    if find.size is not None:
        hints = replace(hints, n=find.size)
    if find.are_squares:
        hints = replace(hints, notation="pairs")
    label = "board:" if find.keys or not is_alone else ""  # with one, a lone 0 or 1 is not taken for a 1x1 board
    bodies = (line.body.replace("\n", " ") for line in find.lines)  # a cell may be any string
    lines = [Line(place, body, label="" if place else label) for place, body in enumerate(bodies)]
    for entry in _Reader([Section([], lines)], hints, survey, {}).read():
        line = find.lines[min(entry.line, len(lines) - 1)].number
        if isinstance(entry, Refusal):
            yield find.refusal(line, entry.cause.removesuffix(f"; {SKIP_ADVICE}"))
        elif doubt := find.doubt_about(entry, hints, is_alone):
            yield Refusal(line, doubt, label=find.label)
        else:
            yield replace(entry, line=line, label=find.label)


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


def _without_repeats(entries: Iterator[Reading | Refusal], survey: Survey) -> Iterator[Reading | Refusal]:
    """Drops what only repeats the boards: a caption, or a second view of a board."""
    last = None  # the last board
    has_both_views = False
    count = 0  # since the last caption
    entries, followers = tee(entries)
    for entry, following in zip_longest(entries, islice(followers, 1, None)):
        if isinstance(entry, Refusal) and _is_caption(entry, last, following, count):
            if not isinstance(following, Reading) or entry.number != following.position.n:  # a count, and no size
                survey.skipped_lines.add(entry.line)
            count = 0
            continue
        if isinstance(entry, Reading):
            has_both_views = last is not None and not has_both_views and _show_one_board(last, entry)
            last = entry
            if has_both_views:
                continue
        count += 1
        yield entry
