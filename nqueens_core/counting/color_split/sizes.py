"""How many queens each color can have. Terms with other numbers are zero, so no split includes them."""

from collections.abc import Iterator


def fits_one_color(n: int, queens: int) -> bool:
    """False if so many queens cannot stand on squares of one color.

    Their diagonals r + c differ by 2 or more, as do their r - c, which gives the sum of squares about the
    mean a floor. That sum is twice the rows' and columns' own, which is largest at the board's edges.
    """
    widest = sorted((2 * line - n + 1) ** 2 for line in range(n))[n - queens :]
    return 2 * queens * (queens**2 - 1) <= 3 * sum(widest)


def quarter_sizes(n: int, packed_parity: int = 0) -> Iterator[tuple[int, int]]:
    """How many even and odd rows white can have, so that black is left as many columns as rows of each kind."""
    for odd_queens in range(n // 2 + 1):
        even_queens = odd_queens + (0 if packed_parity else n % 2)
        white = even_queens + odd_queens
        # n=2 keeps its impossible terms, since a plan needs a unit.
        if n == 2 or (fits_one_color(n, white) and fits_one_color(n, n - white)):
            yield even_queens, odd_queens
