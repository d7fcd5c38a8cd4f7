"""Says which rows stand and which are in doubt. Every command reports this verdict, and exits by it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from jobs.ledger.reading import Ledger
from jobs.ledger.standing import SETTLED, describe
from jobs.ledger.totals import Total, name_units
from jobs.phrases import name_sizes, plural
from jobs.report import Report
from jobs.tables.folder import StoredRows, Tables
from jobs.tables.schema import COLUMNS, PIECE_OF_TABLE, Row, tables_of
from jobs.verdict.checks import claimed_solutions, describe_checks, known_counts, why_wrong
from jobs.verdict.counts import could_have_written, counts_of_job, counts_of_rows, differing_counts
from jobs.verdict.doubts import Doubt, Evidence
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

    def include(self, other: "Verdict") -> None:
        self.doubts |= other.doubts
        self.overruled_rows |= other.overruled_rows
        self.faults += other.faults
        self.warnings += other.warnings
        self.history += other.history
        self.finished += other.finished
        self.unfinished += other.unfinished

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
        verdict.include(_judge_board(piece, n, jobs_of[piece, n], rows_of[piece, n]))
    verdict.faults += _faults_of_ledger(ledger)
    verdict.faults += (fault for tables in folders for fault in faults_of_tables(tables))
    verdict.history += (line for plan in ledger.plans() for line in _history(ledger.total(plan)))
    return verdict


def _judge_board(piece: str, n: int, jobs: dict[Job, dict[str, Total]], all_rows: list[StoredRows]) -> Verdict:
    whole = [job for job, totals in jobs.items() if all(total.is_whole for total in totals.values())]
    findings = [_look_at(stored, jobs, whole) for stored in all_rows]
    stray_rows = [finding.stored for finding in findings if finding.is_stray]
    doubt = Evidence(piece, n, jobs, stray_rows).doubt
    standing_counts = [counts_of_job(job, jobs[job]) for job in whole] or list(map(counts_of_rows, stray_rows))
    return Verdict(
        doubts={(piece, n): doubt} if doubt.reasons else {},
        overruled_rows={(piece, n) for finding in findings if finding.is_overruled},
        faults=[
            *(finding.fault for finding in findings if finding.fault),
            *(fault for stored in all_rows if not whole for fault in _missing_behind(stored, jobs)),
        ],
        warnings=[*_overruled_hosts(doubt, n), *([] if doubt.reasons else _news(piece, n, standing_counts))],
        finished=[] if doubt.reasons else whole,
        unfinished=[job for job in jobs if job not in whole and not _is_superseded(job, whole)],
    )


class _RowFinding(NamedTuple):
    stored: StoredRows
    is_stray: bool = False  # no whole job could have written it, so it is evidence of its own
    is_overruled: bool = False
    fault: str = ""


def _look_at(stored: StoredRows, jobs: dict[Job, dict[str, Total]], whole: list[Job]) -> _RowFinding:
    writers = [job for job in whole if could_have_written(job, jobs[job], stored)]
    if stored.other_file:  # which no run rewrites
        return _RowFinding(stored, is_stray=not writers)
    if any(differing_counts(counts_of_rows(stored), counts_of_job(job, jobs[job])) for job in writers):
        fault = f"{stored.where} has a count for n={stored.n} that was overruled; `run` mends it"
        return _RowFinding(stored, is_overruled=True, fault=fault)
    if (writers or _can_be_replaced(stored, whole)) and (reason := why_wrong(stored)):
        return _RowFinding(stored, fault=f"in {stored.where}, {reason}; `run` for n={stored.n} mends it")
    return _RowFinding(stored, is_stray=not writers)


def _overruled_hosts(doubt: Doubt, n: int) -> Iterator[str]:
    for host, slips in doubt.trust.slips_of_host.items():
        yield f"the host {host or '(unknown)'} was overruled {plural(len(slips), 'time')} at n={n}"


def _news(piece: str, n: int, standing_counts: list[Row]) -> Iterator[str]:
    claim = claimed_solutions(piece, n)
    if claim and standing_counts and (solutions := standing_counts[0]["solutions"]) != claim:
        yield f"{piece}s n={n}: {solutions} DIFFERS from the unrefereed claim {claim}; please report it"


def _can_be_replaced(stored: StoredRows, whole: list[Job]) -> bool:
    """A row that contradicts a published count is no evidence against the units."""
    is_known = "solutions" in known_counts(PIECE_OF_TABLE[stored.table], stored.n)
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
        solutions = counts_of_job(job, ledger.totals_of(job))["solutions"]
        sizes_checked[job.piece, describe_checks(job.piece, job.n, solutions)].add(job.n)
    checks = [f"{piece}s {name_sizes(sizes)}: {text}" for (piece, text), sizes in sizes_checked.items()]
    totals = dict.fromkeys(total for job in verdict.unfinished for total in ledger.totals_of(job).values())
    unfinished = [total.describe_progress() for total in totals if not total.is_whole]
    for job in filter(ledger.pending_fresh, ledger.jobs()):
        progress = ledger.total(job.plans["solutions"]).describe_progress(ledger.pending_fresh(job))
        unfinished.append(f"a fresh count has {progress}; `run --fresh` resumes it")
    return Report(checks + verdict.history + verdict.warnings, verdict.problems, unfinished)
