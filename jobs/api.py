"""The batch job as Python functions. docs/python.md is their manual.

Bad input raises `ValueError`, and a run that cannot finish raises `Failure`.
"""

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from jobs import arguments
from jobs.arguments import DEFAULT_OUT, Folder
from jobs.batch import driver
from jobs.batch.forecast import Estimate, forecast_count, forecast_job
from jobs.batch.request import Request
from jobs.batch.schedule import Shard
from jobs.folders.audit import audit_folder
from jobs.folders.choice import Choice
from jobs.folders.copying import export_folder, merge_folders
from jobs.folders.status import COLUMNS as STATUS_COLUMNS
from jobs.folders.status import status_rows
from jobs.folders.units import units_frame
from jobs.ledger.files import ledger_files
from jobs.report import Report
from jobs.tables.formats import to_frame
from jobs.tables.schema import COLUMNS, TABLE_OF_PIECE
from jobs.workers.pools import open_pool
from nqueens_core.counting.job import AUTO, Job, Method
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_COUNTED, Piece, checked_size, whole_number

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

log = logging.getLogger(__name__)

DEFAULT_SECONDS = 18
DEFAULT_SAMPLE = 20
MOST_ESTIMATED = 100


def count(
    max_n: int,
    *,
    min_n: int = 1,
    piece: Piece = "queen",
    method: Method = AUTO,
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
        method: A method that `nqueens run --help` lists. "auto" takes "first-row" up to n=15 and then the fastest.
            It goes on with a method that the folder has begun, and does not count a finished row again.
        by_first_row: Also fill the table `queens_first_row`, by the column of the first row's queen.
        out: The folder of the tables and the ledger.
        fresh: Count each unit once more, which checks what is stored and gives the rows new times.
        workers: How many processes count. By default, one for each CPU that this process may use.
        scheduler: The address of a Dask scheduler, whose workers count instead.
        shard: "I/K" or (I, K), to count only part I of K, from 0. Shards may share a folder.
        progress: Show a bar on a terminal or in a notebook, and log the progress as INFO lines elsewhere.

    Returns:
        The rows of the piece's table for those n, with exact counts. For a shard, no rows.

    Raises:
        ValueError: An argument is wrong, or a table in `out` cannot be read.
        Failure: A row in the folder is in doubt and this run cannot settle it, or the run cannot finish.
    """
    request = Request.checked(
        max_n, min_n=min_n, piece=piece, method=method, by_first_row=by_first_row, fresh=fresh, shard=shard
    )
    rows = driver.run(request, arguments.path(out, "out"), workers=workers, scheduler=scheduler, progress=progress)
    name = TABLE_OF_PIECE[piece]
    return to_frame(COLUMNS[name], rows[name])


def read_units(out: Folder = DEFAULT_OUT) -> "pd.DataFrame":
    """The partial counts in a folder's ledger, one row a unit. Damage and doubts are logged as warnings.

    The columns are `n`, `split`, `unit`, `solutions`, `cpu_seconds`, `host`, `worker`, `finished`, `code`, `column`,
    `cpu`, `vector_bits`, `results` and `state`.
    The `solutions` of one split add up to one count of the table. `column` is where the first row's piece stands in
    a unit of the method `first-row`, whose `solutions` include the mirror images; it is missing for other units.
    Units counted by release 0.1.0 do not say where or when. It works during a run.
    """
    return units_frame(arguments.path(out, "out"))


def plot(out: Folder = DEFAULT_OUT, *, squares: int | None = None) -> dict[str, "Figure"]:
    """A folder's Matplotlib figures by name, which a notebook shows and `nqueens plot` saves. It writes nothing.

    Args:
        out: The folder. It gives those of `solutions`, `cpu_time`, `first_row`, `work_by_column` and `timeline` for
            which it has data.
        squares: Also draw `squares`, the heat map of `counts_by_square` for this n, up to 20.
    """
    arguments.require_extra("matplotlib", "plot", "plot")
    from jobs.figures.gallery import draw_folder

    folder = arguments.path(out, "out")
    return draw_folder(folder, read_units(folder) if ledger_files(folder) else None, squares)


def estimate(
    n: int,
    *,
    seconds: float = DEFAULT_SECONDS,
    method: Method = AUTO,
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
    n: int | None = None,
    unit: int | None = None,
    host: str | None = None,
    quick: bool = False,
    family: int | None = None,
    shard: str | tuple[int, int] | None = None,
    again: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Report:
    """Check a folder's tables against the published values and its ledger, and recount units with independent code.

    Args:
        out: The folder.
        sample: How many random units to recount, or "all". The hosts that have been checked least come first, and
            units that have passed before are left out.
        seed: Chooses the same units each time, whether or not they have passed before.
        n: Recount only units of this size.
        unit: Recount only this unit of the count of solutions.
        host: Recount only units that this host counted.
        quick: Recount by the search that counted. That costs far less, and finds faulty machines but not faulty code.
        family: With `quick` and `n`, recount only this family's units, and stop once its slide check holds.
        shard: "I/K" or (I, K), to recount only units whose number leaves I when divided by K.
        again: Give every unit the same chance, whatever its host and whether or not it has passed before.
        workers, scheduler, progress: As for `count`.

    Returns:
        What was `checked`, what is `unfinished`, and the `problems`. It is `ok` if there are no problems.
    """
    size = None if sample == "all" else arguments.in_range(sample, "sample", 0)
    seed = None if seed is None else whole_number(seed, "seed")
    n = None if n is None else arguments.in_range(n, "n", 0)
    unit = None if unit is None else arguments.in_range(unit, "unit", 0)
    family = None if family is None else arguments.in_range(family, "family", 0)
    if family is not None and (n is None or not quick):
        raise InputError("family goes with quick, and with the board's size", "family", "quick")
    choice = Choice(size, seed, n, unit, host, bool(quick), family, Shard.parse(shard), bool(again))
    with open_pool(workers, scheduler) as pool:
        return audit_folder(arguments.path(out, "out"), choice, pool, progress)


def merge(folders: Folder | Iterable[Folder], out: Folder) -> Report:
    """Copy the units of shards into one ledger, and write every row that they complete.

    Args:
        folders: The `out` folder of each shard.
        out: The folder to merge into. What it has already is kept.

    Returns:
        What each folder gave, under `checked`. Missing units and rows in doubt are `problems`, and
        everything is merged all the same.
    """
    if isinstance(folders, str) or not isinstance(folders, Iterable):
        folders = [folders]
    if not (paths := [arguments.path(folder, "each of folders") for folder in folders]):
        raise InputError("folders is empty")
    return merge_folders(paths, arguments.path(out, "out"))


def status(*folders: Folder) -> "pd.DataFrame":
    """How far each job is, live or stopped, in one folder or across the folders of shards. It only reads.

    Args:
        folders: By default, "results".

    Returns:
        One row a job, with `piece`, `n`, `method`, `units_done`, `units`, `running` and `seconds_left`, and the
        further columns that docs/python.md lists. Problems are logged as warnings.
    """
    import pandas as pd

    rows, verdict = status_rows([arguments.path(folder, "each of folders") for folder in folders or [DEFAULT_OUT]])
    for line in verdict.problems + verdict.warnings:
        log.warning("%s", line)
    return pd.DataFrame(rows, columns=list(STATUS_COLUMNS)).astype(STATUS_COLUMNS)


def export(out: Folder, to: Folder) -> Report:
    """Make a sound copy of a live or finished folder, with b-files and a page on how to check it.

    Args:
        out: The folder, which is only read.
        to: The folder of the copy. An earlier export there is brought up to date.

    Returns:
        What was copied, under `checked`, what is `unfinished`, and the `problems` of either folder, with any that
        the copy's `check.py` finds. Every result is copied all the same, but a row in doubt stays out of the b-files.
    """
    return export_folder(arguments.path(out, "out"), arguments.path(to, "to"))
