"""A block: one box of terms of the color split's sum, described without reference to any search."""

from dataclasses import dataclass

ANY_COLUMN = -1


@dataclass(frozen=True)
class Block:
    """The solutions whose white queens use one set from each of four lists, weighted and added up.

    A set is a bit mask over the lines of one parity: bit i is line 2i or 2i + 1. White queens stand
    on even_rows x packed_columns and on odd_rows x probe_columns; black ones take the lines left over.
    """

    n: int
    even_rows: list[int]
    odd_rows: list[int]
    packed_columns: list[int]
    probe_columns: list[int]
    even_row_weights: list[int]
    packed_weights: list[int]
    probe_weights: list[int]
    packed_parity: int = 0  # of the packed columns. With 1, "white" names the board's other color.
    # One total for each of these masks of probe columns, in which the first black queen on an even row must stand.
    first_queen_in: tuple[int, ...] = (ANY_COLUMN,)

    def lines(self, parity: int) -> int:
        return (self.n + 1 - parity) // 2

    def left_over(self, sets: list[int], parity: int) -> list[int]:
        return [lines ^ (1 << self.lines(parity)) - 1 for lines in sets]
