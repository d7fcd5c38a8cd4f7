"""Audits an output folder: its tables against each other, the published values and the ledger."""

from pathlib import Path

from jobs.errors import Failure
from jobs.folders.recount import Choice, recount
from jobs.folders.report import Report
from jobs.ledger.reading import Ledger
from jobs.ledger.store import has_ledger, read_ledger
from jobs.ledger.totals import Total
from jobs.tables.folder import Tables, has_tables
from jobs.tables.rows import check_stored_rows, rows_of
from jobs.tables.schema import TABLE_OF_PIECE, Row
from jobs.workers.dispatch import Pool
from nqueens_core.counting.job import Job
from nqueens_core.errors import InputError


def audit_folder(out: Path, choice: Choice, pool: Pool, progress: bool) -> Report:
    if not has_ledger(out) and not has_tables(out):
        raise InputError(f"{out} holds no tables and no ledger")
    try:
        audit = _Audit(Tables(out))  # before the ledger, so that in a live folder no row is newer than the units
    except InputError as error:  # here an unreadable table is a finding, and not the caller's mistake
        return Report(problems=[str(error)])
    with read_ledger(out) as ledger:
        audit.check_tables()
        audit.check_ledger(ledger)
        audit.account_for_rows()
        recount(out, ledger, choice, pool, progress, audit.report)
    return audit.report


def _counts(rows: list[Row]) -> list[Row]:
    """Without what depends on how the row was counted."""
    return [{key: value for key, value in row.items() if key not in ("method", "check", "cpu_seconds")} for row in rows]


def _sizes(sizes: list[int]) -> str:
    if len(sizes) > 2 and sizes == list(range(sizes[0], sizes[-1] + 1)):
        return f"n={sizes[0]}..{sizes[-1]}"
    return f"n={', '.join(map(str, sizes))}"


class _Audit:
    def __init__(self, tables: Tables) -> None:
        self.report = Report()
        self._tables = tables
        # Both hold (table, n): the rows that whole, sound units add up to, and the rows with any units at all.
        self._backed: set[tuple[str, int]] = set()
        self._begun: set[tuple[str, int]] = set()

    def check_tables(self) -> None:
        for name, sizes in self._tables.differing.items():
            self.report.problems.append(f"{name}.csv and {name}.parquet differ at {_sizes(sizes)}")
        for name, by_n in self._tables.rows.items():
            for n in by_n:
                try:
                    check_stored_rows(self._tables, name, n)
                except Failure as failure:
                    self.report.problems.append(f"{name}: {failure}")

    def check_ledger(self, ledger: Ledger) -> None:
        self.report.problems += ledger.describe_strays() + [ledger.describe_damage()] * bool(ledger.damaged)
        self.report.checked += ledger.describe_mixed_code()
        self.report.unfinished += [f"{line}; `run --fresh` resumes it" for line in ledger.describe_fresh()]
        searched = {job: ledger.totals_of(job) for job in ledger.jobs() if job.splits}  # a formula has no units
        for job, totals in searched.items():
            if all(total.is_whole for total in totals.values()):
                self._compare_with_tables(job, totals)
        for job, totals in searched.items():
            self._report_gaps(job, totals)

    def _compare_with_tables(self, job: Job, totals: dict[str, Total]) -> None:
        try:
            derived = rows_of(job, totals)
        except Failure as failure:
            self.report.problems.append(f"the ledger's units for {job}: {failure}")
            return
        for name, rows in derived.items():
            if job.n not in self._tables.rows[name]:
                self.report.checked.append(
                    f"{name} n={job.n}: counted, but not in the tables; `run` or `merge` writes it"
                )
            elif _counts(self._tables.rows[name][job.n]) == _counts(rows):
                self._backed.add((name, job.n))
            else:
                self.report.problems.append(f"{name}: the table differs from the ledger at n={job.n}")

    def _report_gaps(self, job: Job, totals: dict[str, Total]) -> None:
        """Missing units are a problem if a row rests on them. Otherwise the job is only unfinished."""
        name = TABLE_OF_PIECE[job.piece]
        if totals["solutions"].present:
            self._begun.add((name, job.n))
        row = self._tables.row(name, job.n)
        row_rests_on_job = row and row["method"] == job.method and (name, job.n) in self._begun - self._backed
        for total in (total for total in totals.values() if not total.is_whole):
            if row_rests_on_job:
                self.report.problems.append(total.describe_missing())
            else:
                self.report.unfinished.append(total.describe_progress())

    def account_for_rows(self) -> None:
        with_units = self._backed | self._begun
        for name, by_n in self._tables.rows.items():
            if backed := sorted(n for n in by_n if (name, n) in self._backed):
                self.report.checked.append(
                    f"{name} {_sizes(backed)}: every unit is stored once, and they add up to the table"
                )
            if bare := sorted(n for n in by_n if (name, n) not in with_units):
                self.report.checked.append(f"{name} {_sizes(bare)}: unaudited, since no units are stored")
