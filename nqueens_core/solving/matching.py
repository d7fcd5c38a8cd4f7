"""Places rooks by a matching of the empty rows to the empty columns, or shows that none exists.

Each row first takes any column that is left. A row that finds none takes another row's, which then takes another's in
turn, along the shortest chain that ends at a free column. Where no chain does, there is no solution: that is Berge's
theorem, and the method is Kuhn's. The first pass and each chain cost about a step for each row and each blocked square.
"""

from collections import deque
from random import Random

from nqueens_core.board import Board
from nqueens_core.solving.start import Deadline, all_columns, blocked_by_row, open_lines


def match_rooks(board: Board, deadline: Deadline, seed: int | None = None) -> list[int] | None:
    """The columns of a solution, for a board with no conflict, or None if it has none. A seed shuffles the choice."""
    rows, columns = open_lines(board)
    free = columns[::-1]  # taken from the end, which is quick
    if seed is not None:
        Random(seed).shuffle(free)
    blocked = blocked_by_row(board, deadline)
    row_in: dict[int, int] = {}  # of each column that is taken
    left_out = []
    for row in sorted(blocked, key=lambda row: -len(blocked[row])):  # those with the least choice go first
        deadline.check()
        place = next((i for i in reversed(range(len(free))) if free[i] not in blocked[row]), None)
        if place is None:
            left_out.append(row)
        else:
            row_in[free.pop(place)] = row
    still_free = set(free)
    if not all(_make_room(row, blocked, row_in, still_free, deadline) for row in left_out):
        return None
    # A row with no blocked square can take any column, so it needs no search.
    unblocked = [row for row in rows if row not in blocked]
    row_in.update(zip((column for column in reversed(free) if column in still_free), unblocked, strict=True))
    return all_columns(board, zip(row_in.values(), row_in, strict=True))


def _make_room(
    newcomer: int, blocked: dict[int, set[int]], row_in: dict[int, int], free: set[int], deadline: Deadline
) -> bool:
    """Give this row a column by a breadth-first search for a chain. False if there is none."""
    unseen = set(row_in)
    wanted_by: dict[int, int | None] = {}  # for each column reached, the column of the row that would move there
    waiting: deque[int | None] = deque([None])  # rows, each by the column that it holds. The newcomer holds none.
    while waiting:
        deadline.check()
        held = waiting.popleft()
        barred = blocked[newcomer if held is None else row_in[held]]
        if ends := free - barred:
            free.remove(column := min(ends))
            while held is not None:
                row_in[column], column, held = row_in[held], held, wanted_by[held]
            row_in[column] = newcomer
            return True
        reached = sorted(unseen - barred)
        unseen &= barred
        wanted_by.update(dict.fromkeys(reached, held))
        waiting.extend(reached)
    return False
