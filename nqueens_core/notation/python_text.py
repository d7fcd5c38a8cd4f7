"""Reads a dict, or a list of them, as Python prints it. Nothing in it is run."""

import ast
import re

from nqueens_core.notation import Refusal, if_cut_short

_STRING_OR_BRACKET = re.compile(
    r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|(?P<opens>[\[({])|(?P<closes>[\])}])"""
)


def _end_of_brackets(text: str, start: int) -> int:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += bool(token["opens"]) - bool(token["closes"])
        if depth == 0:
            return token.end()
    return len(text)


def _as_json_gives_it(node: ast.expr, lines: list[int]) -> object:
    """A dict becomes a tuple of its items. The line of each key, string, list and dict is added to `lines`."""
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        lines.append(node.lineno)
        return [_as_json_gives_it(item, lines) for item in node.elts]
    if isinstance(node, ast.Dict):
        lines.append(node.lineno)
        items = []
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:  # as in {**other}
                raise ValueError(key)
            lines.append(key.lineno)
            items.append((str(ast.literal_eval(key)), _as_json_gives_it(value, lines)))
        return tuple(items)
    single = ast.literal_eval(node)
    if isinstance(single, str):
        lines.append(node.lineno)
    return single


def decode(text: str, start: int, line: int) -> tuple[object, list[int], int]:
    """The value that starts there, on that line; the lines of its parts, in order; and where it ends."""
    end = _end_of_brackets(text, start)
    source, lines = text[start:end], list[int]()
    try:
        decoded = _as_json_gives_it(ast.parse(source, mode="eval").body, lines)
    except SyntaxError as error:
        cause = f"not a dict as Python prints it ({error.msg}){if_cut_short(source)}"
        raise Refusal(line + (error.lineno or 1) - 1, cause) from None
    except (ValueError, TypeError, RecursionError, MemoryError):  # all of which `ast` may raise
        raise Refusal(line, "the dict that starts here holds more than plain numbers, strings and lists") from None
    return decoded, [line + number - 1 for number in lines], end
