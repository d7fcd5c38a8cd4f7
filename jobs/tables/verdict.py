"""Says which rows stand and which are in doubt. Every command reports this verdict, and exits by it."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from jobs.errors import Failure
from jobs.ledger import standing
from jobs.ledger.reading import Ledger
from jobs.ledger.totals import MOST_NAMED, Total, name_units
from jobs.phrases import name_sizes, plural
from jobs.report import Report
from jobs.tables.folder import Tables
from jobs.tables.rows import BY_COLUMN, DIFFERS_FROM_CLAIM, check_by_estimate, check_row, counted_row, stored_row
from jobs.tables.schema import COUNTS, PIECE_OF_TABLE, Row
from nqueens_core.counting.job import Job

PieceAndSize = tuple[str, int]


@dataclass
class Verdict:
    doubts: dict[PieceAndSize, list[str]] = field(default_factory=dict)  # the evidence of a wrong count
    faults: list[str] = field(default_factory=list)  # in what is stored, with no such evidence
    news: list[str] = field(default_factory=list)  # counts that stand, and differ from an unrefereed claim
    notes: list[str] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)
    finished: list[Job] = field(default_factory=list)  # the jobs that are whole and not in doubt

    def describe_doubts(self) -> list[str]:
        return [f"{piece}s n={n} is in doubt: {why}" for (piece, n), reasons in self.doubts.items() for why in reasons]

    def report(self) -> Report:
        return Report(self.notes + self.news, self.describe_doubts() + self.faults, list(self.unfinished))


def judge(ledger: Ledger, folders: list[Tables], out: Path | None = None) -> Verdict:
    """Read the tables before the ledger, so that in a live folder no row is newer than the units.

    `out` is the folder that the remedies name.
    """
    verdict, verify = Verdict(), f"nqueens verify --out {shlex.quote(str(out or 'DIR'))}"
    jobs_of: dict[PieceAndSize, dict[Job, dict[str, Total]]] = defaultdict(dict)
    for job in ledger.jobs():
        jobs_of[job.piece, job.n][job] = ledger.totals_of(job)
    stored = {(PIECE_OF_TABLE[name], n) for tables in folders for name, by_n in tables.rows.items() for n in by_n}
    for piece, n in sorted({*jobs_of, *stored}):
        _judge_row(piece, n, jobs_of[piece, n], folders, f"{verify} --n {n} --sample all", verdict)
    for tables in folders:
        for name, sizes in tables.differing.items():
            verdict.faults.append(f"{name}.csv and {name}.parquet differ at {name_sizes(sizes)}")
    verdict.faults += _storage_faults(ledger)
    for total in map(ledger.total, ledger.plans()):
        verdict.notes += _history(total)
        verdict.unfinished += [] if total.is_whole else [total.describe_progress()]
    for job in filter(ledger.pending_request, ledger.jobs()):
        progress = ledger.total(job.plans["solutions"]).describe_progress(ledger.pending_request(job))
        verdict.unfinished.append(f"a fresh count has {progress}; `run --fresh` resumes it")
    return verdict


def _judge_row(
    piece: str, n: int, jobs: dict[Job, dict[str, Total]], folders: list[Tables], verify: str, verdict: Verdict
) -> None:
    """Each job and each table is a *witness*, which gives the whole counts that it has."""
    counted = {job: counted_row(job, totals) for job, totals in jobs.items()}
    whole = [job for job, totals in jobs.items() if all(total.is_whole for total in totals.values())]
    witnesses = [(f"the count by {job.method}", row) for job, row in counted.items()]
    for row in (stored_row(tables, piece, n) for tables in folders):
        behind = [job for job in jobs if job.method == row.get("method")]
        corrected = [job for job in behind if job in whole and any(t.settled for t in jobs[job].values())]
        if not corrected:
            witnesses.append(("the table", row))
        elif any(_differing(row, counted[job]) for job in corrected):
            verdict.faults.append(f"the table's row for {piece}s n={n} has a count that was overruled; `run` mends it")
        for job in () if whole else behind:
            # A row rests on these units, unless it has outlived its ledger and is being counted afresh.
            if (main := jobs[job]["solutions"]).present and not main.latest_request:
                verdict.faults += [total.describe_missing() for total in jobs[job].values() if not total.is_whole]

    totals = dict.fromkeys(total for its_totals in jobs.values() for total in its_totals.values())
    doubts = [doubt for total in totals for doubt in _doubts_about_units(total, verify)]
    remedy = "" if doubts else f". `{verify}` looks for wrong units; a wrong row in the tables must be deleted"
    doubts += [doubt + remedy for doubt in dict.fromkeys(_doubts_about_rows(piece, witnesses))]
    if doubts:
        verdict.doubts[piece, n] = doubts
        return
    verdict.finished += whole
    notes = {note: row for _, row in witnesses for note in check_row(piece, row) if DIFFERS_FROM_CLAIM in note}
    verdict.news += [f"{piece}s n={n}: {row['solutions']} {note}; please report it" for note, row in notes.items()]


def _doubts_about_units(total: Total, verify: str) -> Iterator[str]:
    plan, disputed = total.plan, sorted(total.disputed)
    for unit in disputed[:MOST_NAMED]:
        yield f"unit {unit} of {plan.split} is disputed: {standing.describe(total.findings[unit])}. `run` settles it"
    if rest := disputed[MOST_NAMED:]:
        yield f"also disputed: {name_units(rest, len(rest), plan)}"
    for family, holds in total.slide_checks().items():
        if holds is False:
            yield (
                f"the slide check of {plan.split} fails in family {family}. `{verify} --quick --family {family}` looks "
                f"among its {plural(len(plan.families[family]), 'unit')} for the slip; `--shard I/K` shares the work"
            )


def _differing(one: Row, other: Row) -> list[str]:
    return sorted(count for count in one.keys() & other.keys() & {*COUNTS, BY_COLUMN} if one[count] != other[count])


def _doubts_about_rows(piece: str, witnesses: list[tuple[str, Row]]) -> Iterator[str]:
    passed: list[tuple[str, Row]] = []
    for name, row in witnesses:
        try:
            check_row(piece, row)
            check_by_estimate(piece, row)
        except Failure as failure:
            yield f"in {name}, {failure}"
            continue
        for other_name, other in passed:
            for count in _differing(other, row)[:1]:
                yield f"{count} is {other[count]} in {other_name}, but {row[count]} in {name}"
        passed.append((name, row))


def _storage_faults(ledger: Ledger) -> Iterator[str]:
    for path, lines in ledger.new_damage().items():
        yield f"{path} has {plural(lines, 'damaged line')}; `run` counts again what is lost"
    in_use = {plan.split for plan in ledger.plans()}
    for split, total in ledger.totals.items():
        if total.damaged and split in in_use:
            units = name_units(sorted(total.damaged), len(total.damaged), total.plan)
            yield f"a damaged line held {units}; `run` for that n counts it again"
    strays = {split: total.present for split, total in ledger.totals.items() if split not in in_use}
    for split, count in (strays | ledger.unknown_splits).items():
        if count:
            yield f"{plural(count, 'stored unit')} of {split}, a split that no job known to this version uses"


def _history(total: Total) -> Iterator[str]:
    split = total.plan.split
    yield from map(total.describe_settled, sorted(total.settled))
    if len(total.codes) > 1:
        versions = (f"{code} ({plural(units, 'unit')})" for code, units in total.codes.most_common())
        yield f"{split} was counted by {len(total.codes)} versions of the code: {', '.join(versions)}"
