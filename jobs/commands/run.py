"""Count the solutions for each n, write the tables and print them."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from jobs.batch.driver import Run
from jobs.batch.schedule import WHOLE, Shard
from jobs.commands import options as shared
from jobs.commands.signals import Stopped
from jobs.errors import DONE
from jobs.ledger.store import open_ledger
from jobs.tables.folder import Tables
from nqueens_core.counting.job import METHOD_CHOICES, Job
from nqueens_core.errors import InputError


def _shard(text: str) -> Shard:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or int(match[1]) >= int(match[2]):
        raise ArgumentTypeError(f"{text!r} is not I/K with I from 0 to K-1")
    return Shard(int(match[1]), int(match[2]))


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--max-n", type=shared.whole_number(0), required=True, metavar="N", help="the largest board")
    parser.add_argument(
        "--min-n", type=shared.whole_number(0), default=1, metavar="N", help="the smallest (default: 1)"
    )
    shared.add_piece(parser)
    parser.add_argument(
        "--method",
        type=str.lower,
        choices=METHOD_CHOICES,
        default="auto",
        help="auto takes color-split from n=16, and n! for rooks",
    )
    shared.add_out(parser)
    parser.add_argument("--by-first-row", action="store_true", help="also count by the first-row queen's column")
    parser.add_argument("--fresh", action="store_true", help="recount what is stored")
    parser.add_argument(
        "--shard", type=_shard, default=WHOLE, metavar="I/K", help="count part I of K, from 0, for `merge`"
    )
    shared.add_pool(parser)


def execute(options: Namespace) -> int:
    if options.min_n > options.max_n:
        raise InputError(f"--min-n {options.min_n} is above --max-n {options.max_n}")
    sizes = range(options.min_n, options.max_n + 1)
    jobs = [Job.choose(options.piece, n, options.method, options.by_first_row) for n in reversed(sizes)][::-1]
    shared.make_writable_folder(options.out)
    try:
        with shared.open_pool(options) as pool, open_ledger(options.out, write=True) as ledger:
            tables = Tables(options.out)
            Run(jobs, options.shard, options.fresh, ledger, tables).complete(pool)
    except Stopped as stop:
        stop.add_note("Finished units are saved; the same command resumes.")
        raise
    if options.shard != WHOLE:
        print(
            f"Shard {options.shard} is stored in {options.out}. `nqueens merge` makes the tables from all the shards."
        )
        return DONE
    print(tables.show(f"{options.piece}s", list(sizes)))
    if options.by_first_row:
        print(f"\n{tables.show('queens_first_row', list(sizes))}")
    return DONE
