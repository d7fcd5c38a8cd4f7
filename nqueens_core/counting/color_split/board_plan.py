"""The color split of a board with pieces or blocked squares. Both only narrow the squares allowed in each row.

Such a board has no symmetry to use, so it has about eight times the empty board's terms. But a piece settles the
color of its row and of its column, which leaves a quarter of them. No ledger stores these units, so they may change.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING

from nqueens_core.counting.color_split.block import AllowedSquares, MaskedBlock, quarter_sizes
from nqueens_core.counting.color_split.join.plans import ColorSplit, TileFamily, Tiles, cut

if TYPE_CHECKING:  # it loads the reader of boards, which would slow the start of every run and worker
    from nqueens_core.board import Board


def allowed_columns(board: "Board") -> list[int]:
    """A bit mask for each row: a given queen's own square, and those that are neither blocked nor attacked."""
    allowed = [(1 << board.n) - 1] * board.n
    for row, column in board.blocked:
        allowed[row] &= ~(1 << column)
    for row, column in board.squares:
        for other in range(board.n):
            queen, distance = 1 << column, abs(other - row)
            allowed[other] &= ~(queen | queen << distance | queen >> distance) if distance else queen
    return allowed


def allowed_squares(board: "Board") -> AllowedSquares:
    """The same, with one mask for a row's even columns and one for its odd ones."""

    def of_parity(mask: int, parity: int) -> int:
        return sum(1 << column // 2 for column in range(parity, board.n, 2) if mask >> column & 1)

    return tuple((of_parity(mask, 0), of_parity(mask, 1)) for mask in allowed_columns(board))


def _white_sets(size: int, can_be_white: Sequence[int], can_be_black: Sequence[int]) -> list[int]:
    """The sets of so many lines that white can take, such that black can take the rest."""
    lines = list(enumerate(zip(can_be_white, can_be_black, strict=True)))
    forced = sum(1 << line for line, (_, black) in lines if not black)
    optional = [1 << line for line, (white, black) in lines if white and black]
    if size < forced.bit_count():
        return []
    return sorted(forced | sum(chosen) for chosen in combinations(optional, size - forced.bit_count()))


class _BoardFamily(TileFamily):
    def __init__(self, allowed: AllowedSquares, even_queens: int, odd_queens: int) -> None:
        choices = [even.bit_count() + odd.bit_count() for even, odd in allowed]
        given = Counter((row % 2, odd > 0) for row, (_, odd) in enumerate(allowed) if choices[row] == 1)
        quarters = (0, False), (1, True), (0, True), (1, False)  # by the parities of their rows and columns
        super().__init__(len(allowed), even_queens, odd_queens, [given[quarter] for quarter in quarters])

        def row_sets(parity: int, size: int) -> Tiles:
            rows = allowed[parity::2]
            sets = _white_sets(size, [row[parity] for row in rows], [row[1 - parity] for row in rows])
            return cut(sets, self.tile_size)

        def column_sets(parity: int, size: int) -> Tiles:
            def reached_from(rows: AllowedSquares) -> list[bool]:
                return [any(row[parity] >> line & 1 for row in rows) for line in range(len(allowed[parity::2]))]

            sets = _white_sets(size, reached_from(allowed[parity::2]), reached_from(allowed[1 - parity :: 2]))
            return cut(sets, self.tile_size)

        self.even_rows, self.odd_rows = row_sets(0, even_queens), row_sets(1, odd_queens)
        self.packed_columns, self.probe_columns = column_sets(0, even_queens), column_sets(1, odd_queens)

        # Tiles bound memory, so they were sized as if every open square were allowed. The forecast wants the mean.
        open_rows = [count for count in choices if count != 1]
        density = min(1, sum(open_rows) / max(1, len(open_rows)) ** 2)
        self.placements = [
            max(1, round(most * density**queens)) for most, queens in zip(self.placements, self.to_place, strict=True)
        ]

    def leading_tiles(self) -> Sequence[int]:
        return super().leading_tiles() if self.odd_rows and self.packed_columns and self.probe_columns else ()

    def weight(self, even: int, odd: int, packed: int, probe: int) -> int:
        return 1


@dataclass(frozen=True)
class BoardColorSplit(ColorSplit):
    """Counts the solutions that stand on allowed squares only. It may have no unit, and then there is no solution."""

    name = "color-split-of-a-board"
    allowed: AllowedSquares

    def _families(self) -> list[TileFamily]:
        return [_BoardFamily(self.allowed, *sizes) for sizes in quarter_sizes(self.n)]

    def describe(self, unit: int) -> MaskedBlock:
        return MaskedBlock(**vars(super().describe(unit)), allowed=self.allowed)

    def __reduce__(self) -> tuple[Callable[..., "BoardColorSplit"], tuple[AllowedSquares]]:
        return plan_for, (self.allowed,)


@lru_cache(maxsize=1)
def plan_for(allowed: AllowedSquares) -> BoardColorSplit:
    """Remembered, so that a worker works out the tiles once and not for every unit."""
    return BoardColorSplit(len(allowed), allowed)
