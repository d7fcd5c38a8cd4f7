"""Writes down one solution for n queens with no search, in n steps. Pauls (1874) first showed that a rule can."""

from nqueens_core.board import Board
from nqueens_core.solving.start import fits


def constructed_queens(n: int) -> list[int]:
    """For any n but 2 and 3: two lines of knight's moves, mended where they would meet when n mod 6 is 2 or 3."""
    odd, even = list(range(1, n, 2)), list(range(0, n, 2))
    if n % 6 == 2:
        even = [2, 0, *even[3:], 4]
    elif n % 6 == 3:
        odd, even = [*odd[1:], 1], [*even[2:], 0, 2]
    return odd + even


def constructed_completion(board: Board) -> list[int] | None:
    """The constructed solution, if it has the board's queens and avoids its blocked squares."""
    columns = constructed_queens(board.n)
    return columns if fits(columns, board) else None
