"""A job: all the counting behind one row of a table."""

from dataclasses import dataclass
from typing import Final, Literal, get_args

from nqueens_core.counting.first_row.plans import HalfTurn, QuarterTurn, RookSearch
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import METHODS, UnknownSplit, plan_named
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_COUNTED, MOST_ROOKS_SEARCHED, check_piece, checked_size

Method = Literal["auto", "first-row", "color-split", "shared-lists"]  # what a caller may ask for
METHOD_CHOICES = get_args(Method)
AUTO: Final = "auto"
FORMULA = "formula"


@dataclass(frozen=True, order=True)
class Job:
    piece: str
    n: int
    method: str  # one of METHODS, or FORMULA
    by_first_row: bool
    splits: tuple[tuple[str, str], ...]  # each count's column in the table, and the split that counts it

    @classmethod
    def choose(cls, piece: str, n: int, method: str = AUTO, by_first_row: bool = False) -> "Job":
        """A new job, with this version's splits."""
        check_piece(piece)
        n = checked_size(n, MOST_COUNTED[piece], f"counting {piece}s")
        if method not in METHOD_CHOICES:
            raise InputError(f"method must be one of {', '.join(METHOD_CHOICES)}, not {method!r}")
        return _rook_job(n, method, by_first_row) if piece == "rook" else _queen_job(n, method, by_first_row)

    @property
    def plans(self) -> dict[str, Plan]:
        """By count: `solutions`, and for queens `half_turn` and `quarter_turn`. A formula has none."""
        return {count: plan_named(split) for count, split in self.splits}

    @property
    def is_known(self) -> bool:
        """False for a stored job with a split that this version lacks, and so no `plans`."""
        try:
            self.plans  # noqa: B018
        except UnknownSplit:
            return False
        return True

    def __str__(self) -> str:
        return f"{self.piece}s n={self.n}"


def _rook_job(n: int, method: str, by_first_row: bool) -> Job:
    if by_first_row:
        raise InputError("by_first_row is for queens, not rooks", "by_first_row")
    if method not in (AUTO, "first-row"):
        raise InputError(f"{method} is for queens, not rooks")
    if method == AUTO:
        return Job("rook", n, FORMULA, False, ())
    checked_size(n, MOST_ROOKS_SEARCHED, "searching rooks")
    return Job("rook", n, method, False, (("solutions", RookSearch(n).split),))


def _queen_job(n: int, method: str, by_first_row: bool) -> Job:
    able = [name for name, known in METHODS.items() if known.plan_by_first_row or not by_first_row]
    if method == AUTO:
        method = [name for name in able if METHODS[name].auto_from <= n][-1]
    # The method first-row gives those counts at no cost, and n=0 has no first row.
    by_first_row = n > 0 and (by_first_row or method == "first-row")
    solutions = METHODS[method].plan_by_first_row if by_first_row else METHODS[method].plan
    if solutions is None:
        raise InputError(f"{method} cannot count by_first_row; {' or '.join(able)} can", "by_first_row")
    plans: dict[str, type[Plan]] = {"solutions": solutions, "half_turn": HalfTurn, "quarter_turn": QuarterTurn}
    return Job("queen", n, method, by_first_row, tuple((count, plan(n).split) for count, plan in plans.items()))
