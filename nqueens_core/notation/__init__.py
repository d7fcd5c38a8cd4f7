"""Reads boards as people and programs write them. docs/notations.md lists the notations.

A text goes through five stages. Each refuses what it cannot account for, so that none has to guess.

1. `lines` drops the comments, and parts titles from data. A line with the shape of a row is never dropped.
2. `brackets` gathers the data into tables of rows.
3. `cells` cuts the rows into cells.
4. `choice` picks the notation by the table's shape, and `grids`, `numbers` or `chess` reads it. Lines that are each
   a whole board are never joined.
5. `titles` holds each board against the text around it.
"""

from collections.abc import Iterator
from itertools import groupby, islice

from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_BOARDS, MOST_ENTRIES
from nqueens_core.notation import brackets, choice, csplib, lines
from nqueens_core.notation.hints import Hints, Reading, check_limit, error
from nqueens_core.notation.titles import Context

__all__ = ["Hints", "Reading", "read_all", "read_one"]


def read_one(text: str, hints: Hints) -> Reading:
    first, *others = islice(read_all(text, hints), 2)
    if others:
        advice = "give only one" if hints.as_flags else "Board.parse_all reads several"
        raise error(others[0].line, f"a second board starts here; {advice}")
    return first


def read_all(text: str, hints: Hints) -> Iterator[Reading]:
    """At least one board. An error further down the text may still follow the first."""
    if not isinstance(text, str):
        raise InputError(f"a board is read from text, not from {type(text).__name__}")
    readings = [csplib.read(text, hints)] if csplib.SIGN.search(text) else _read_text(text, hints)
    squares = 0
    for count, reading in enumerate(readings, 1):
        n, pieces, blocked = reading.position
        squares += len(pieces) + len(blocked)
        check_limit(reading.line, count, MOST_BOARDS, "boards")
        check_limit(reading.line, squares, MOST_ENTRIES, "pieces and blocked squares")
        if reading.notation in ("pairs", "squares") and len(set(pieces)) < len(pieces):
            raise error(reading.line, "a square is listed twice; if these are several boards, put a title above each")
        if hints.n not in (None, n):
            raise error(reading.line, f"the board is {n}x{n}, but n is given as {hints.n}")
        yield reading


def _read_text(text: str, hints: Hints) -> Iterator[Reading]:
    context = Context(hints)
    for are_titles, group in groupby(lines.titles_and_data(text, hints), lambda line: line.is_title):
        if are_titles:
            context.add_titles(group)
            continue
        for table in brackets.gather(group):
            for reading in choice.read_table(table, context.titles, context.hints):
                context.add_board(reading)
                yield reading
    context.end()
