"""The ledger's units as the rows of a DataFrame."""

import logging
from typing import TYPE_CHECKING

from jobs.ledger.store import Ledger
from jobs.ledger.totals import describe_strays, name_units
from jobs.tables.formats import to_frame
from nqueens_core.counting.first_row.plans import FirstRow, RookSearch
from nqueens_core.counting.plan import Plan

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

_STORED = ["n", "split", "unit", "solutions", "cpu_seconds", "code"]
_NOT_IN_FORMAT_1 = {"host": "string", "worker": "string", "finished": "datetime64[us, UTC]"}
_COLUMNS = ["n", "split", "unit", "solutions", "cpu_seconds", *_NOT_IN_FORMAT_1, "code", "column"]


def _first_column(plan: Plan, unit: int) -> int | None:
    return plan.describe(unit).columns[0] if isinstance(plan, FirstRow | RookSearch) and plan.n else None


def units_frame(ledger: Ledger) -> "pd.DataFrame":
    import pandas as pd

    rows, columns = [], []
    for plan in sorted(ledger.plans(), key=lambda plan: (plan.n, plan.name)):
        damaged = []
        for unit, result in ledger.records(plan):
            if result is None:
                damaged.append(unit)
                continue
            cells = plan.n, plan.split, unit, sum(result.counts), result.cpu_seconds, result.code
            rows.append(dict(zip(_STORED, cells, strict=True)))
            columns.append(_first_column(plan, unit))
        if damaged:
            log.warning("Leaving out %s: bad checksum", name_units(damaged, plan))
    for strays in describe_strays(ledger):
        log.warning("Leaving out %s", strays)
    frame = to_frame(_STORED, rows)
    for name, kind in _NOT_IN_FORMAT_1.items():
        frame[name] = pd.Series(index=frame.index, dtype=kind)
    frame["column"] = pd.Series(columns, dtype="Int64")
    return frame[_COLUMNS]
