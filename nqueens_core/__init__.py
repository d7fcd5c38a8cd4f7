"""Boards, and the mathematics of solving and counting them. Numba loads only when a search needs it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nqueens_core.board import Board as Board
    from nqueens_core.breadth_first import boards_by_depth as boards_by_depth
    from nqueens_core.limits import Piece as Piece
    from nqueens_core.limits import Symmetry as Symmetry
    from nqueens_core.solving.counting import count_solutions as count_solutions
    from nqueens_core.solving.deadline import OutOfTime as OutOfTime
    from nqueens_core.solving.finding import find_solution as find_solution
    from nqueens_core.solving.finding import random_solution as random_solution
    from nqueens_core.solving.listing import iter_solutions as iter_solutions
    from nqueens_core.solving.listing import solution_array as solution_array
    from nqueens_core.solving.squares import counts_by_square as counts_by_square
else:
    # The batch job and its workers import this package and need none of these, so they load on first use.
    _MODULE_OF = {
        "Board": "board",
        "OutOfTime": "solving.deadline",
        "Piece": "limits",
        "Symmetry": "limits",
        "boards_by_depth": "breadth_first",
        "count_solutions": "solving.counting",
        "counts_by_square": "solving.squares",
        "find_solution": "solving.finding",
        "iter_solutions": "solving.listing",
        "random_solution": "solving.finding",
        "solution_array": "solving.listing",
    }
    __all__ = list(_MODULE_OF)

    def __getattr__(name):
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'nqueens_core' has no attribute {name!r}")
        return getattr(import_module(f"nqueens_core.{_MODULE_OF[name]}"), name)

    def __dir__():
        return sorted([*globals(), *__all__])
