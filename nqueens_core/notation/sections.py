"""Cuts the text into sections. Each has some titles and the data below them, or starts at a label."""

import re
from itertools import pairwise

from nqueens_core.notation import Hints, Line, Section, any_of, two_lists
from nqueens_core.notation.cells import has_row_shape
from nqueens_core.notation.headers import with_records
from nqueens_core.notation.json_text import Value
from nqueens_core.notation.lines import sorted_lines, stated_size
from nqueens_core.notation.lists import is_digits
from nqueens_core.notation.words import words_of

TALLY = any_of(r"\b(?:total|count|solutions|in all|nodes|steps|time|seconds|date|year)\b")  # `Nodes: 15720`
_SUBJECT = any_of(  # what a label may say of the text after it. Any other label is a name or a number.
    TALLY.pattern,
    r"\b(?:solution|answer|board|queen|result|output|note)s?\b",
    r"^(?:row|column)s?$",  # but not Ann Row
    r"\b(?:fen|list|vector|array|matrix|grid|found|size|^n$)\b",
)
_ONE_PIECE = any_of(r"\W*[a-z]{1,3}\d+\W*", r"\W*(?:q\()?\d+\W+\d+\W*")  # b4 or (0, 1)


def kind_of(label: str) -> str:
    """Labels of one kind are alike: `Solution 1:` and `Solution B:`, or `Ada:` and `#2`. `Time:` is like neither."""
    words = " ".join(words_of(label))
    if subjects := _SUBJECT.findall(words):
        return str(subjects[-1])
    return words + "=" if "=" in label else "name"


def _kinds_of_boards(lines: list[Line]) -> set[str]:
    """The kinds of label that boards have, on their own line or just above it."""
    labels = {line.label for line in lines if line.role == "data"}
    for above, below in pairwise(lines):
        if not above.body.strip() and below.role == "data" and not below.label:
            labels.add(above.label)
    return {kind_of(label) for label in labels if label and stated_size(label) is None}


def _is_an_answer(title: Line, kinds: set[str]) -> bool:
    """Whether its label is like those of the boards. Among names, so is `Fen Li:`, though `FEN:` is not."""
    has_other_words = bool(_SUBJECT.sub("", " ".join(words_of(title.label))).strip())
    could_be_a_name = has_other_words and not re.search(r"[\d=]", title.label)
    is_a_figure = any(map(str.isdecimal, title.body)) and not is_digits([title.body.strip()], 0, Hints())
    return kind_of(title.label) in kinds or ("name" in kinds and could_be_a_name and not is_a_figure)


def _is_part(line: Line) -> bool:
    text = line.body.strip(" [](),")
    return bool(_ONE_PIECE.fullmatch(text)) or (len(text) > 1 and has_row_shape(text))


def _goes_on(above: Line, line: Line) -> bool:
    """A label starts a board, unless labels number its parts, as in `Queen 1: a1` or in the rows of a grid."""
    if not line.label:
        return True
    if line.role == "record":
        return line.label.casefold() == above.label.casefold()
    are_alike = re.sub(r"\d+", "1", line.label).split() == re.sub(r"\d+", "1", above.label).split()
    return are_alike and _is_part(above) and _is_part(line)


def sections_of(text: str, hints: Hints, values: dict[int, list[Value]]) -> list[Section]:
    """The rows of a table of answers are added to the `values` of its JSON."""
    lines = list(with_records(sorted_lines(text, hints), values))
    kinds = _kinds_of_boards(lines)
    sections = [Section([], [])]
    for line in lines:
        data = sections[-1].data
        if line.role == "title" and line.label and _is_an_answer(line, kinds):
            line = line._replace(role="data")  # it is a board, however poor
        if line.role == "title":
            if data and data[-1].body.strip():
                sections.append(Section([], []))
            sections[-1].titles.append(line)
        elif data and not _goes_on(data[-1], line):
            sections.append(Section([], [line]))
        else:
            data.append(line)
    return two_lists.joined(sections)
