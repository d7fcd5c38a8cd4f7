"""Combine the ledgers of shards into tables."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from jobs.batch.driver import publish
from jobs.batch.merging import absorb
from jobs.commands import options as shared
from jobs.errors import DONE, Failure
from jobs.ledger.store import FILE_NAME, open_ledger
from jobs.tables.folder import Tables
from nqueens_core.errors import InputError

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="the --out folder of each shard")
    shared.add_out(parser, required=True)


def execute(options: Namespace) -> int:
    for folder in options.folders:
        if not (folder / FILE_NAME).is_file():
            raise InputError(f"{folder} has no {FILE_NAME}")
    shared.make_writable_folder(options.out)
    with open_ledger(options.out, write=True) as ledger:
        tables = Tables(options.out)
        for folder in options.folders:
            if not folder.samefile(options.out):
                absorb(ledger, folder)
        ledger.commit()
        unpublished = []
        for job in ledger.jobs():
            try:
                publish(job, ledger, tables)
            except Failure as failure:
                log.error("%s: %s", job, failure)
                unpublished.append(str(job))
        tables.save()
    for name in ("queens", "rooks"):
        if tables.rows[name]:
            print(tables.show(name, sorted(tables.rows[name])))
    if unpublished:
        raise Failure(
            f"no row for {', '.join(unpublished)}. Merge the other shards, or `run` on {options.out} to finish"
        )
    return DONE
