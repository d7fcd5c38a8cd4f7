"""Copies other folders' ledgers into one."""

import logging
from pathlib import Path

from jobs.errors import Failure
from jobs.ledger.store import Ledger, open_ledger
from jobs.ledger.totals import name_units

log = logging.getLogger(__name__)


def absorb(ledger: Ledger, folder: Path) -> None:
    """Add the folder's sound units, uncommitted. Raises `Failure` if any contradicts a unit already here."""
    conflicts = []
    with open_ledger(folder, write=False) as source:
        jobs = source.jobs()
        ledger.add_jobs(jobs)
        for plan in dict.fromkeys(plan for job in jobs for plan in job.plans.values()):
            damaged, differing = [], []
            for unit, result in source.records(plan.split):
                if result is None:
                    damaged.append(unit)
                elif (known := ledger.record(plan.split, unit)) is None or known.result is None:
                    ledger.add(plan.split, unit, result)
                elif known.result.counts != result.counts:
                    differing.append(unit)
            if damaged:
                log.warning("%s: leaving out %s: bad checksum", folder, name_units(damaged, len(damaged), plan))
            if differing:
                conflicts.append(name_units(differing, len(differing), plan))
    if conflicts:
        raise Failure(f"conflict: {folder} has other counts for {'; '.join(conflicts)}. Nothing was merged")
