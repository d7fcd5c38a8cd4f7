"""Writes down one solution for n queens with no search, in n steps. Pauls (1874) first showed that a rule can."""

from nqueens_core.board import Board
from nqueens_core.position import Square


def constructed_queens(n: int) -> list[int]:
    """For any n but 2 and 3: two lines of knight's moves, mended where they would meet when n mod 6 is 2 or 3."""
    odd, even = list(range(1, n, 2)), list(range(0, n, 2))
    if n % 6 == 2:
        even = [2, 0, *even[3:], 4]
    elif n % 6 == 3:
        odd, even = [*odd[1:], 1], [*even[2:], 0, 2]
    return odd + even


def constructed_completion(board: Board) -> list[Square] | None:
    """The squares that the constructed solution adds to the board, if it has its queens and avoids its blocks."""
    columns = constructed_queens(board.n)
    if any(columns[row] != column for row, column in board.squares):
        return None
    if any(columns[row] == column for row, column in board.blocked):
        return None
    full_rows = {row for row, _ in board.squares}
    return [(row, column) for row, column in enumerate(columns) if row not in full_rows]
