"""Places rooks by a matching of the empty rows to the empty columns, or shows that none exists.

Each row first takes any column that is left. A row that finds none takes another row's, which then takes another's in
turn, along the shortest chain that ends at a free column. Where no chain does, there is no solution: that is Berge's
theorem, and the method is Kuhn's. The first pass and each chain cost about a step for each row and each blocked square.
"""

from collections import defaultdict, deque
from random import Random

from nqueens_core.board import Board
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.start import all_columns, blocked_by_row, open_lines


def match_rooks(board: Board, deadline: Deadline, seed: int | None = None) -> list[int] | None:
    """The columns of a solution, for a board with no conflict, or None if it has none. A seed shuffles the choice."""
    rows, columns = open_lines(board)
    free = columns[::-1]  # taken from the end, which is quick
    random = None if seed is None else Random(seed)
    blocked = blocked_by_row(board, deadline)
    row_in: dict[int, int] = {}  # of each column that is taken
    left_out = []
    for row in sorted(blocked, key=lambda row: -len(blocked[row])):  # those with the least choice go first
        deadline.check()
        place = _place_of_an_allowed_column(free, blocked[row], random)
        if place is None:
            left_out.append(row)
        else:
            row_in[free.pop(place)] = row
    still_free = set(free)
    if not all(_make_room(row, blocked, row_in, still_free, deadline) for row in left_out):
        return None
    # A row with no blocked square can take any column, so it needs no search.
    unblocked = [row for row in rows if row not in blocked]
    if random:
        random.shuffle(unblocked)
    row_in.update(zip((column for column in reversed(free) if column in still_free), unblocked, strict=True))
    return all_columns(board, zip(row_in.values(), row_in, strict=True))


def _place_of_an_allowed_column(free: list[int], barred: set[int], random: Random | None) -> int | None:
    """The last in the list. With `random`, the list is shuffled as far as it is read, so each has the same chance.

    Every solution of a staircase then has the same chance too, which stirring would be slow to bring about.
    """
    for place in reversed(range(len(free))):
        if random:
            other = random.randrange(place + 1)
            free[place], free[other] = free[other], free[place]
        if free[place] not in barred:
            return place
    return None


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


def useful_squares(board: Board, solution: list[int], deadline: Deadline) -> dict[int, set[int]]:
    """For each empty row, the columns that some solution uses, given one solution (Dulmage and Mendelsohn, 1958).

    A rook can take another's column only if a chain of such moves leads from that rook back to the first one's column.
    """
    (rows, columns), blocked = open_lines(board), blocked_by_row(board, deadline)
    bit_of = {column: 1 << place for place, column in enumerate(columns)}
    every_column = sum(bit_of.values())
    # By each rook's column, a bit mask of the columns that its chains reach. Warshall's algorithm extends them.
    reach = {solution[row]: every_column - sum(map(bit_of.__getitem__, blocked.get(row, ()))) for row in rows}
    for middle, bit in bit_of.items():
        deadline.check()
        onward = reach[middle]
        for column in columns:
            if reach[column] & bit:
                reach[column] |= onward
    loops = defaultdict(set)  # the columns that lead to each other are those that reach the same ones
    for column in columns:
        loops[reach[column]].add(column)
    return {row: loops[reach[solution[row]]].difference(blocked.get(row, ())) for row in rows}
