"""Counts rooks by the rook polynomial of a few squares: the ways to put 0, 1, 2 and so on rooks on those alone.

If r(k) counts the ways to put k rooks on the blocked squares, then by inclusion and exclusion a board with m empty
rows has the sum of (-1)^k r(k) (m - k)! solutions (Kaplansky and Riordan, 1946). If the squares are the allowed ones,
it has r(m).

The rows are visited in turn. A column is *held* from its first square to its last, and a *state* says which of the held
columns have a rook. So the cost doubles with each column that is held at once, and hardly depends on the board's size.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nqueens_core.limits import MOST_POLYNOMIAL_BYTES
from nqueens_core.solving.start import Deadline, transposed

SECONDS_AN_ADDITION, SECONDS_A_BYTE = 0.2e-6, 0.3e-9  # on a typical core
BYTES_A_STATE = 150  # besides its polynomial


class Visit(NamedTuple):
    columns: set[int]  # of one row's squares
    done_with: list[int]  # those in which no later row has a square


class Tour(NamedTuple):
    """An order in which to visit the rows."""

    seconds: float  # forecast, and infinite if the states would not fit in memory
    visits: list[Visit]


def quickest_tour(squares: dict[int, set[int]]) -> Tour:
    """`squares` has the columns of each row. Rows and columns may swap their parts, since the count stays the same."""
    return min(_tour(squares), _tour(transposed(squares)), key=lambda tour: tour.seconds)


def _bytes_a_number(rows: Iterable[set[int]]) -> int:
    """Enough for any r(k), since each row has no rook or one on any of its squares."""
    return int(sum(math.log2(1 + len(columns)) for columns in rows)) // 8 + 2


def _tour(squares: dict[int, set[int]]) -> Tour:
    width = _bytes_a_number(squares.values())
    seconds, states, visits = 0.0, 1, []
    for visit, held in _neighbors_together(squares):
        visits.append(visit)
        size, choices = width * len(visits), 1 + len(visit.columns)
        seconds += states * choices * (SECONDS_AN_ADDITION + size * SECONDS_A_BYTE)
        states = min(states * choices, 1 << held)
        if 2 * states * (BYTES_A_STATE + size) > MOST_POLYNOMIAL_BYTES:  # those before a row and those after it
            return Tour(math.inf, [])
    return Tour(seconds, visits)


def _neighbors_together(squares: dict[int, set[int]]) -> Iterator[tuple[Visit, int]]:
    """Each row, and how many columns are held after it. The next is always the neighbor that leaves the fewest."""
    rows_to_come = transposed(squares)
    unvisited = dict.fromkeys(sorted(squares, key=lambda row: len(squares[row])))
    neighbors: dict[int, None] = {}  # the rows with a square in a held column, the newest last
    held: set[int] = set()

    def growth(row: int) -> int:
        return sum((len(rows_to_come[column]) > 1) - (column in held) for column in squares[row])

    while unvisited:
        row = min(reversed(neighbors), key=growth) if neighbors else next(iter(unvisited))
        for column in squares[row] - held:
            neighbors.update(dict.fromkeys(rows_to_come[column]))
        for column in squares[row]:
            rows_to_come[column].remove(row)
        del unvisited[row], neighbors[row]
        done_with = [column for column in squares[row] if not rows_to_come[column]]
        held = (held | squares[row]).difference(done_with)
        yield Visit(squares[row], done_with), len(held)


def rook_numbers(tour: Tour, deadline: Deadline) -> list[int]:
    """r(0), r(1) and so on, up to the number of rows that are visited."""
    # A polynomial is one long integer with `width` bytes for each r(k), so that Python adds two of them in one step.
    width = _bytes_a_number(visit.columns for visit in tour.visits)
    bit_of: dict[int, int] = {}
    polynomials = {0: 1}  # by state
    for columns, done_with in tour.visits:
        bits = [bit_of.setdefault(column, 1 << len(bit_of)) for column in columns]
        still_held = ~sum(bit_of[column] for column in done_with)
        following: dict[int, int] = defaultdict(int)
        for taken, polynomial in polynomials.items():
            deadline.check()
            following[taken & still_held] += polynomial
            with_one_more_rook = polynomial << 8 * width
            for bit in bits:
                if not taken & bit:
                    following[(taken | bit) & still_held] += with_one_more_rook
        polynomials = following
    packed = polynomials[0].to_bytes(width * (len(tour.visits) + 1), "little")
    return [int.from_bytes(packed[start : start + width], "little") for start in range(0, len(packed), width)]


def count_avoiding(tour: Tour, empty_rows: int, deadline: Deadline) -> int:
    """For a tour of the blocked squares."""
    numbers = enumerate(rook_numbers(tour, deadline))
    return sum((-ways if k % 2 else ways) * math.factorial(empty_rows - k) for k, ways in numbers)


def count_within(tour: Tour, empty_rows: int, deadline: Deadline) -> int:
    """For a tour of the allowed squares, of which every empty row and column has one."""
    return rook_numbers(tour, deadline)[empty_rows]
