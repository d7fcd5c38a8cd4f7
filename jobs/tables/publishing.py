"""Puts the ledger's finished jobs in the tables."""

import logging

from jobs.errors import Failure
from jobs.ledger.reading import Ledger
from jobs.ledger.totals import Total
from jobs.tables.folder import Tables
from jobs.tables.rows import DIFFERS, rows_of
from jobs.tables.schema import TABLE_OF_PIECE, tables_of
from nqueens_core.counting.job import Job

log = logging.getLogger(__name__)


def publish(job: Job, totals: dict[str, Total], tables: Tables) -> None:
    """Put the job's rows in the tables, or raise `Failure`."""
    name = TABLE_OF_PIECE[job.piece]
    rows = rows_of(job, totals)
    (row,) = rows[name]
    if (earlier := tables.row(name, job.n)) and earlier["solutions"] != row["solutions"]:
        log.warning("%s: the table had %d solutions, and now has %d", job, earlier["solutions"], row["solutions"])
    if DIFFERS in row["check"]:
        log.warning("%s: %d solutions %s. Run `nqueens verify`, then report it", job, row["solutions"], row["check"])
    tables.put(job.n, rows)


def restore_rows(ledger: Ledger, tables: Tables) -> None:
    """Publish the finished jobs that the tables lack, as after a table was deleted."""
    for job in ledger.jobs():
        lacking = any(job.n not in tables.rows[name] for name in tables_of(job))
        if lacking and all(ledger.total(plan).is_whole for plan in job.plans.values()):
            try:
                publish(job, ledger.totals_of(job), tables)
            except Failure as failure:
                log.warning("%s stays out of the tables: %s", job, failure)
