"""Audits a folder: recounts some of its units, stores what it finds, and gives the verdict."""

from contextlib import closing
from pathlib import Path

from jobs.batch.progress import announce
from jobs.batch.recounting import expected_seconds, recount
from jobs.folders.choice import Choice, Sample
from jobs.ledger.files import ledger_files, require_folder
from jobs.ledger.writing import WritableLedger
from jobs.phrases import duration, name_sizes, plural
from jobs.report import Report
from jobs.tables.folder import Tables, has_tables
from jobs.tables.schema import PIECE_OF_TABLE, tables_of
from jobs.verdict.judging import Verdict, judge, report_of
from jobs.workers.dispatch import Pool
from nqueens_core.errors import Failure, InputError


def audit_folder(out: Path, choice: Choice, pool: Pool, progress: bool) -> Report:
    require_folder(out)
    if not ledger_files(out) and not has_tables(out):
        raise InputError(f"{out} holds no tables and no ledger")
    try:
        tables = Tables(out)
    except InputError as error:  # here an unreadable table is a finding, and not the caller's mistake
        return Report(problems=[str(error)])
    with closing(WritableLedger(out)) as ledger:
        recounts = _recount_a_sample(ledger, choice, pool, progress)
        verdict = judge(ledger, [tables])
    report = report_of(verdict, ledger)
    report.checked += _account_for_rows(ledger, tables, verdict) + recounts
    return report


def _store(ledger: WritableLedger) -> list[str]:
    """Says why, if it cannot. A certificate may be read-only, and must still be open to audit."""
    try:
        ledger.commit()
    except Failure as failure:
        return [f"the recounts are not stored, so the next audit will not know of them: {failure}"]
    return []


def _recount_a_sample(ledger: WritableLedger, choice: Choice, pool: Pool, progress: bool) -> list[str]:
    sample = Sample(choice, ledger, pool)
    totals = [ledger.total(plan) for plan in sample.plans]

    def has_found_the_slip() -> bool:
        return choice.family is not None and all(total.slide_checks()[choice.family] for total in totals)

    tasks = () if has_found_the_slip() else sample
    cost = sum(expected_seconds(ledger.total(task.plan), task.unit, task.search) for task in tasks)
    if tasks:
        announce(progress, f"Recounting {plural(len(tasks), 'unit')}, in about {duration(cost)} of CPU time")
    recounted = agreed = 0
    not_stored: list[str] = []
    try:
        for results in recount(tasks, cost, ledger, pool, progress, until=has_found_the_slip):
            recounted += len(results)
            agreed += sum(ledger.total(task.plan).standing(task.unit).agrees_with(result) for task, result in results)
            if results and not not_stored:
                not_stored = _store(ledger)
    except InputError as error:  # a worker's setting
        if recounted:  # so it is too late to say that nothing was changed
            raise Failure(str(error)) from error
        raise
    finally:
        not_stored = _store(ledger)
    stored = sum(total.present for total in totals)
    audited = sum(total.is_audited(unit) for total in totals for unit in total.results.repeated_units())
    code = "the same code" if choice.quick else "independent code"
    return [
        f"recounted {recounted:,} of {stored:,} units with {code}: {agreed:,} agree",
        *not_stored,
        f"{audited:,} of {stored:,} units have passed a recount by independent code in all",
    ]


def _account_for_rows(ledger: WritableLedger, tables: Tables, verdict: Verdict) -> list[str]:
    said = []
    for name, by_n in tables.rows.items():
        counted = {job.n for job in verdict.finished if job.splits and name in tables_of(job)}
        begun = {job.n for job in ledger.jobs() if job.splits and name in tables_of(job)}
        in_doubt = {n for piece, n in verdict.doubts if piece == PIECE_OF_TABLE[name]}
        for sizes, what in (
            (counted & by_n.keys(), "every unit is stored, and they add up to the table"),
            (counted - by_n.keys(), "counted, but not in the tables; `run` writes it"),
            (by_n.keys() - begun - in_doubt, "unaudited, since no units are stored"),
        ):
            if sizes:
                said.append(f"{name} {name_sizes(sizes)}: {what}")
    return said
