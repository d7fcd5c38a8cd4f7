"""Counts rooks by the rook polynomial of a few squares: the ways to put 0, 1, 2 and so on rooks on those alone.

If r(k) counts the ways to put k rooks on the blocked squares, then by inclusion and exclusion a board with m empty
rows has the sum of (-1)^k r(k) (m - k)! solutions (Kaplansky and Riordan, 1946). If the squares are the allowed ones,
it has r(m).

The rows are visited in turn. A column is *held* from its first square to its last. Columns whose squares are in the
same rows to come are alike, and make a *group*. A *state* says how many rooks each held group has. So the cost doubles
with each lone column that is held at once, and hardly depends on the board's size. A staircase or a block is one group.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from nqueens_core.limits import MOST_COUNTED, MOST_POLYNOMIAL_BYTES
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.start import transposed

SECONDS_AN_ADDITION, SECONDS_A_BYTE = 0.2e-6, 0.3e-9  # on a typical core
BYTES_A_STATE = 150  # besides its polynomial
# A state is one integer, with a field of so many bits for each held group. A field is named by its lowest bit's place.
FIELD_BITS = MOST_COUNTED["rook"].bit_length()
FIELD_MASK = (1 << FIELD_BITS) - 1


class Group(NamedTuple):
    """Columns that are alike, and that have squares in the row that is being visited."""

    columns: int  # how many
    field: int
    next_field: int | None  # another if they are then like a group that is held, and None if they are done with


class Tour(NamedTuple):
    """An order in which to visit the rows."""

    seconds: float  # forecast, and infinite if the states would not fit in memory
    visits: list[list[Group]]
    width: int  # the bytes of each r(k). With 0, every row must have a rook, so that only the last r(k) is wanted.


def quickest_tour(squares: dict[int, set[int]], deadline: Deadline, *, fills_every_row: bool) -> Tour:
    """`squares` has the columns of each row. Rows and columns may swap their parts, since the count stays the same."""
    # They are numbered afresh, so that their bit masks are short even on a board of a million with many pieces.
    number_of = {column: number for number, column in enumerate(sorted(set[int]().union(*squares.values())))}
    by_row = {row: set(map(number_of.__getitem__, columns)) for row, columns in enumerate(squares.values())}
    tours = (_tour(lines, deadline, fills_every_row) for lines in (by_row, transposed(by_row)))
    return min(tours, key=lambda tour: tour.seconds)


def _tour(squares: dict[int, set[int]], deadline: Deadline, fills_every_row: bool) -> Tour:
    # Enough for any r(k), since each row has no rook or one on any of its squares.
    width = int(sum(math.log2(1 + len(columns)) for columns in squares.values())) // 8 + 2
    seconds, states, visits = 0.0, 1, []
    for groups, most_states in _visits(squares):
        deadline.check()
        visits.append(groups)
        size, choices = width if fills_every_row else width * len(visits), 1 + len(groups)
        seconds += states * choices * (SECONDS_AN_ADDITION + size * SECONDS_A_BYTE)
        states = min(states * choices, most_states)
        if 2 * states * (BYTES_A_STATE + size) > MOST_POLYNOMIAL_BYTES:  # those before a row and those after it
            return Tour(math.inf, [], width)
    return Tour(seconds, visits, 0 if fills_every_row else width)


def _visits(squares: dict[int, set[int]]) -> Iterator[tuple[list[Group], int]]:
    """The groups of each row, and the most states that there can be after it."""
    # A group is named by the bit mask of its rows to come.
    group_of = {column: _mask(rows) for column, rows in transposed(squares).items()}
    field_of: dict[int, int] = {}  # of each held group
    most_rooks: dict[int, int] = defaultdict(int)  # likewise
    for row in _neighbors_together(squares):
        groups, fields_in_use = [], set(field_of.values())
        new_fields = (field for field in count(0, FIELD_BITS) if field not in fields_in_use)
        for name, columns in Counter(group_of[column] for column in squares[row]).items():
            field = field_of.pop(name) if name in field_of else next(new_fields)
            rooks = min(columns, most_rooks.pop(name, 0) + 1)
            if next_name := name ^ 1 << row:
                most_rooks[next_name] += rooks
            groups.append(Group(columns, field, field_of.setdefault(next_name, field) if next_name else None))
        for column in squares[row]:
            group_of[column] ^= 1 << row
        yield groups, math.prod(1 + rooks for rooks in most_rooks.values())


def _mask(lines: set[int]) -> int:
    return sum(1 << line for line in lines)


def _neighbors_together(squares: dict[int, set[int]]) -> Iterator[int]:
    """Each row. The next is always the neighbor that leaves the fewest columns held."""
    rows_to_come, masks = transposed(squares), {row: _mask(columns) for row, columns in squares.items()}
    unvisited = dict.fromkeys(sorted(squares, key=lambda row: len(squares[row])))
    neighbors: dict[int, None] = {}  # the rows with a square in a held column, the newest last
    # Two masks of columns: those that have been visited, and those with more than one row to come.
    seen, lasting = 0, _mask({column for column, rows in rows_to_come.items() if len(rows) > 1})

    def growth(row: int) -> int:
        return (masks[row] & lasting).bit_count() - (masks[row] & seen).bit_count()

    while unvisited:
        row = min(reversed(neighbors), key=growth) if neighbors else next(iter(unvisited))
        for column in squares[row]:
            if not seen >> column & 1:
                neighbors.update(dict.fromkeys(rows_to_come[column]))
            rows_to_come[column].remove(row)
            if len(rows_to_come[column]) == 1:
                lasting ^= 1 << column
        seen |= masks[row]
        del unvisited[row], neighbors[row]
        yield row


def _polynomial(tour: Tour, deadline: Deadline) -> int:
    """It is one long integer with `width` bytes for each r(k), so that Python adds two of them in one step."""
    polynomials = {0: 1}  # by state
    for groups in tour.visits:
        moving = [(field, to) for _, field, to in groups if to not in (field, None)]
        staying = ~sum(FIELD_MASK << field for _, field, to in groups if to != field)
        choices = [(columns, field, 0 if to is None else 1 << to) for columns, field, to in groups]
        following: dict[int, int] = defaultdict(int)
        for state, polynomial in polynomials.items():
            deadline.check()
            next_state = state & staying
            for field, to in moving:
                next_state += (state >> field & FIELD_MASK) << to
            if tour.width:  # the row may go without a rook
                following[next_state] += polynomial
            with_one_more_rook = polynomial << 8 * tour.width
            for columns, field, one_rook in choices:
                if free := columns - (state >> field & FIELD_MASK):
                    following[next_state + one_rook] += with_one_more_rook * free if free > 1 else with_one_more_rook
        polynomials = following
    return polynomials[0]


def count_avoiding(tour: Tour, empty_rows: int, deadline: Deadline) -> int:
    """For a tour of the blocked squares."""
    packed = _polynomial(tour, deadline).to_bytes(tour.width * (len(tour.visits) + 1), "little")
    numbers = (
        int.from_bytes(packed[start : start + tour.width], "little") for start in range(0, len(packed), tour.width)
    )
    return sum((-ways if k % 2 else ways) * math.factorial(empty_rows - k) for k, ways in enumerate(numbers))


def count_within(tour: Tour, deadline: Deadline) -> int:
    """For a tour that fills every row, of the allowed squares of a board that has a solution."""
    return _polynomial(tour, deadline)
