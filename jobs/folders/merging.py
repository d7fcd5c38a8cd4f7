"""Copies other folders' ledgers into one, and publishes the rows that they complete."""

from contextlib import closing
from pathlib import Path

from jobs.arguments import make_writable_folder
from jobs.folders.shards import shard_count, unfinished_shards
from jobs.ledger.files import ledger_files, require_ledger
from jobs.ledger.reading import Ledger
from jobs.ledger.writing import WritableLedger
from jobs.phrases import name_runs, plural
from jobs.report import Report
from jobs.tables.folder import Tables
from jobs.tables.publishing import publish
from jobs.tables.rows import require_right_rows
from jobs.tables.schema import TABLE_OF_PIECE
from nqueens_core.counting.job import Job


def merge_folders(folders: list[Path], out: Path) -> Report:
    for folder in folders:
        require_ledger(folder)
    make_writable_folder(out)
    tables, copied = Tables(out), []
    require_right_rows(tables)
    with closing(WritableLedger(out)) as ledger:
        for folder in (folder for folder in folders if not folder.samefile(out)):
            copied.append(f"{folder}: {plural(ledger.copy_from(ledger_files(folder)), 'new result')}")
        report = publish(ledger, tables, out).report()
    report.checked[:0] = copied
    report.problems += filter(None, (_describe_gap(job, ledger, tables) for job in ledger.jobs()))
    return report


def _describe_gap(job: Job, ledger: Ledger, tables: Tables) -> str | None:
    if not (short := [total for total in ledger.totals_of(job).values() if not total.is_whole]):
        return None
    what, of = f"{job} by {job.method}", shard_count(ledger.shards[job])
    if tables.row(TABLE_OF_PIECE[job.piece], job.n):
        what = (
            f"{job} has its row, but not its {'counts by first row' if job.by_first_row else 'count'} by {job.method}"
        )
    shards = f". The shards of {of} to finish are --array={name_runs(unfinished_shards(short, of))}" if of > 1 else ""
    return f"{what}: {short[0].describe_missing()}{shards}"
