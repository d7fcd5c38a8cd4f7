"""What a run says: what it will count, each count that has passed its checks, and how it ended."""

import logging
import time
from collections import defaultdict
from contextlib import AbstractContextManager

from jobs.batch.progress import Progress, announce, show_progress
from jobs.batch.request import Request
from jobs.batch.schedule import WHOLE
from jobs.batch.workload import Workload
from jobs.phrases import duration, name_sizes, plural
from jobs.tables.folder import Tables
from jobs.tables.schema import PIECE_OF_TABLE, UNCHECKED, Row
from jobs.verdict.judging import Verdict
from nqueens_core.counting.job import Job

log = logging.getLogger(__name__)


class Narrator:
    def __init__(self, request: Request, progress: bool) -> None:
        self._request, self._progress, self._started = request, progress, time.monotonic()

    def begin(self, workload: Workload, workers: int | str) -> None:
        """`workers` is their number, or the address of their scheduler."""
        unfinished, sizes_of = workload.unfinished(), defaultdict(list)
        for job in workload.jobs:
            if job in unfinished or not job.splits:
                sizes_of[job.method].append(job.n)
        if sizes_of:
            part = "" if self._request.shard == WHOLE else f"shard {self._request.shard} of "
            what = ", ".join(f"{name_sizes(sizes)} by {method}" for method, sizes in sizes_of.items())
            who = plural(workers, "worker") if isinstance(workers, int) else f"the workers of {workers}"
            self._say(f"Counting {part}{self._request.piece}s {what}" + (f", with {who}" if unfinished else ""))
        units, done = workload.units()
        if done:
            self._say(f"Reusing {done:,} of {units:,} units from the ledger")
        if not sizes_of and (units or not workload.jobs):
            self._say("Nothing was left to count; --fresh, or fresh=True, counts it all again")

    def progress_of(self, workload: Workload) -> AbstractContextManager[Progress]:
        title = "Whole run" if self._request.shard == WHOLE else f"Shard {self._request.shard}"
        return show_progress(self._progress, title, *workload.work())

    def tell_count(self, job: Job, row: Row) -> None:
        for count in filter(row.__contains__, ("half_turn", "quarter_turn")):
            log.debug("%s: %d unchanged by a %s", job, row[count], count.replace("_", " "))
        noun = "solution" if row["solutions"] == 1 else "solutions"
        check = "" if row["check"] == UNCHECKED else f" (check: {row['check']})"
        log.info("%s: %d %s%s", job, row["solutions"], noun, check)

    def warn_of(self, verdict: Verdict) -> None:
        for line in verdict.faults + verdict.warnings:
            log.warning("%s", line)

    def end(self, tables: Tables, unfinished_sizes: list[int]) -> None:
        """`unfinished_sizes` are those that still wait for other shards."""
        names = [name for name, rows in tables.rows.items() if rows and PIECE_OF_TABLE[name] == self._request.piece]
        if unfinished_sizes:
            count = f"The count of {self._request.piece}s {name_sizes(unfinished_sizes)} is not finished"
            where = f"{count}. The last shard to finish writes the tables in {tables.folder}"
        else:
            where = f"The tables are in {tables.folder}: {' and '.join(names)}, as .csv and .parquet"
        self._say(f"Done in {duration(time.monotonic() - self._started)}. {where}")

    def _say(self, text: str) -> None:
        announce(self._progress, text)
