"""The ledger's units as the rows of a DataFrame."""

import logging
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jobs.ledger.files import ledger_files, require_ledger
from jobs.ledger.reading import Ledger
from jobs.ledger.standing import SOUND
from jobs.ledger.totals import Total
from jobs.verdict.judging import judge
from nqueens_core.counting.first_row.plans import FirstRow, RookSearch

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

ROWS_AT_A_TIME = 100_000  # as Python objects they take ten times the room
TEXT = "string[python]"  # in which millions of rows can share one string
COLUMNS = {
    "n": "int64",
    "split": TEXT,
    "unit": "int64",
    "solutions": "int64",
    "cpu_seconds": "float64",
    "host": TEXT,
    "worker": TEXT,
    "finished": "float64",
    "code": TEXT,
    "column": "Int64",
    "cpu": TEXT,
    "vector_bits": "Int64",
    "results": "int64",
    "state": TEXT,
}


def _rows(total: Total) -> Iterator[tuple[Any, ...]]:
    """Of a unit's results with the counts that stand, each shows the one that the table's time comes from."""
    plan, split = total.plan, total.plan.split
    has_column = isinstance(plan, FirstRow | RookSearch) and plan.n > 0
    for unit in array("Q", sorted(total.results.units())):
        results = agreeing = total.results[unit]
        state = SOUND
        if unit in total.differing:
            state, counts, _ = total.standing(unit)
            agreeing = [result for result in results if result.counts == counts]
        result = max(agreeing, key=lambda result: (result.search == total.own_search, result.fresh))
        column = plan.describe(unit).columns[0] if has_column else None  # type: ignore[attr-defined]
        yield (
            *(plan.n, split, unit, sum(result.counts), result.cpu_microseconds / 1e6),
            *(result.host or None, result.worker or None, result.finished or None, result.code or None, column),
            *(result.cpu or None, int(result.vector_bits) if result.vector_bits else None, len(results), state),
        )


def _series(name: str, values: Sequence[Any]) -> "pd.Series[Any]":
    import pandas as pd

    fits_its_type = name != "solutions" or max(values, default=0) < 1 << 63
    series: pd.Series[Any] = pd.Series(values, dtype=COLUMNS[name] if fits_its_type else object)
    if name != "finished":
        return series
    # pandas 2 reads memory that it has not set for each gap, and may raise on what it finds (its issue 58419).
    times = pd.to_datetime(series.fillna(0), unit="s", utc=True)
    return times.dt.round("ms").dt.as_unit("us").where(series.notna())


def units_frame(folder: Path) -> "pd.DataFrame":
    import pandas as pd

    require_ledger(folder)
    ledger = Ledger(ledger_files(folder))
    for problem in judge(ledger, []).problems:
        log.warning("%s", problem)
    plans = sorted(ledger.plans(), key=lambda plan: (plan.n, plan.split))
    rows = (row for plan in plans for row in _rows(ledger.total(plan)))
    parts = {name: [_series(name, ())] for name in COLUMNS}
    while some := list(islice(rows, ROWS_AT_A_TIME)):
        for name, values in zip(COLUMNS, zip(*some, strict=True), strict=True):
            parts[name].append(_series(name, values))
    # One column at a time, so that the whole frame is never held twice.
    return pd.DataFrame({name: pd.concat(parts.pop(name), ignore_index=True) for name in COLUMNS}, copy=False)
