"""Says which rows stand and which are in doubt. Every command reports this verdict, and exits by it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from jobs.ledger.reading import Ledger
from jobs.ledger.standing import SETTLED, describe
from jobs.ledger.totals import Total, name_units
from jobs.phrases import name_sizes, plural
from jobs.report import Report
from jobs.tables import rows
from jobs.tables.doubts import Doubt, Evidence
from jobs.tables.folder import StoredRows, Tables
from jobs.tables.schema import COLUMNS, PIECE_OF_TABLE, tables_of
from nqueens_core.counting.job import Job

PieceAndSize = tuple[str, int]


@dataclass
class Verdict:
    doubts: dict[PieceAndSize, Doubt] = field(default_factory=dict)
    overruled_rows: set[PieceAndSize] = field(default_factory=set)  # the boards whose rows `run` has yet to correct
    faults: list[str] = field(default_factory=list)  # in what is stored, with no evidence of a wrong count
    warnings: list[str] = field(default_factory=list)  # of overruled hosts, and of counts that differ from a claim
    history: list[str] = field(default_factory=list)
    finished: list[Job] = field(default_factory=list)  # the jobs that are whole and not in doubt
    unfinished: list[Job] = field(default_factory=list)  # without those whose work another method has done

    def describe_doubt(self, piece: str, n: int, remedy: str = "") -> str:
        remedy = remedy or f"`run` for n={n} counts the units that could explain that"
        return f"{piece}s n={n} is in doubt: {'; '.join(self.doubts[piece, n].reasons)}. {remedy}"

    @property
    def problems(self) -> list[str]:
        return [self.describe_doubt(piece, n) for piece, n in self.doubts] + self.faults


def judge(ledger: Ledger, folders: list[Tables]) -> Verdict:
    """Read the tables before the ledger, so that in a live folder no row is newer than the units."""
    jobs_of: dict[PieceAndSize, dict[Job, dict[str, Total]]] = defaultdict(dict)
    for job in ledger.jobs():
        jobs_of[job.piece, job.n][job] = ledger.totals_of(job)
    rows_of: dict[PieceAndSize, list[StoredRows]] = defaultdict(list)
    for stored in (stored for tables in folders for stored in tables.stored_rows()):
        rows_of[PIECE_OF_TABLE[stored.table], stored.n].append(stored)
    verdict = Verdict()
    for piece, n in sorted({*jobs_of, *rows_of}):
        _judge_board(piece, n, jobs_of[piece, n], rows_of[piece, n], verdict)
    verdict.faults += _faults_of_ledger(ledger)
    verdict.faults += (fault for tables in folders for fault in faults_of_tables(tables))
    verdict.history += (line for plan in ledger.plans() for line in _history(ledger.total(plan)))
    return verdict


def _judge_board(
    piece: str, n: int, jobs: dict[Job, dict[str, Total]], all_rows: list[StoredRows], verdict: Verdict
) -> None:
    whole = [job for job, totals in jobs.items() if all(total.is_whole for total in totals.values())]
    stray_rows = []
    for stored in all_rows:
        writers = [job for job in whole if rows.could_have_written(job, jobs[job], stored)]
        counts = rows.counts_of_rows(stored)
        if stored.other_file:  # which no run rewrites
            if not writers:
                stray_rows.append(stored)
        elif any(rows.differing_counts(counts, rows.counts_of_job(job, jobs[job])) for job in writers):
            verdict.overruled_rows.add((piece, n))
            verdict.faults.append(f"{stored.where} has a count for n={n} that was overruled; `run` mends it")
        elif (writers or _can_be_replaced(stored, whole)) and (reason := rows.why_wrong(stored)):
            verdict.faults.append(f"in {stored.where}, {reason}; `run` for n={n} mends it")
        elif not writers:
            stray_rows.append(stored)
        if not whole:
            verdict.faults += _missing_behind(stored, jobs)

    doubt = Evidence(piece, n, jobs, stray_rows).doubt
    for host, slips in doubt.trust.slips_of_host.items():
        verdict.warnings.append(f"the host {host or '(unknown)'} was overruled {plural(len(slips), 'time')} at n={n}")
    verdict.unfinished += (job for job in jobs if job not in whole and not _is_superseded(job, whole))
    if doubt.reasons:
        verdict.doubts[piece, n] = doubt
        return
    verdict.finished += whole
    claim = rows.claimed_solutions(piece, n)
    counted = [rows.counts_of_job(job, jobs[job]) for job in whole] or list(map(rows.counts_of_rows, stray_rows))
    if claim and counted and (solutions := counted[0]["solutions"]) != claim:
        news = f"{solutions} DIFFERS from the unrefereed claim {claim}; please report it"
        verdict.warnings.append(f"{piece}s n={n}: {news}")


def _can_be_replaced(stored: StoredRows, whole: list[Job]) -> bool:
    """A row that contradicts a published count is no evidence against the units."""
    is_known = "solutions" in rows.known_counts(PIECE_OF_TABLE[stored.table], stored.n)
    return is_known and any(stored.table in tables_of(job) for job in whole)


def _is_superseded(job: Job, whole: list[Job]) -> bool:
    """`first-row` gives its counts by column unasked, so nobody waits for them."""
    wants_columns = job.by_first_row and job.method != "first-row"
    return any(other.by_first_row or not wants_columns for other in whole)


def _missing_behind(stored: StoredRows, jobs: dict[Job, dict[str, Total]]) -> Iterator[str]:
    """A row rests on its method's units, unless it has outlived its ledger and is being counted afresh."""
    for job, totals in jobs.items():
        is_begun = totals["solutions"].present and not totals["solutions"].latest_fresh
        if is_begun and job.method == stored.rows[0].get("method"):
            yield from (total.describe_missing() for total in totals.values() if not total.is_whole)


