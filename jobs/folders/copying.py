"""Copies folders into another: `merge` joins those of shards, and `export` makes a backup or a certificate.

The evidence goes with the units, so that the copy gets the same verdict.
"""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from jobs.batch.schedule import shard_count, units_left_by_shard
from jobs.certificate.check import PAGE, UNSOUND, check
from jobs.certificate.pages import b_files, certificate_files
from jobs.ledger import lines
from jobs.ledger.files import ledger_files, make_output_folder, names_in, old_files, require_ledger, writers_files
from jobs.ledger.reading import Ledger
from jobs.ledger.writing import WritableLedger
from jobs.phrases import name_numbers, plural
from jobs.report import Report
from jobs.tables.folder import StoredRows, Tables, write_files
from jobs.verdict.checks import require_right_rows
from jobs.verdict.counts import could_have_written
from jobs.verdict.judging import Verdict, faults_of_tables, report_of
from jobs.verdict.publishing import publish
from nqueens_core.counting.job import Job
from nqueens_core.errors import InputError


def _rows_without_units(rows: Iterable[StoredRows], ledger: Ledger) -> list[StoredRows]:
    """Any other only repeats what the ledger's units give, or gave before they were overruled, and is no evidence."""
    jobs = {job: ledger.totals_of(job) for job in ledger.jobs()}
    return [stored for stored in rows if not any(could_have_written(job, jobs[job], stored) for job in jobs)]


def _read_tables(sources: list[Path], to: Path) -> tuple[Tables, list[StoredRows], list[str]]:
    """Those of the copy, the sources' rows that have lost their units, and the faults of the sources' tables.

    Nothing is changed until all have been read.
    """
    carried, faults = list[StoredRows](), list[str]()
    for source in sources:
        require_ledger(source)
        require_right_rows(tables := Tables(source))
        faults += faults_of_tables(tables)
        if rows := list(tables.stored_rows()):  # which spares an unfinished count a second reading of its ledger
            carried += _rows_without_units(rows, Ledger(ledger_files(source)))
    make_output_folder(to)
    require_right_rows(tables := Tables(to))
    return tables, carried, faults


def _copy(
    sources: list[list[Path]], carried: list[StoredRows], ledger: WritableLedger, tables: Tables
) -> tuple[list[int], Verdict]:
    """Each source is a list of ledger files. Returns how many new results each gave, and the verdict on the copy.

    A row of the copy's own is withdrawn if an earlier result contradicts the units that gave it. Those units then no
    longer explain it, so it would pass for evidence against them.
    """
    evidence = _rows_without_units(tables.stored_rows(), ledger)
    new_results = [ledger.copy_from(files) for files in sources]
    withdrawn = [stored for stored in _rows_without_units(tables.stored_rows(), ledger) if stored not in evidence]
    return new_results, publish(ledger, tables, carried=_rows_without_units(carried, ledger), withdrawn=withdrawn)


def merge_folders(folders: list[Path], out: Path) -> Report:
    tables, carried, faults = _read_tables(folders, out)
    others = [folder for folder in folders if not folder.samefile(out)]
    with closing(WritableLedger(out)) as ledger:
        new_results, verdict = _copy([ledger_files(folder) for folder in others], carried, ledger, tables)
    report = report_of(verdict, ledger)
    copied = zip(others, new_results, strict=True)
    report.checked[:0] = (f"{folder}: {plural(results, 'new result')}" for folder, results in copied)
    report.problems += faults + [_describe_gap(job, ledger) for job in verdict.unfinished]
    return report


def _describe_gap(job: Job, ledger: Ledger) -> str:
    short = [total for total in ledger.totals_of(job).values() if not total.is_whole]
    gap = f"{job} by {job.method}: {short[0].describe_missing()}"
    if (shards := shard_count(ledger.shards.get(job, ()))) > 1:
        unfinished = {number for total in short for number in units_left_by_shard(total, shards)}
        gap += f". Unfinished shards of {shards}: {name_numbers(unfinished)}"
    return gap


def export_folder(out: Path, to: Path) -> Report:
    """A folder that holds an earlier export is brought up to date, and loses none of its units."""
    if to.resolve() == out.resolve():
        raise InputError(f"{to} is the folder to be exported; name another for the copy")
    tables, carried, faults = _read_tables([out], to)
    with closing(WritableLedger(to, writers_files(to.absolute()))) as ledger:
        ledger.copy_from(old_files(to.absolute()))  # so that a referee has only one format to read
        _, verdict = _copy([ledger_files(out)], carried, ledger, tables)
        report, (sequences, gaps) = report_of(verdict, ledger), b_files(tables, verdict.doubts)
        report.problems += faults + _replace_own_files(certificate_files(ledger, tables, verdict) | sequences, ledger)
    try:
        check(to)
    except UNSOUND as problem:
        report.problems.append(f"check.py fails on the copy: {problem}")
    report.checked += [*gaps, f"the copy is in {to}, with {PAGE} on how to check it"]
    return report


def _checksum(content: bytes) -> str:
    return lines.checksum(b"\n".join(content.splitlines())).decode()


def _replace_own_files(texts: dict[str, str], ledger: WritableLedger) -> list[str]:
    """The ledger lists all that an export has written. Any other file is the user's. No text means no file."""
    contents, problems, present = {}, [], names_in(ledger.folder)
    for name, text in texts.items():
        path, content = ledger.folder / name, text.encode()
        if name in present and _checksum(path.read_bytes()) not in {*ledger.exported, _checksum(content)}:
            if text:
                problems.append(f"{path} is not as an export wrote it, so it is left alone; move it away")
        elif not text:
            path.unlink(missing_ok=True)
        else:
            contents[name] = content
            if _checksum(content) not in ledger.exported:
                ledger.append([lines.WROTE, name, _checksum(content)])
    ledger.commit()
    write_files(ledger.folder, contents)
    return problems
