"""Boards, and the mathematics of solving and counting them. Numba loads only when a search needs it."""

from nqueens_core.board import Board
from nqueens_core.solving.counting import count_solutions
from nqueens_core.solving.deadline import OutOfTime
from nqueens_core.solving.finding import find_solution, random_solution
from nqueens_core.solving.listing import iter_solutions, solution_array

__all__ = [
    "Board",
    "OutOfTime",
    "count_solutions",
    "find_solution",
    "iter_solutions",
    "random_solution",
    "solution_array",
]
