"""Print one solution, all of them or their number, for an empty board or a partly filled one."""

import logging
from argparse import ArgumentParser, Namespace
from contextlib import closing

from jobs.commands import options as shared
from jobs.commands.boards import board_input
from jobs.errors import DONE, FAILED, UNDECIDED
from jobs.workers.dispatch import dispatch
from jobs.workers.local_pool import LocalPool, usable_cpus
from jobs.workers.tasks import Task
from nqueens_core import Board, OutOfTime, count_solutions, find_solution, iter_solutions
from nqueens_core.counting.job import Job
from nqueens_core.counting.registry import METHODS, backend_of
from nqueens_core.drawing import FORMS, check_form
from nqueens_core.errors import InputError
from nqueens_core.solving import Deadline

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("size", type=shared.whole_number(0), nargs="?", metavar="N", help="the size of an empty board")
    parser.add_argument("--board", metavar="FILE", help="a board to complete, in any notation, or - for stdin")
    board_input.add_arguments(parser)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--all", action="store_true", help="print every solution, in lexicographic order")
    what.add_argument("--count", action="store_true", help="print the number of solutions")
    parser.add_argument("--format", type=str.lower, choices=FORMS, default="grid")
    parser.add_argument("--time-limit", type=shared.seconds, metavar="SECONDS", help="then give up, with exit 3")


def _board(options: Namespace) -> Board:
    sizes = {options.size, options.n} - {None}
    if len(sizes) > 1:
        raise InputError(f"the size is given as both {options.size} and {options.n}")
    if options.board is not None:
        return board_input.read_board(options.board, next(iter(sizes), None), options.base)
    if not sizes:
        raise InputError("give a size N, or --board FILE")
    return Board(*sizes)


def _count(board: Board, options: Namespace) -> int:
    if options.piece == "rook" or board.squares or board.blocked or board.n < METHODS["color-split"].fastest_from:
        return count_solutions(board, options.piece, time_limit=options.time_limit)
    # Workers use every core, and can be stopped in the middle of a unit when time is up.
    plan, deadline, total = Job.choose("queen", board.n).plans["solutions"], Deadline(options.time_limit), 0
    with closing(LocalPool(usable_cpus())) as pool:
        for results in dispatch(pool, (Task(plan, unit, backend_of(plan)) for unit in range(plan.units))):
            deadline.check()
            total += sum(sum(result.counts) for _, result in results)
    return total


def _print_solutions(board: Board, options: Namespace) -> bool:
    check_form(options.format, board.n)
    if options.all and options.format == "svg":
        raise InputError("an SVG file holds one board; leave out --all")
    if options.all:
        solutions = iter_solutions(board, options.piece, time_limit=options.time_limit)
    else:
        solutions = filter(None, [find_solution(board, options.piece, time_limit=options.time_limit)])
    found = False
    for solution in solutions:
        print("\n" * (found and options.format == "grid") + solution.to_text(options.format, options.piece), flush=True)
        found = True
    return found


def execute(options: Namespace) -> int:
    board = _board(options)
    try:
        if options.count:
            print(_count(board, options))
        elif not _print_solutions(board, options):
            log.error("No solution.")
            return FAILED
    except OutOfTime as error:
        log.error("Ran out of time: %s.", error)
        return UNDECIDED
    return DONE
