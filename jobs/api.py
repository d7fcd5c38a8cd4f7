"""The batch job as Python functions. docs/python.md is their manual.

Bad input raises `ValueError`, and a run that cannot finish raises `Failure`.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from jobs import arguments
from jobs.arguments import Folder
from jobs.batch import driver
from jobs.batch.audit import audit_folder
from jobs.batch.forecast import Estimate, forecast_count, forecast_job
from jobs.batch.merging import merge_folders
from jobs.batch.report import Report
from jobs.batch.request import Request
from jobs.errors import Failure
from jobs.ledger.store import open_ledger, require_ledger
from jobs.ledger.units import units_frame
from jobs.tables.formats import read_table, to_frame
from jobs.tables.schema import COLUMNS, TABLE_OF_PIECE
from jobs.workers.pools import open_pool
from nqueens_core.counting.job import AUTO, Job
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_COUNTED, checked_size, whole_number

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Estimate", "Failure", "Report", "count", "estimate", "merge", "read_table", "read_units", "verify"]

DEFAULT_OUT = "results"
DEFAULT_SECONDS = 18
DEFAULT_SAMPLE = 20
MOST_ESTIMATED = 100


def count(
    max_n: int,
    *,
    min_n: int = 1,
    piece: str = "queen",
    method: str = AUTO,
    by_first_row: bool = False,
    out: Folder = DEFAULT_OUT,
    fresh: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    shard: str | tuple[int, int] | None = None,
    progress: bool = True,
) -> "pd.DataFrame":
    """Count the solutions for each n from `min_n` to `max_n`, and write the tables, as `nqueens run` does.

    Units that the folder already has are reused. An interrupt saves what is finished and raises `KeyboardInterrupt`,
    and the same call resumes.

    Args:
        max_n: The largest board.
        min_n: The smallest board.
        piece: "queen" or "rook".
        method: A method that `nqueens run --help` lists. "auto" takes the fastest for each n, but goes on with a
            method that the folder has begun, and does not count a finished row again.
        by_first_row: Also fill the table `queens_first_row`, by the column of the first row's queen.
        out: The folder of the tables and the ledger.
        fresh: Count again what is stored. The old rows stand until the new ones have passed their checks.
        workers: How many processes count. By default, one for each CPU that this process may use.
        scheduler: The address of a Dask scheduler, whose workers count instead.
        shard: "I/K" or (I, K), to count only part I of K, from 0. `merge` makes tables from the parts.
        progress: Show a bar on a terminal or in a notebook, and log INFO lines elsewhere.

    Returns:
        The rows of the piece's table for those n, with exact counts. For a shard, no rows.

    Raises:
        ValueError: An argument is wrong, or a table in `out` cannot be read.
        Failure: A count contradicts a published value, or the run cannot finish.
    """
    request = Request.checked(
        max_n, min_n=min_n, piece=piece, method=method, by_first_row=by_first_row, fresh=fresh, shard=shard
    )
    rows = driver.run(request, arguments.path(out, "out"), workers=workers, scheduler=scheduler, progress=progress)
    name = TABLE_OF_PIECE[piece]
    return to_frame(COLUMNS[name], rows[name])


def read_units(out: Folder = DEFAULT_OUT) -> "pd.DataFrame":
    """The partial counts in a folder's ledger, one row a unit. Damaged records are left out, with a logged warning.

    The columns are `n`, `split`, `unit`, `solutions`, `cpu_seconds`, `host`, `worker`, `finished`, `code` and `column`.
    The `solutions` of one split add up to one count of the table. `column` is where the first row's piece stands in
    a unit of the method `first-row`, whose `solutions` include the mirror images; it is missing for other units.
    `host`, `worker` and `finished` are missing where the ledger has not recorded them.
    """
    folder = arguments.path(out, "out")
    require_ledger(folder)
    with open_ledger(folder, write=False) as ledger:
        return units_frame(ledger)


def estimate(
    n: int,
    *,
    seconds: float = DEFAULT_SECONDS,
    method: str = AUTO,
    by_first_row: bool = False,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Estimate:
    """Forecast the solutions for n queens, and the CPU time to count them. Nothing is stored.

    Args:
        n: The board's size, up to 100. Past 32, which is the largest that can be counted, there is no CPU time.
        seconds: The CPU time to spend, roughly.
        seed: Chooses the sample.
        method, by_first_row, workers, scheduler, progress: As for `count`.
    """
    n = checked_size(n, MOST_ESTIMATED, "an estimate")
    seconds, seed = arguments.positive(seconds, "seconds"), whole_number(seed, "seed")
    job = Job.choose("queen", min(n, MOST_COUNTED["queen"]), method, bool(by_first_row))
    if n > job.n:
        return forecast_count(n, seconds, seed)
    with open_pool(workers, scheduler) as pool:
        return forecast_job(job, pool, seconds, seed, progress)


def verify(
    out: Folder = DEFAULT_OUT,
    *,
    sample: int | Literal["all"] = DEFAULT_SAMPLE,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Report:
    """Check a folder's tables against the published values and its ledger, and recount units with independent code.

    Args:
        out: The folder.
        sample: How many random units to recount, or "all".
        seed: Chooses the same units each time.
        workers, scheduler, progress: As for `count`.

    Returns:
        What was `checked`, and the `problems`. It is `ok` if there are none.
    """
    size = None if sample == "all" else arguments.in_range(sample, "sample", 0)
    seed = None if seed is None else whole_number(seed, "seed")
    with open_pool(workers, scheduler) as pool:
        return audit_folder(arguments.path(out, "out"), pool, size, seed, progress)


def merge(folders: Folder | Iterable[Folder], out: Folder) -> Report:
    """Copy the units of shards into one ledger, and write every row that they complete.

    Args:
        folders: The `out` folder of each shard.
        out: The folder to merge into. What it has already is kept.

    Returns:
        What each folder gave, under `checked`. Missing units are `problems`, and the rest is merged. Units with
        conflicting counts are `problems` too, and then nothing is merged.
    """
    if isinstance(folders, str) or not isinstance(folders, Iterable):
        folders = [folders]
    if not (paths := [arguments.path(folder, "each of folders") for folder in folders]):
        raise InputError("folders is empty")
    return merge_folders(paths, arguments.path(out, "out"))
