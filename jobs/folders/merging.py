"""Copies other folders' ledgers into one, and publishes the rows that they complete."""

from collections import defaultdict
from pathlib import Path

from jobs.arguments import make_writable_folder
from jobs.errors import Failure
from jobs.folders.report import Report
from jobs.folders.shards import array_spec, shard_count, unfinished_shards
from jobs.ledger import lines
from jobs.ledger.reading import Ledger
from jobs.ledger.recounts import copy_recounts
from jobs.ledger.store import read_ledger, require_ledger, write_ledger
from jobs.ledger.totals import name_units
from jobs.ledger.writing import WritableLedger
from jobs.tables.folder import Tables
from jobs.tables.publishing import publish
from jobs.tables.rows import require_right_rows
from jobs.tables.schema import TABLE_OF_PIECE
from nqueens_core.counting.job import Job
from nqueens_core.counting.registry import plan_named


def absorb(ledger: WritableLedger, source: Ledger, kinds: set[str], report: Report) -> str:
    """Add the source's jobs, and its sound results of these kinds. Names the units that contradict one already here."""
    folder, added, agreed = source.path.parent, 0, 0
    differing: dict[str, list[int]] = defaultdict(list)
    for job, shards in source.shards.items():
        for shard in (shard for shard in shards if shard not in ledger.shards.get(job, [])):
            ledger.add_job(job, shard)
    for fields, line in source.sound_lines():
        if fields[0] not in kinds or fields[1] in source.unknown_splits:
            continue
        if (known := ledger.stored_counts(fields)) is None:
            ledger.append(line)
            ledger.commit_if_due()
            added += 1
        elif known == lines.counts_of(fields[3]):
            agreed += 1
        else:
            differing[fields[1]].append(int(fields[2]))
    report.problems += [
        f"{folder}: left out {units:,} units of {split}, a split that this version does not know"
        for split, units in source.unknown_splits.items()
    ]
    if source.damaged:  # no problem in itself, since another folder or a later run may have them
        report.checked.append(f"left out: {source.describe_damage()}")
    report.checked.append(f"{folder}: {added:,} new units, and {agreed:,} duplicates that agree")
    return "; ".join(name_units(sorted(units), plan_named(split)) for split, units in differing.items())


def _describe_gap(job: Job, ledger: Ledger, tables: Tables, failure: Failure) -> str:
    what = f"{job} by {job.method}"
    if tables.row(TABLE_OF_PIECE[job.piece], job.n):
        what = (
            f"{job} has its row, but not its {'counts by first row' if job.by_first_row else 'count'} by {job.method}"
        )
    of = shard_count(ledger.shards[job])
    missing = unfinished_shards({plan: ledger.total(plan).places for plan in job.plans.values()}, of) if of > 1 else ()
    return f"{what}: {failure}" + f". The shards of {of} to finish are --array={array_spec(missing)}" * bool(missing)


def merge_folders(folders: list[Path], out: Path) -> Report:
    for folder in folders:
        require_ledger(folder)
    make_writable_folder(out)
    report, others = Report(), [folder for folder in folders if not folder.samefile(out)]
    with write_ledger(out) as ledger:
        tables = Tables(out)
        require_right_rows(tables)
        ledger.commit()
        size_before = ledger.size
        for folder in others:
            with read_ledger(folder) as source:
                if conflicts := absorb(ledger, source, {lines.UNIT}, report):
                    ledger.roll_back(size_before)
                    return Report(problems=[f"conflict: {folder} has other counts for {conflicts}. Nothing was merged"])
                report.unfinished += [f"{folder}: {line}, which is not merged" for line in source.describe_fresh()]
        ledger.commit()
        for folder in others:
            copy_recounts(folder, out)
        report.checked += ledger.describe_mixed_code()
        report.problems += [f"{out} has {strays}" for strays in ledger.describe_strays()]
        failures = {}
        for job in ledger.jobs():
            try:
                publish(job, ledger.totals_of(job), tables)
            except Failure as failure:
                failures[job] = failure
        report.problems += [_describe_gap(job, ledger, tables, failure) for job, failure in failures.items()]
        tables.save()
    return report
