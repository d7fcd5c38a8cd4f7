"""The ledger's units as the rows of a DataFrame."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from jobs.ledger.files import ledger_files, require_ledger
from jobs.ledger.lines import RESULT, ResultFields
from jobs.ledger.reading import Ledger
from jobs.ledger.standing import standing
from jobs.tables.formats import to_frame
from jobs.tables.verdict import judge
from nqueens_core.counting.first_row.plans import FirstRow, RookSearch
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import plan_named, search_of

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


def _first_column(plan: Plan, unit: int) -> int | None:
    return plan.describe(unit).columns[0] if isinstance(plan, FirstRow | RookSearch) and plan.n else None


def _one_result_a_unit(results: list[ResultFields], ledger: Ledger) -> list[ResultFields]:
    """Of those with the counts that stand, the one that the row's time comes from."""
    plans = {plan.split: plan for plan in ledger.plans()}
    best: dict[tuple[int, str, int], ResultFields] = {}
    results = [result for result in results if result.split in plans]
    for result in sorted(results, key=lambda r: (r.search != search_of(plans[r.split]), -int(r.request))):
        counts = standing(ledger.totals[result.split].findings[int(result.unit)]).counts
        if counts == tuple(map(int, result.counts.split(","))):
            best.setdefault((plans[result.split].n, result.split, int(result.unit)), result)
    return [best[key] for key in sorted(best)]


def units_frame(folder: Path) -> "pd.DataFrame":
    import pandas as pd

    require_ledger(folder)
    ledger = Ledger([])
    news = (fields for path in ledger_files(folder) for fields in ledger.news_in(path))
    records = _one_result_a_unit([ResultFields(*fields) for fields in news if fields[0] == RESULT], ledger)
    for problem in judge(ledger, [], folder).report().problems:
        log.warning("%s", problem)
    units = [(plan_named(record.split), int(record.unit)) for record in records]
    findings = [ledger.total(plan).findings[unit] for plan, unit in units]
    names = ["n", "split", "unit", "solutions", "cpu_seconds"]
    cells = (
        (plan.n, plan.split, unit, sum(standing(found).counts), int(record.cpu_microseconds) / 1e6)
        for (plan, unit), record, found in zip(units, records, findings, strict=True)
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
        column=pd.Series([_first_column(plan, unit) for plan, unit in units], dtype="Int64"),
        cpu=text("cpu"),
        vector_bits=text("vector_bits").astype("Int64"),
        results=pd.Series(map(len, findings), dtype="int64"),
        state=pd.Series([standing(found).state for found in findings], dtype="string"),
    )
