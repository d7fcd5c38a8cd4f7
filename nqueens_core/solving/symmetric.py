"""Counts the solutions of an empty board that a half turn or a quarter turn leaves unchanged."""

from collections.abc import Callable

from nqueens_core import published
from nqueens_core.board import Board
from nqueens_core.counting.classes import half_turn_rooks, quarter_turn_rooks
from nqueens_core.counting.first_row.plans import HalfTurn, QuarterTurn
from nqueens_core.counting.plan import Plan
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_COUNTED, checked_size
from nqueens_core.solving.start import is_empty

SYMMETRIES = "half_turn", "quarter_turn"


def count_symmetric(
    board: Board, piece: str, symmetry: str, fundamental: bool, count_plan: Callable[[Plan], int]
) -> int:
    if symmetry not in SYMMETRIES:
        raise InputError(f"symmetry must be 'half_turn' or 'quarter_turn', not {symmetry!r}")
    if fundamental:
        raise InputError("symmetric solutions and fundamental ones are two different counts; ask for one of them")
    if not is_empty(board):
        raise InputError("symmetric solutions are counted on an empty board; this one has pieces or blocked squares")
    n = checked_size(board.n, MOST_COUNTED[piece], f"counting {piece}s")
    if piece == "rook":
        return half_turn_rooks(n) if symmetry == "half_turn" else quarter_turn_rooks(n)
    if symmetry == "half_turn":
        return published.QUEENS_HALF_TURN.checked(n, count_plan(HalfTurn(n)))
    return published.QUEENS_QUARTER_TURN.checked(n, count_plan(QuarterTurn(n)))
