"""Copies other folders' ledgers into one, and publishes the rows that they complete."""

from pathlib import Path

from jobs.arguments import make_writable_folder
from jobs.batch.report import Report
from jobs.errors import Failure
from jobs.ledger.store import Ledger, open_ledger, require_ledger
from jobs.ledger.totals import describe_strays, name_units
from jobs.tables.folder import Tables
from jobs.tables.publishing import publish


def _absorb(ledger: Ledger, folder: Path, report: Report) -> list[str]:
    """Add the folder's sound units, uncommitted. Returns the units that contradict one already here."""
    conflicts, added, agreed = [], 0, 0
    with open_ledger(folder, write=False) as source:
        ledger.add_jobs(source.jobs())
        report.problems += [f"{folder}: left out {strays}" for strays in describe_strays(source)]
        for plan in source.plans():
            damaged, differing = [], []
            for unit, result in source.records(plan):
                if result is None:
                    damaged.append(unit)
                elif (known := ledger.result(plan, unit)) is None:
                    ledger.add(plan, unit, result)
                    added += 1
                elif known.counts == result.counts:
                    agreed += 1
                else:
                    differing.append(unit)
            if damaged:  # no problem in itself, since another folder may have them
                report.checked.append(f"{folder}: left out {name_units(damaged, plan)}: bad checksum")
            if differing:
                conflicts.append(name_units(differing, plan))
    report.checked.append(f"{folder}: {added:,} new units, and {agreed:,} duplicates that agree")
    return conflicts


def merge_folders(folders: list[Path], out: Path) -> Report:
    for folder in folders:
        require_ledger(folder)
    make_writable_folder(out)
    report = Report()
    with open_ledger(out, write=True) as ledger:
        tables = Tables(out)
        for folder in folders:
            if not folder.samefile(out) and (conflicts := _absorb(ledger, folder, report)):
                conflict = f"conflict: {folder} has other counts for {'; '.join(conflicts)}. Nothing was merged"
                return Report(problems=[conflict])
        ledger.commit()
        report.problems += [f"{out} has {strays}" for strays in describe_strays(ledger)]
        for job in ledger.jobs():
            try:
                publish(job, ledger, tables)
            except Failure as failure:
                report.problems.append(f"{job} by {job.method}: {failure}")
        tables.save()
    return report
