"""Combine the ledgers of shards into tables."""

from argparse import ArgumentParser, Namespace

from jobs import api, arguments
from jobs.commands import DONE
from jobs.commands import options as shared
from jobs.commands.streams import print_json, say
from jobs.commands.text_table import text_table
from jobs.tables.folder import Tables
from jobs.tables.schema import TABLE_OF_PIECE
from nqueens_core.errors import Failure


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", type=arguments.path, nargs="+", metavar="DIR", help="the --out folder of each shard")
    shared.add_out(parser, required=True)
    shared.add_json(parser)


def execute(options: Namespace) -> int:
    report = api.merge(options.folders, options.out)
    if options.json:
        print_json(report.as_dict())
    else:
        say(str(report))
        tables = Tables(options.out)
        for name in TABLE_OF_PIECE.values():
            if rows := tables.sorted_rows(name):
                print(text_table(name, rows))
    if not report.ok:
        raise Failure(f"the merge has problems. `run` on {options.out} counts any units that are missing")
    return DONE