def _faults_of_ledger(ledger: Ledger) -> Iterator[str]:
    for path, lines in ledger.new_damage().items():
        yield f"{path} has {plural(lines, 'damaged line')}; `run` counts again what is lost"
    for total in map(ledger.total, ledger.plans()):
        if total.damaged:
            units = name_units(sorted(total.damaged), len(total.damaged), total.plan)
            yield f"a damaged line held {units}; `run` for that n counts it again"
    for split, count in ledger.unknown_splits.items():
        yield f"{plural(count, 'stored unit')} of {split}, a split that this version does not know"


def faults_of_tables(tables: Tables) -> Iterator[str]:
    for table in COLUMNS:
        if sizes := tables.differing_sizes(table):
            yield f"{table}.csv and {table}.parquet differ at {name_sizes(sizes)}"


def _history(total: Total) -> Iterator[str]:
    split = total.plan.split
    for unit in total.units_that_are(SETTLED):
        value = sum(total.standing(unit).counts)
        yield f"unit {unit} of {split} is settled on {value}, after {describe(total.results[unit])}"
    if len(total.codes) > 1:
        versions = (f"{code} ({plural(units, 'unit')})" for code, units in total.codes.most_common())
        yield f"{split} was counted by {len(total.codes)} versions of the code: {', '.join(versions)}"


def report_of(verdict: Verdict, ledger: Ledger) -> Report:
    sizes_checked = defaultdict(set)
    for job in verdict.finished:
        solutions = rows.counts_of_job(job, ledger.totals_of(job))["solutions"]
        sizes_checked[job.piece, rows.describe_checks(job.piece, job.n, solutions)].add(job.n)
    checks = [f"{piece}s {name_sizes(sizes)}: {text}" for (piece, text), sizes in sizes_checked.items()]
    totals = dict.fromkeys(total for job in verdict.unfinished for total in ledger.totals_of(job).values())
    unfinished = [total.describe_progress() for total in totals if not total.is_whole]
    for job in filter(ledger.pending_fresh, ledger.jobs()):
        progress = ledger.total(job.plans["solutions"]).describe_progress(ledger.pending_fresh(job))
        unfinished.append(f"a fresh count has {progress}; `run --fresh` resumes it")
    return Report(checks + verdict.history + verdict.warnings, verdict.problems, unfinished)
