"""What one call has been asked, and what it has found out so far."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

from nqueens_core.board import Board
from nqueens_core.limits import Piece
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.matching import match_rooks
from nqueens_core.solving.start import has_a_blocked_line

if TYPE_CHECKING:
    from nqueens_core.solving.completion import Forecast

# Of the completion search, on the typical core of `Stratum.work`: n=16 with a queen on (0, 7) is 107 million steps, and
# took 5.9 s.
SECONDS_A_STEP = 55e-9


class Puzzle:
    """The matching and the forecast are costly, so each is worked out at most once."""

    def __init__(self, board: Board, piece: Piece, deadline: Deadline) -> None:
        self.board, self.piece, self.deadline = board, piece, deadline

    @cached_property
    def is_plainly_unsolvable(self) -> bool:
        """For rooks, the matching sees a blocked line as quickly."""
        return bool(self.board.count_conflicts(self.piece)) or (
            self.piece == "queen" and has_a_blocked_line(self.board)
        )

    @cached_property
    def matching(self) -> list[int] | None:
        """The columns of one solution for rooks, if there is any."""
        return None if self.is_plainly_unsolvable else match_rooks(self.board, self.deadline)

    @property
    def is_ruled_out(self) -> bool:
        """Whether it takes no search to see that there is no solution. For rooks it never takes one."""
        if self.piece == "rook" and self.board.blocked:
            return self.matching is None
        return self.is_plainly_unsolvable

    @cached_property
    def forecast(self) -> "Forecast":
        """Of the completion search, for a board that is not ruled out."""
        from nqueens_core.solving.completion import forecast  # it loads Numba

        return forecast(self.board, self.piece, self.deadline)

    @property
    def seconds_to_search(self) -> float:
        """Rooks that are not ruled out have a solution, so a forecast that has met none says nothing of the time."""
        if self.piece == "rook" and self.forecast.solutions == 0:
            return math.inf
        return self.forecast.steps * SECONDS_A_STEP
