"""Draws a solution for rooks among blocked squares, so that each is as likely as any other.

Shuffling until no rook is blocked is exact, but it may take too many tries. Stirring a solution always ends, and comes
closer to fair the longer it goes on. It uses the directed loops of Sandvik and Moessner (2006).
"""

from random import Random

from nqueens_core.board import Board
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.start import all_columns, blocked_by_row, open_lines

# Another value for any of these would change the solution that a seed gives.
FEWEST_PICKS, PICKS_A_ROW = 5_000, 20  # of a column, after which shuffling gives up
LOOPS_A_ROW, LONGEST_LOOP_A_ROW = 10, 20
MOVES_IN_ALL, FEWEST_LOOPS = 2_000_000, 5  # roughly, for the large boards on which one loop moves most of the rooks
STEPS_BETWEEN_LOOKS = 4096  # at the time limit


def shuffled_until_it_fits(board: Board, deadline: Deadline, random: Random) -> list[int] | None:
    """A solution's columns, or None if it gives up. It starts again at the first rook that is blocked."""
    (rows, columns), blocked = open_lines(board), blocked_by_row(board, deadline)
    fussy_rows = sorted(blocked, key=lambda row: -len(blocked[row]))  # so that a shuffle fails early
    barred, placed = [blocked[row] for row in fussy_rows], 0
    for pick in range(FEWEST_PICKS + PICKS_A_ROW * len(fussy_rows)):
        if placed == len(fussy_rows):
            rest = columns[placed:]
            random.shuffle(rest)
            other_rows = [row for row in rows if row not in blocked]
            return all_columns(board, zip(fussy_rows + other_rows, columns[:placed] + rest, strict=True))
        if pick % STEPS_BETWEEN_LOOKS == 0:
            deadline.check()
        other = random.randrange(placed, len(columns))
        columns[placed], columns[other] = columns[other], columns[placed]
        placed = 0 if columns[placed] in barred[placed] else placed + 1
    return None


def stirred(board: Board, solution: list[int], deadline: Deadline, random: Random) -> list[int]:
    """Another solution, after many loops.

    In a loop, a rook leaves its column for any that it may take. The rook that was there does the same, and so on,
    until one takes the column that was left. The way back has the same chance, so no solution is favored. That holds
    only if the number of loops is fixed beforehand, and a loop that grows too long is undone.
    """
    (rows, columns), blocked = open_lines(board), blocked_by_row(board, deadline)
    row_in = {solution[row]: row for row in rows}
    # Any other row picks among all the columns, until it has one that is not blocked.
    few_choices = {
        row: [column for column in columns if column not in barred]
        for row, barred in blocked.items()
        if 2 * len(barred) > len(columns)
    }

    def allowed_column(row: int) -> int:
        while True:
            column = random.choice(few_choices.get(row, columns))
            if column not in blocked.get(row, ()):
                return column

    def loop() -> dict[int, int]:
        """The new row of each column that it changes."""
        left = random.choice(columns)
        row, moves = row_in[left], dict[int, int]()
        for move in range(LONGEST_LOOP_A_ROW * len(rows)):
            if move % STEPS_BETWEEN_LOOKS == 0:
                deadline.check()
            column = allowed_column(row)
            moves[column], row = row, moves.get(column, row_in[column])
            if column == left:
                return moves
        return {}

    choices_a_row = len(columns) - sum(map(len, blocked.values())) // len(rows)  # a loop has about as many moves
    for _ in range(min(LOOPS_A_ROW * len(rows), max(FEWEST_LOOPS, MOVES_IN_ALL // choices_a_row))):
        row_in.update(loop())
    return all_columns(board, zip(row_in.values(), row_in, strict=True))
