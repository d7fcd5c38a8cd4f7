"""The batch job: split each count into units, hand them to a pool, merge the partial counts, and write the tables."""

from contextlib import closing
from itertools import takewhile
from pathlib import Path

from jobs.batch.mending import Mender
from jobs.batch.narrator import Narrator
from jobs.batch.progress import Progress
from jobs.batch.request import Request
from jobs.batch.schedule import WHOLE
from jobs.batch.table_writer import TableWriter
from jobs.batch.workload import Workload
from jobs.ledger.files import make_output_folder
from jobs.ledger.writing import WritableLedger
from jobs.tables.folder import Tables
from jobs.tables.schema import Row
from jobs.verdict.checks import require_right_rows
from jobs.verdict.judging import Verdict
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.local_pool import require_searches
from jobs.workers.pools import open_pool
from nqueens_core.errors import Failure, InputError


def count(workload: Workload, pool: Pool, ledger: WritableLedger, writer: TableWriter, bar: Progress) -> None:
    """Until every unit is stored, or until a board that has just been counted is in doubt."""
    tasks = takewhile(lambda _: not writer.went_wrong, workload.split())  # 1. Split into units.
    for results in dispatch(pool, tasks):  # 2. The pool's workers count them.
        for task, result in results:
            ledger.add(task.plan, task.unit, result, workload.fresh_number(task))  # 3. Merge the partial count.
            bar.advance(task.plan.work(task.unit), result.cpu_seconds)
            if finished_job := workload.tick_off(task):
                writer.expect(finished_job)
        ledger.commit_if_due()
        writer.write_if_due(is_idle=not results)  # 4. Write the rows of the finished boards.
        bar.show(now_at=workload.first_unfinished())


def run(
    request: Request, out: Path, *, workers: int | None, scheduler: str | None, progress: bool
) -> dict[str, list[Row]]:
    """Count what is asked, and return each table's rows for those sizes. A shard has none."""
    narrator = Narrator(request, progress)
    try:
        with open_pool(workers, scheduler) as pool:
            if scheduler is None and not out.exists():  # so that a refusal leaves no new folder
                require_searches(request.jobs)
            make_output_folder(out)
            tables = Tables(out)
            require_right_rows(tables, request.rows_to_count)
            with closing(WritableLedger(out)) as ledger:
                workload = Workload(request, ledger, tables)
                if scheduler is None:
                    require_searches(workload.unfinished())
                narrator.begin(workload, scheduler or pool.slots)
                writer = TableWriter(workload, ledger, tables, narrator)
                mender = Mender(request, ledger, pool, progress)
                verdict = _count_and_mend(workload, pool, ledger, writer, mender, narrator)
                narrator.warn_of(verdict)
                _require_no_doubt(verdict, mender, request)
                narrator.end(tables, workload.sizes_left_to_other_shards())
    except KeyboardInterrupt as interrupt:
        interrupt.add_note("Finished units are saved; the same command resumes.")
        raise
    return {name: tables.sorted_rows(name, request.sizes if request.shard == WHOLE else ()) for name in tables.rows}


def _count_and_mend(
    workload: Workload, pool: Pool, ledger: WritableLedger, writer: TableWriter, mender: Mender, narrator: Narrator
) -> Verdict:
    try:
        workload.record()
        mender.mend_units()  # they are few, and should not wait for a count of days
        while True:
            workload.take_stock()
            writer.went_wrong.clear()
            with narrator.progress_of(workload) as bar:
                count(workload, pool, ledger, writer, bar)
            verdict = _mend(mender, writer, workload.request)
            # A machine that cannot explain its own wrong count may be faulty, so it counts no more.
            if not writer.went_wrong or writer.went_wrong & verdict.doubts.keys():
                return verdict
    except BaseException as error:
        ledger.commit()
        writer.write_what_is_expected()
        if isinstance(error, InputError):  # from a worker, when it is too late to say that nothing was changed
            raise Failure(str(error)) from error
        raise


def _mend(mender: Mender, writer: TableWriter, request: Request) -> Verdict:
    while True:
        mender.mend_units()
        verdict = writer.write()
        own_doubts = (doubt for board, doubt in verdict.doubts.items() if request.covers(*board))
        if not any(map(mender.look_into, own_doubts)):
            return verdict


def _require_no_doubt(verdict: Verdict, mender: Mender, request: Request) -> None:
    """A run fails while any count in its folder is in doubt, even one that it was not asked for."""
    messages = []
    for board, doubt in verdict.doubts.items():
        remedy = mender.what_could_lift(doubt) if request.covers(*board) else ""
        messages.append(verdict.describe_doubt(*board, remedy))
    if messages:
        raise Failure("\n".join(messages))
