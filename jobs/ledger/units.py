"""The ledger's units as the rows of a DataFrame."""

import logging
from typing import TYPE_CHECKING

from jobs.ledger.lines import UNIT, ResultFields, result_of
from jobs.ledger.reading import Ledger
from jobs.tables.formats import to_frame
from nqueens_core.counting.first_row.plans import FirstRow, RookSearch
from nqueens_core.counting.plan import Plan

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


def _first_column(plan: Plan, unit: int) -> int | None:
    return plan.describe(unit).columns[0] if isinstance(plan, FirstRow | RookSearch) and plan.n else None


def units_frame(ledger: Ledger) -> "pd.DataFrame":
    import pandas as pd

    for left_out in [ledger.describe_damage()] * bool(ledger.damaged) + ledger.describe_strays():
        log.warning("Leaving out %s", left_out)
    plans = {plan.split: plan for plan in ledger.plans()}
    records = [ResultFields(*fields) for fields, _ in ledger.sound_lines() if fields[0] == UNIT and fields[1] in plans]
    records.sort(key=lambda record: (plans[record.split].n, record.split, int(record.unit)))
    names = ["n", "split", "unit", "solutions", "cpu_seconds"]
    cells = (
        (plans[record.split].n, record.split, int(record.unit), sum(result.counts), result.cpu_seconds)
        for record, result in zip(records, map(result_of, records), strict=True)
    )
    frame = to_frame(names, [dict(zip(names, row, strict=True)) for row in cells])

    def text(name: str) -> "pd.Series[str]":
        return pd.Series([getattr(record, name) or None for record in records], dtype="string")

    finished = pd.to_datetime(pd.to_numeric(text("finished")).astype(float), unit="s", utc=True)
    return frame.assign(
        host=text("host"),
        worker=text("worker"),
        finished=finished.dt.round("ms").dt.as_unit("us"),
        code=text("code"),
        column=pd.Series([_first_column(plans[record.split], int(record.unit)) for record in records], dtype="Int64"),
        cpu=text("cpu"),
        vector_bits=text("vector_bits").astype("Int64"),
    )
