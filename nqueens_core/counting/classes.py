"""Solutions up to rotation and reflection, by Burnside's lemma: the mean number that a symmetry leaves unchanged."""

import math


def _mean_of_eight(n: int, unchanged: int) -> int:
    classes, remainder = divmod(unchanged, 8)
    if remainder:
        raise ArithmeticError(f"the counts for n={n} do not give a whole number of symmetry classes")
    return classes


def queen_classes(n: int, solutions: int, half_turn: int, quarter_turn: int) -> int:
    """From n=2 no reflection leaves a solution unchanged. Below that every symmetry does."""
    return solutions if n < 2 else _mean_of_eight(n, solutions + half_turn + 2 * quarter_turn)


def half_turn_rooks(n: int) -> int:
    """A rook and its image take two rows and two columns. On an odd board, one rook stands in the center."""
    return math.prod(range(n - n % 2, 0, -2))


def quarter_turn_rooks(n: int) -> int:
    """A rook and its images take four rows and four columns, and none stands on a long diagonal."""
    return math.prod(range(n - n % 2 - 2, -1, -4))


def rook_classes(n: int, solutions: int) -> int:
    if n < 2:
        return solutions
    # A reflection in a diagonal leaves the permutations that are their own inverse; one in a middle line, none.
    previous = involutions = 1
    for size in range(2, n + 1):
        previous, involutions = involutions, involutions + (size - 1) * previous
    return _mean_of_eight(n, solutions + half_turn_rooks(n) + 2 * quarter_turn_rooks(n) + 2 * involutions)
