"""What a row of a format-1 `jobs` table means.

The row names no split, so its other fields fix the splits for good. Stored folders rest on this table: add to it,
and never change an entry, whatever splits the registry comes to prefer.
"""

from nqueens_core.counting.job import FORMULA, Job
from nqueens_core.limits import MOST_COUNTED

_TURNS = {"half_turn": "half-turn.1", "quarter_turn": "quarter-turn.1"}
_SPLITS = {  # (piece, method, by_first_row) -> the split of each count
    ("queen", "first-row", False): {"solutions": "first-row.1", **_TURNS},
    ("queen", "first-row", True): {"solutions": "first-row.1", **_TURNS},
    ("queen", "color-split", False): {"solutions": "color-split.1", **_TURNS},
    ("queen", "color-split", True): {"solutions": "color-split-by-first-row.1", **_TURNS},
    ("queen", "shared-lists", False): {"solutions": "shared-lists.1", **_TURNS},
    ("rook", "first-row", False): {"solutions": "rook-first-row.1"},
    ("rook", FORMULA, False): {},
}


def stored_job(piece: str, n: int, method: str, by_first_row: bool) -> Job:
    """Raises `LookupError` for a row that no release can have written."""
    names = _SPLITS[piece, method, by_first_row]
    if n not in range(MOST_COUNTED[piece] + 1):
        raise LookupError(n)
    return Job(piece, n, method, bool(by_first_row), tuple((count, f"{name}/n={n}") for count, name in names.items()))
