"""Times a search by rows from a random part of it, as in Knuth's estimate of a search tree."""

import random
from collections.abc import Callable

from nqueens_core.counting.first_row.plans import Prefix
from nqueens_core.counting.plan import Counts, timed

ROWS_OF_A_SHORT_SEARCH = 16


def random_part(prefix: Prefix, rng: random.Random) -> tuple[Prefix, int]:
    """A longer prefix that leaves a short search, and how many such prefixes it stands for."""
    columns, branches = list(prefix.columns), 1
    rows_to_fix = 0 if prefix.turns == 4 else (prefix.n - ROWS_OF_A_SHORT_SEARCH) // prefix.turns
    while len(columns) < rows_to_fix:
        attacked = {c + way * (len(columns) - r) for r, c in enumerate(columns) for way in (-1, 0, 1)}
        if not (free := [column for column in range(prefix.n) if column not in attacked]):
            break
        columns, branches = [*columns, rng.choice(free)], branches * len(free)
    return prefix._replace(columns=columns), branches


def time_part(count: Callable[[Prefix], Counts], prefix: Prefix, rng: random.Random) -> float:
    part, branches = random_part(prefix, rng)
    cost_of_a_call = min(timed(count, part._replace(columns=[0, 0]))[1] for _ in range(3))
    return cost_of_a_call + branches * max(0, timed(count, part)[1] - cost_of_a_call)
