"""The words of a title, a label or a key, and whether they speak of blocked squares."""

import re

from nqueens_core.notation import any_of, quoted

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")  # each half of `queenRow` or `queen_row`
_BLOCKED = any_of(  # no person is called so. The plurals are in lower case, unlike Jo Walls.
    r"(?<!un)block(?:ed|ing)", "forbid", "exclud", "obstacle", r"(?<![a-z])(?-i:blocks|holes|walls)\b"
)
_COULD_BE_SURNAME = re.compile(r"(?<!un)block|^(?:hole|wall)s?$")  # Blockley, Hole or Walls
_OF_PLACES = {"the", "at", "on", "list", "row", "col", "column", "square", "cell", "position"}


def words_of(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def speaks_of_blocks(text: str, could_be_one_name: bool = False) -> bool:
    """`Blocked` and `Wall at` do, and `Jo Wall` does not. `Wall` alone does, unless it stands where a name could."""
    for part in text.split(":"):
        words = words_of(part)
        is_full_name = sum(any(map(str.isalpha, piece)) for piece in part.split()) > 1
        is_name = (is_full_name or could_be_one_name) and _OF_PLACES.isdisjoint(
            word.removesuffix("s") for word in words
        )
        if not is_name and any(map(_COULD_BE_SURNAME.search, words)):
            return True
    return bool(_BLOCKED.search(text))


def no_blocks(label: str) -> str:
    return f"{quoted(label.strip(' :='))}: only a grid or a CSPLib file carries blocked squares"
