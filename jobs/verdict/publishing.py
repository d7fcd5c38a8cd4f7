"""Makes the tables from the ledger."""

from collections.abc import Container, Sequence

from jobs import interrupts
from jobs.ledger.writing import WritableLedger
from jobs.tables.folder import StoredRows, Tables
from jobs.tables.schema import TABLE_OF_PIECE
from jobs.verdict.judging import Verdict, judge
from jobs.verdict.rows import rows_of
from nqueens_core.counting.job import Job
from nqueens_core.errors import Failure, InputError


def publish(
    ledger: WritableLedger,
    tables: Tables,
    *,
    carried: Sequence[StoredRows] = (),
    withdrawn: Sequence[StoredRows] = (),
    preferred: Container[Job] = (),
) -> Verdict:
    """Write every row that stands, after taking out those `withdrawn` and taking in those `carried` from elsewhere.

    A user or another run may write to the folder at any moment, so this reads it again before and after each save.
    """
    ledger.commit()  # first, so that no row stands without its units
    while True:
        try:
            tables.read()
        except InputError as error:  # by now it is too late to say that nothing was changed
            raise Failure(str(error)) from error
        ledger.catch_up()
        for stored in withdrawn:
            tables.take_out(stored)
        for stored in carried:
            tables.take_in(stored)
        verdict = judge(ledger, [tables])
        new_rows = {job: rows_of(job, ledger.totals_of(job)) for job in verdict.finished}
        ranks = {}  # Where two methods have counted a board, its row stays as it is unless the other is preferred.
        for job in new_rows:
            table = TABLE_OF_PIECE[job.piece]
            old = tables.row(table, job.n) or {}
            ranks[job] = job in preferred, new_rows[job][table] == [old], job.method == old.get("method")
        for job in sorted(new_rows, key=ranks.__getitem__):
            for table, rows in new_rows[job].items():
                tables.rows[table][job.n] = rows
        if not tables.has_unsaved_rows:
            return verdict
        with interrupts.deferred():
            tables.save()
