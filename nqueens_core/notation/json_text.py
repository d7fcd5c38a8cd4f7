"""Takes the JSON and the Python dicts out of a text, and gives each value the line on which it starts."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from nqueens_core.limits import MOST_ENTRIES
from nqueens_core.notation import Refusal, check_limit, if_cut_short, python_text, quoted
from nqueens_core.notation.cells import number

STAND_IN = "[2,4,1,3]"  # takes the JSON's place, so that the text around it is read as around any other board
DEEPEST = 50  # brackets within brackets
_DECODER = json.JSONDecoder(object_pairs_hook=tuple)  # a dict would lose a value whose key is repeated
_NEXT_VALUE = re.compile(r"[\s,]*+(?=[\[{])")
_OPENING = r"(?:\[\s*){0,9}\{\s*"  # of an object, or of a list of them
_PYTHON_KEY = r"(?:'|\d+\s*:(?!\s*-?\d{1,3}\b))"  # `'Ada':` or `1001: [`, but not the pair `0: 1`
_OBJECT, _PYTHON_DICT = re.compile(rf'{_OPENING}(?:"|{_PYTHON_KEY})'), re.compile(_OPENING + _PYTHON_KEY)
# What stands before an object on its line: a label such as `Ada: `, but no comment.
_BEFORE_OBJECT = re.compile(rf'(?m)^(?:[^\n\[{{"#$%/]|#\d){{0,200}}+(?={_OBJECT.pattern})')
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[{]')


class Value(NamedTuple):
    """A single value is held as its text, and a list of cells, such as numbers, as a tuple of their texts."""

    line: int
    content: "str | tuple[str, ...] | list[Value] | Members"
    is_quoted: bool = False  # a string, and so no bare number
    is_table_row: bool = False  # its keys are a table's header

    @property
    def members(self) -> "Members":
        return self.content if isinstance(self.content, dict) else {}

    @property
    def parts(self) -> "list[Value]":
        """The items of a list, or the values of an object."""
        if isinstance(self.content, tuple):
            return [Value(self.line, cell) for cell in self.content]
        return self.content if isinstance(self.content, list) else list(self.members.values())

    @property
    def texts(self) -> list[str]:
        """Of the single values among its parts."""
        if isinstance(self.content, tuple):
            return list(self.content)
        return [part.content for part in self.parts if isinstance(part.content, str)]


Members = dict[str, Value]  # of an object, sorted by key so that the order in the file never matters


def singles_of(members: Members) -> dict[str, str]:
    return {key: value.content for key, value in members.items() if isinstance(value.content, str)}


def _is_row(items: list[object]) -> bool:
    """Are the items cells? A longer string, such as "b4", ".Q.." or "2413", is a line of text, except among numbers."""
    kinds = set(map(type, items))
    if list in kinds or tuple in kinds:
        return False
    strings = [item for item in items if isinstance(item, str)]
    are_short = all(len(text) < 2 or (len(text) < 4 and number(text) is not None) for text in strings)
    return are_short or int in kinds


def _starting_lines(source: str, line: int) -> Iterator[int]:
    """The line of each string, list and object, in order. `json` does not tell them."""
    counted = 0
    for token in _STRING_OR_BRACKET.finditer(source):
        line += source.count("\n", counted, token.start())
        counted = token.start()
        yield line


def _located(decoded: object, lines: Iterator[int], line: int, depth: int = 0) -> Value:
    """A number is put on the `line` of its key or its list."""
    check_limit(line, depth, DEEPEST, "levels of brackets")
    if isinstance(decoded, str | list | tuple):
        line = next(lines)
    if isinstance(decoded, tuple):
        members: Members = {}
        for key, member in decoded:
            key_line = next(lines)
            if key in members:
                raise Refusal(key_line, f"the key {quoted(key)} stands twice in one object")
            members[key] = _located(member, lines, key_line, depth + 1)
        keys = sorted(members, key=lambda key: (len(key) if key.isdecimal() else 0, key))  # 9 before 10
        return Value(line, {key: members[key] for key in keys})
    if not isinstance(decoded, list):
        return Value(line, str(decoded), is_quoted=isinstance(decoded, str))
    if not _is_row(decoded):
        return Value(line, [_located(item, lines, line, depth + 1) for item in decoded])
    for cell in decoded:
        if isinstance(cell, str):
            next(lines)
    return Value(line, tuple(map(str, decoded)))


def _from_json(text: str, start: int, line: int) -> tuple[Value, int]:
    try:
        decoded, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise Refusal(line, f"more than {DEEPEST} levels of brackets is past the limit") from None
    except ValueError:  # by default, Python reads no whole number of over 4,300 digits
        raise Refusal(line, "a number in the JSON that starts here has too many digits") from None
    return _located(decoded, _starting_lines(text[start:end], line), line), end


def _from_python(text: str, start: int, line: int) -> tuple[Value, int]:
    decoded, lines, end = python_text.decode(text, start, line)
    return _located(decoded, iter(lines), line), end


def _decoded(text: str, start: int, line: int) -> tuple[Value, int]:
    """The list or object that starts there, and where it ends."""
    if _PYTHON_DICT.match(text, start):
        return _from_python(text, start, line)
    try:
        return _from_json(text, start, line)
    except json.JSONDecodeError:
        if _OBJECT.match(text, start):  # Python puts a first key such as O'Neil in double quotes
            with suppress(Refusal):
                return _from_python(text, start, line)
        raise


def _whole(text: str) -> list[Value]:
    """The lists and objects of a text that holds nothing else. Of any other text, none."""
    values = []
    line, start, end = 1, 0, 0
    with suppress(json.JSONDecodeError):
        while gap := _NEXT_VALUE.match(text, end):
            line += text.count("\n", start, gap.end())
            start = gap.end()
            value, end = _decoded(text, start, line)
            values.append(value)
    return [] if text[end:].strip() else values


def _objects_taken_out(text: str) -> tuple[str, dict[int, list[Value]]]:
    """Among other lines, only objects and lists of them are taken for JSON."""
    kept, values = [], {}
    line, end = 1, 0
    while before := _BEFORE_OBJECT.search(text, end):
        start = before.end()
        line += text.count("\n", end, start)
        kept.append(text[end:start])
        try:
            value, end = _decoded(text, start, line)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})"
            raise Refusal(error.lineno, cause + if_cut_short(text)) from None
        line_breaks = text.count("\n", start, end)
        kept.append(STAND_IN + "\n" * line_breaks)
        values[line] = [value]
        line += line_breaks
    return "".join([*kept, text[end:]]), values


def taken_out(text: str) -> tuple[str, dict[int, list[Value]]]:
    """The text with a stand-in for its JSON, and the values for which each of those lines stands."""
    if "{" in text or _NEXT_VALUE.match(text):
        check_limit(1, max(map(text.count, ",[{")), MOST_ENTRIES, "cells")
    values = _whole(text)
    are_rows = len(values) > 1 and all(isinstance(value.content, tuple) for value in values)
    if values and not are_rows:  # rows in brackets are read as other rows are, since a blank line parts their boards
        return "\n" * (values[0].line - 1) + STAND_IN, {values[0].line: values}
    return _objects_taken_out(text) if "{" in text else (text, {})
