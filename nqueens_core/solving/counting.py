"""Counts solutions in whichever way is fastest for the board."""

from collections.abc import Callable

from nqueens_core import published
from nqueens_core.board import Board
from nqueens_core.counting.backend import load_backend
from nqueens_core.counting.classes import half_turn_rooks, quarter_turn_rooks, queen_classes, rook_classes
from nqueens_core.counting.first_row.plans import HalfTurn, QuarterTurn
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import search_of
from nqueens_core.errors import InputError
from nqueens_core.limits import LARGEST_PERMANENT, MOST_COUNTED, MOST_HOURS, SYMMETRIES, Piece, Symmetry, checked_size
from nqueens_core.solving.choice import RookCount, faster_color_split, quickest_rook_count
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.puzzle import Puzzle
from nqueens_core.solving.start import as_board, check_searchable, empty_rows, is_empty, open_lines

PlanAdder = Callable[[Plan, Deadline], int]


def count_solutions(
    start: int | Board,
    piece: Piece = "queen",
    *,
    fundamental: bool = False,
    symmetry: Symmetry | None = None,
    time_limit: float | None = None,
) -> int:
    """How many solutions keep the pieces of `start`. It uses one core; `nqueens solve --count` uses them all.

    With `fundamental`, those that a rotation or a reflection turns into each other count as one.
    With `symmetry`, "half_turn" or "quarter_turn", only those that the turn leaves unchanged are counted.
    Rooks with blocked squares raise `ValueError` at once if they are forecast to take over an hour.
    """
    return count_with(add_up_here, start, piece, fundamental, Deadline(time_limit), symmetry)


def add_up_here(plan: Plan, deadline: Deadline) -> int:
    backend = load_backend(plan, search_of(plan))
    total = 0
    for unit in range(plan.units):
        deadline.check()
        total += sum(backend.count(plan.describe(unit)).counts)
    return total


def count_with(
    add_up: PlanAdder,
    start: int | Board,
    piece: Piece,
    fundamental: bool,
    deadline: Deadline,
    symmetry: Symmetry | None = None,
) -> int:
    """As `count_solutions`, with `add_up` to count the units of a plan."""
    board = as_board(start, piece, fundamental)
    if symmetry is not None:
        return _count_symmetric(board, piece, symmetry, fundamental, lambda plan: add_up(plan, deadline))
    puzzle = Puzzle(board, piece, deadline)
    if puzzle.is_ruled_out:
        return 0
    if piece == "rook":
        solutions = rook_count_within_limits(puzzle).count(deadline)
        check_whole_count(board, piece, False, solutions)
        if fundamental:
            solutions = rook_classes(board.n, solutions)
            check_whole_count(board, piece, True, solutions)
        return solutions
    if not is_empty(board):
        return _count_queens_to_complete(add_up, puzzle)

    def count(name: str, known: published.Published) -> int:
        plan = Job.choose(piece, board.n).plans[name]
        return known.checked(board.n, add_up(plan, deadline))

    solutions = count("solutions", published.QUEENS)
    if not fundamental:
        return solutions
    turned = count("half_turn", published.QUEENS_HALF_TURN), count("quarter_turn", published.QUEENS_QUARTER_TURN)
    return queen_classes(board.n, solutions, *turned)


def rook_count_within_limits(puzzle: Puzzle) -> RookCount:
    """For a board that has a solution."""
    checked_size(empty_rows(puzzle.board), MOST_COUNTED["rook"], "counting rooks")
    way = quickest_rook_count(puzzle)
    if way.seconds > MOST_HOURS * 3600:
        raise InputError(
            f"counting these rooks is forecast to pass the limit of {MOST_HOURS} h, or of memory. Past "
            f"{LARGEST_PERMANENT} empty rows, the blocked or the allowed squares must be few, in a narrow band, "
            "or in a few kinds of row or column"
        )
    return way


def _count_queens_to_complete(add_up: PlanAdder, puzzle: Puzzle) -> int:
    board, deadline = puzzle.board, puzzle.deadline
    check_searchable(board)
    from nqueens_core.solving.completion import Search

    search = Search(board, "queen", *open_lines(board))
    total = search.count_some()  # one burst settles most puzzles, which then need no forecast
    if not search.is_finished and (plan := faster_color_split(puzzle, deadline.seconds)):
        return add_up(plan, deadline)
    return total + search.count_the_rest(deadline)


def _count_symmetric(
    board: Board, piece: Piece, symmetry: Symmetry, fundamental: bool, count_plan: Callable[[Plan], int]
) -> int:
    if symmetry not in SYMMETRIES:
        raise InputError(f"symmetry must be 'half_turn' or 'quarter_turn', not {symmetry!r}")
    if fundamental:
        raise InputError("symmetric solutions and fundamental ones are two different counts; ask for one of them")
    if not is_empty(board):
        raise InputError("symmetric solutions are counted on an empty board; this one has pieces or blocked squares")
    n = checked_size(board.n, MOST_COUNTED[piece], f"counting {piece}s")
    if piece == "rook":
        return half_turn_rooks(n) if symmetry == "half_turn" else quarter_turn_rooks(n)
    if symmetry == "half_turn":
        return published.QUEENS_HALF_TURN.checked(n, count_plan(HalfTurn(n)))
    return published.QUEENS_QUARTER_TURN.checked(n, count_plan(QuarterTurn(n)))


def check_whole_count(board: Board, piece: Piece, fundamental: bool, solutions: int) -> None:
    """Raises `Miscount` if another number is published for this board."""
    queens, rooks = published.QUEENS, published.ROOKS
    if fundamental:
        queens, rooks = published.QUEENS_FUNDAMENTAL, published.ROOKS_FUNDAMENTAL
    if is_empty(board):
        (queens if piece == "queen" else rooks).checked(board.n, solutions)
