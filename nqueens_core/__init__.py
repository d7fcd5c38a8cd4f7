"""Boards, and the mathematics of solving and counting them. Numba loads only when a search needs it."""

from nqueens_core.board import Board
from nqueens_core.solving import OutOfTime, count_solutions, find_solution, iter_solutions

__all__ = ["Board", "OutOfTime", "count_solutions", "find_solution", "iter_solutions"]
