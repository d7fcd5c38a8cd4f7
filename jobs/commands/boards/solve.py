"""Print one solution, all of them or their number, for an empty board or a partly filled one."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import closing
from itertools import islice

from jobs import arguments
from jobs.commands import DONE, FAILED, UNDECIDED
from jobs.commands.boards import board_input
from jobs.phrases import plural
from jobs.workers.dispatch import dispatch
from jobs.workers.local_pool import LocalPool, usable_cpus
from jobs.workers.tasks import Task
from nqueens_core import Board, OutOfTime, find_solution, random_solution
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import search_of
from nqueens_core.drawing import FORMS, check_form
from nqueens_core.errors import InputError
from nqueens_core.limits import SYMMETRIES
from nqueens_core.solving.counting import add_up_here, count_with
from nqueens_core.solving.deadline import Deadline
from nqueens_core.solving.puzzle import Puzzle
from nqueens_core.solving.start import as_board

log = logging.getLogger(__name__)

MOST_PAIRS_NAMED = 10  # `check` names more
SECONDS_TO_START_WORKERS = 1.0  # a shorter count is done in this process


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("size", type=int, nargs="?", metavar="N", help="the size of an empty board")
    meaning = "a board to complete, in any notation, or - for stdin"
    parser.add_argument("--board", type=arguments.path, metavar="FILE", help=meaning)
    board_input.add_arguments(parser)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--all", action="store_true", help="print every solution, in lexicographic order")
    what.add_argument("--count", action="store_true", help="print the number of solutions")
    meaning = (
        "print a random solution. The draw is exactly fair with up to 10 empty rows, and for rooks with few blocked "
        "squares. It is nearly fair for other rooks, and not fair for other queens"
    )
    what.add_argument("--random", action="store_true", help=meaning)
    parser.add_argument(
        "--fundamental",
        action="store_true",
        help="with --all or --count: only one of the solutions that are rotations or reflections of each other",
    )
    parser.add_argument(
        "--symmetry",
        type=lambda name: name.lower().replace("_", "-"),
        choices=[name.replace("_", "-") for name in SYMMETRIES],
        help="with --count: only the solutions of an empty board that this turn leaves unchanged",
    )
    parser.add_argument("--seed", type=int, metavar="S", help="with --random: the same seed gives the same solution")
    parser.add_argument("--format", type=str.lower, choices=FORMS, default="grid")
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="then give up, with exit 3")


def _check_options(options: Namespace) -> None:
    if options.time_limit is not None:
        arguments.positive(options.time_limit, "time_limit")
    if options.fundamental and not (options.all or options.count):
        raise InputError("--fundamental needs --all or --count")
    if options.symmetry and not options.count:
        raise InputError("--symmetry needs --count")
    if options.seed is not None and not options.random:
        raise InputError("--seed needs --random")
    if options.all and options.format in ("csplib", "svg"):
        raise InputError(f"a file of the format {options.format} holds one board; leave out --all")


def _say_what_was_read(start: board_input.Start) -> None:
    """A matrix in which 1 marks an obstacle is taken for pieces, and nothing else would show that."""
    board, n = start.board, start.board.n
    givens = plural(len(board.squares), f"given {start.piece}")
    log.warning("Read a board of %dx%d with %s and %s.", n, n, givens, plural(len(board.blocked), "blocked square"))
    if start.skipped_lines:
        board_input.name_skipped(start.skipped_lines)


def _name_conflicts(start: board_input.Start) -> None:
    board, piece = start.board, start.piece
    conflicts = board.count_conflicts(piece)
    if not conflicts:
        return
    log.error("The given %ss attack each other. Squares are (row, column), from 0:", piece)
    for first, second in sorted(islice(board.iter_conflicts(piece), MOST_PAIRS_NAMED)):
        log.error("%s attacks %s", first, second)
    if conflicts > MOST_PAIRS_NAMED:
        log.error("and %s more", f"{conflicts - MOST_PAIRS_NAMED:,}")
    if start.notation == "matrix":
        log.error("If 1 marks an allowed square, give --empty-mark 1 --blocked-mark 0.")
        log.error("If 1 marks a blocked square, give --blocked-mark 1.")


def _add_up_on_every_core(plan: Plan, deadline: Deadline) -> int:
    """Workers can also be stopped in the middle of a long unit when time is up."""
    if plan.total_work < SECONDS_TO_START_WORKERS:
        return add_up_here(plan, deadline)
    total = 0
    with closing(LocalPool(usable_cpus())) as pool:
        for results in dispatch(pool, (Task(plan, unit, search_of(plan)) for unit in range(plan.units))):
            deadline.check()
            total += sum(sum(result.counts) for _, result in results)
    return total


def _solutions_as_text(board: Board, options: Namespace) -> Iterable[str]:
    if options.all:
        from nqueens_core.solving.batches import iter_batches, iter_text  # it loads Numba

        batches = iter_batches(Puzzle(board, options.piece, Deadline(options.time_limit)), options.fundamental)
        return iter_text(batches, board, options.format, options.piece)
    if options.random:
        solution = random_solution(board, options.piece, seed=options.seed, time_limit=options.time_limit)
    else:
        solution = find_solution(board, options.piece, time_limit=options.time_limit)
    return [] if solution is None else [solution.to_text(options.format, options.piece) + "\n"]


def _print_solutions(board: Board, options: Namespace) -> bool:
    found = False
    for text in _solutions_as_text(board, options):
        print(text, end="", flush=True)
        found = True
    return found


def execute(options: Namespace) -> int:
    _check_options(options)
    start = board_input.starting_board(options)
    options.piece = start.piece
    board = as_board(start.board, options.piece, options.fundamental)
    if not options.count:
        check_form(options.format, board.n)
    if options.board is not None:
        _say_what_was_read(start)
    _name_conflicts(start)
    try:
        if options.count:
            symmetry = options.symmetry.replace("-", "_") if options.symmetry else None
            deadline = Deadline(options.time_limit)
            print(count_with(_add_up_on_every_core, board, options.piece, options.fundamental, deadline, symmetry))
        elif not _print_solutions(board, options):
            log.error("No solution.")
            return FAILED
    except OutOfTime as error:
        log.error("Ran out of time: %s.", error)
        return UNDECIDED
    return DONE
