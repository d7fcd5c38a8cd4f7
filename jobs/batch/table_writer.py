"""Writes the tables during a run, as its jobs finish."""

import logging
import time
from importlib import import_module

from jobs import interrupts
from jobs.batch.narrator import Narrator
from jobs.batch.workload import Workload
from jobs.ledger.writing import WritableLedger
from jobs.tables.folder import Tables
from jobs.tables.schema import TABLE_OF_PIECE, Row
from jobs.verdict.judging import PieceAndSize, Verdict
from jobs.verdict.publishing import publish
from nqueens_core.counting.job import Job
from nqueens_core.errors import Failure

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 1.0  # small boards finish faster than the tables can be rewritten
SECONDS_BEFORE_RETRY = 600.0  # after a table could not be read or replaced


class TableWriter:
    def __init__(self, workload: Workload, ledger: WritableLedger, tables: Tables, narrator: Narrator) -> None:
        self._workload, self._ledger, self._tables, self._narrator = workload, ledger, tables, narrator
        self._expected: set[Job] = set()  # the jobs that have finished since the last save
        self._next_save = 0.0
        self.went_wrong: set[PieceAndSize] = set()  # the boards that were in doubt as soon as they were counted

    def expect(self, job: Job) -> None:
        self._expected.add(job)

    def write(self) -> Verdict:
        rows_before = {job: self._row_of(job) for job in self._workload.jobs}
        verdict = publish(self._ledger, self._tables, preferred=self._workload.jobs)
        standing = set(verdict.finished)
        for job, before in rows_before.items():
            if job in standing and (row := self._row_of(job)) and (row != before or job in self._expected):
                self._narrator.tell_count(job, row)
        self._expected.clear()
        return verdict

    def write_what_is_expected(self) -> None:
        if self._expected:
            self.write()

    def write_if_due(self, is_idle: bool) -> None:
        if is_idle:  # as while the workers start, so that they need not wait for this at the first save
            with interrupts.deferred():
                import_module("pyarrow.parquet")
        if not self._expected or time.monotonic() < self._next_save:
            return
        if (straggler := self._workload.first_unfinished()) and straggler.n < max(job.n for job in self._expected):
            return  # its last units are being counted, and the counts should be told in order
        finished = {(job.piece, job.n) for job in self._expected}
        try:
            self.went_wrong |= finished & self.write().doubts.keys()
            self._next_save = time.monotonic() + SECONDS_BETWEEN_SAVES
        except (Failure, OSError) as failure:  # opening or editing a table must not end a long run
            log.warning("%s. Counting goes on", failure)
            self._next_save = time.monotonic() + SECONDS_BEFORE_RETRY

    def _row_of(self, job: Job) -> Row | None:
        return self._tables.row(TABLE_OF_PIECE[job.piece], job.n)
