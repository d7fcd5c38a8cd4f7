"""Count the solutions for each n, write the tables and print them."""

from argparse import ArgumentParser, Namespace

from jobs.batch import driver
from jobs.batch.request import Request
from jobs.batch.schedule import WHOLE
from jobs.commands import DONE
from jobs.commands import options as shared
from jobs.commands.streams import print_json
from jobs.commands.text_table import text_table
from jobs.tables.schema import COLUMNS, COUNTS, FIRST_ROW, TABLE_OF_PIECE, Row


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--max-n", type=int, required=True, metavar="N", help="the largest board")
    parser.add_argument("--min-n", type=int, default=1, metavar="N", help="the smallest (default: 1)")
    shared.add_piece(parser)
    shared.add_method(parser)
    shared.add_out(parser)
    parser.add_argument("--fresh", action="store_true", help="count again what is stored")
    parser.add_argument("--shard", metavar="I/K", help="count part I of K, from 0")
    shared.add_pool(parser)
    shared.add_json(parser)


def _json_rows(request: Request, rows: dict[str, list[Row]]) -> list[Row]:
    name, document = TABLE_OF_PIECE[request.piece], []
    for row in rows[name]:
        document.append({column: str(row[column]) if column in COUNTS else row[column] for column in COLUMNS[name]})
        if request.by_first_row:
            document[-1]["by_first_row"] = [str(part["solutions"]) for part in rows[FIRST_ROW] if part["n"] == row["n"]]
    return document


def execute(options: Namespace) -> int:
    request = Request.checked(
        options.max_n,
        min_n=options.min_n,
        piece=options.piece,
        method=options.method,
        by_first_row=options.by_first_row,
        fresh=options.fresh,
        shard=options.shard,
    )
    # This is `jobs.count` without its DataFrame, since pandas takes longer to load than a small run takes to count.
    rows = driver.run(request, options.out, **shared.pool_arguments(options))
    if options.json:
        print_json(_json_rows(request, rows))
    elif request.shard != WHOLE:
        print(f"Shard {request.shard} is stored in {options.out}. The last shard to finish there writes the tables.")
    else:
        names = [TABLE_OF_PIECE[request.piece], *([FIRST_ROW] if request.by_first_row else [])]
        print("\n\n".join(text_table(name, rows[name]) for name in names))
    return DONE
