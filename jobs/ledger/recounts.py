"""The list of units that have passed a recount. Any number of audits may add to it, beside a run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jobs.ledger import lines
from jobs.ledger.reading import Ledger
from jobs.ledger.store import open_or_empty
from jobs.ledger.totals import UnitIndex
from jobs.result import Result
from nqueens_core.counting.plan import Plan

FILE_NAME = "recounts.txt"


@contextmanager
def _read(folder: Path) -> Iterator[Ledger]:
    """A damaged line costs only one more recount, so nothing is said of it."""
    with open_or_empty(folder / FILE_NAME) as file:
        yield Ledger(folder / FILE_NAME, file)


def passed_units(folder: Path, ledger: Ledger) -> dict[Plan, UnitIndex]:
    """A recount vouches for a unit only while the ledger holds the counts that it found."""
    passed = {plan: UnitIndex(plan.units) for plan in ledger.plans()}
    with _read(folder) as recounts:
        for plan, index in passed.items():
            for unit in recounts.total(plan, lines.RECOUNT).places:
                if recounts.counts(plan, unit, lines.RECOUNT) == ledger.counts(plan, unit):
                    index.put(unit, 1)
    return passed


def note_passed(folder: Path, plan: Plan, unit: int, result: Result) -> bool:
    """False if the folder cannot be written to."""
    try:
        with (folder / FILE_NAME).open("ab") as file:
            file.write(lines.result_line(lines.RECOUNT, plan.split, unit, result, time.time()))
    except OSError:
        return False
    return True


def copy_recounts(source: Path, target: Path) -> None:
    with _read(source) as theirs:
        if theirs.size:
            with _read(target) as ours, (target / FILE_NAME).open("ab") as file:
                known = (pair for pair in theirs.sound_lines() if pair[0][1] not in theirs.unknown_splits)
                file.writelines(line for fields, line in known if ours.stored_counts(fields) is None)
