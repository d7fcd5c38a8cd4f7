"""Audit stored results, and recount random units with independent code."""

import random
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from jobs.batch.audit import Audit
from jobs.batch.progress import progress
from jobs.commands import options as shared
from jobs.errors import DONE, Failure
from jobs.ledger.store import FILE_NAME, Ledger, open_ledger
from jobs.tables.folder import COLUMNS, FORMATS
from jobs.workers.dispatch import dispatch
from nqueens_core.errors import InputError


def _sample_size(text: str) -> int | None:
    return None if text.lower() == "all" else shared.whole_number(0)(text)


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_out(parser)
    parser.add_argument(
        "--sample", type=_sample_size, default=20, metavar="K|all", help="units to recount (default: 20)"
    )
    parser.add_argument("--seed", type=int, help="choose the same units each time")
    shared.add_pool(parser)


def _recount(audit: Audit, ledger: Ledger, options: Namespace) -> None:
    size = audit.stored_units if options.sample is None else min(options.sample, audit.stored_units)
    agreed = 0
    with shared.open_pool(options) as pool, progress(size) as bar:
        for results in dispatch(pool, audit.sample(size, random.Random(options.seed))):
            for task, result in results:
                record = ledger.record(task.plan.split, task.unit)
                assert record
                assert record.result
                if record.result.counts == result.counts:
                    agreed += 1
                else:
                    audit.problems.append(f"{task} is stored as {record.result.counts} but recounts as {result.counts}")
                bar.advance("recounting", 1, result.cpu_seconds)
    audit.notes.append(f"recounted {size:,} of {audit.stored_units:,} units with independent code: {agreed:,} agree")


def execute(options: Namespace) -> int:
    has_ledger = (options.out / FILE_NAME).is_file()
    if not has_ledger and not any(
        (options.out / f"{name}{suffix}").is_file() for name in COLUMNS for suffix in FORMATS
    ):
        raise InputError(f"{options.out} holds no tables and no ledger")
    with open_ledger(options.out, write=False) if has_ledger else nullcontext() as ledger:
        try:
            audit = Audit(options.out, ledger)
        except InputError as error:  # an unreadable table is a finding here, and not a mistake in the command
            raise Failure(error) from error
        if ledger:
            _recount(audit, ledger, options)
    for line in [*audit.notes, *(f"PROBLEM: {problem}" for problem in audit.problems)]:
        print(line)
    if audit.problems:
        raise Failure(f"{options.out} has problems. `run` mends missing and damaged units; `run --fresh`, wrong ones")
    print("No problems found.")
    return DONE
