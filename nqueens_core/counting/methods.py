"""Which plans count a board."""

from dataclasses import dataclass
from functools import cache

from nqueens_core.counting.color_split import ColorSplit, ColorSplitByFirstRow
from nqueens_core.counting.first_row import FirstRow, HalfTurn, QuarterTurn, RookSearch
from nqueens_core.counting.plan import Plan
from nqueens_core.limits import MOST_COUNTED, MOST_ROOKS_SEARCHED, check_piece, checked_size

METHODS = ("auto", "first-row", "color-split")
FIRST_COLOR_SPLIT = 16


@dataclass(frozen=True, order=True)
class Job:
    """All the counting behind one row of a table."""

    piece: str
    n: int
    method: str  # first-row, color-split or formula
    by_first_row: bool

    @classmethod
    def choose(cls, piece: str, n: int, method: str = "auto", by_first_row: bool = False) -> "Job":
        check_piece(piece)
        n = checked_size(n, MOST_COUNTED[piece], f"counting {piece}s")
        if piece == "rook":
            if method == "color-split" or by_first_row:
                raise ValueError(f"{'--by-first-row' if by_first_row else 'color-split'} is for queens, not rooks")
            if method == "first-row":
                return cls(piece, checked_size(n, MOST_ROOKS_SEARCHED, "searching rooks"), method, False)
            return cls(piece, n, "formula", False)
        if method not in METHODS:
            raise ValueError(f"queens have no method {method!r}")
        if method == "auto":
            method = "color-split" if n >= FIRST_COLOR_SPLIT else "first-row"
        return cls(piece, n, method, n > 0 and (by_first_row or method == "first-row"))

    @property
    def plans(self) -> list[Plan]:
        """For the solutions, and then for queens the half-turn and the quarter-turn ones."""
        if self.piece == "rook":
            return [] if self.method == "formula" else [shared_plan(RookSearch(self.n))]
        color_split = ColorSplitByFirstRow if self.by_first_row else ColorSplit
        solutions = FirstRow(self.n) if self.method == "first-row" else color_split(self.n)
        return [shared_plan(plan) for plan in (solutions, HalfTurn(self.n), QuarterTurn(self.n))]

    def __str__(self) -> str:
        return f"{self.piece}s n={self.n}"


@cache
def shared_plan(plan: Plan) -> Plan:
    """This process's first plan equal to this one, which has its tiles already worked out."""
    return plan
