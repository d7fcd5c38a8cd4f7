"""Every figure of a folder, by name."""

import logging
from pathlib import Path

import pandas as pd

from jobs import arguments
from jobs.reports.figures import counts, timeline, work
from jobs.reports.figures.frame import Figures
from jobs.reports.figures.squares import heat_map
from jobs.tables.folder import Tables
from nqueens_core.errors import InputError

log = logging.getLogger(__name__)


def draw_folder(folder: Path, units: pd.DataFrame | None, squares: int | None) -> Figures:
    """`units` are those of `read_units`, or None without a ledger. A figure with nothing to show is left out."""
    tables = Tables(folder)
    drawn = {
        "solutions": counts.solutions(tables),
        "cpu_time": counts.cpu_time(tables),
        "first_row": counts.first_row(tables),
    }
    if units is not None:
        drawn |= {"work_by_column": work.by_column(units), "timeline": timeline.by_worker(units)}
    figures = Figures({name: figure for name, figure in drawn.items() if figure is not None})
    if not figures:
        nothing = f"{folder} holds no tables and no units to draw; `nqueens run` writes them"
        if squares is None:
            raise InputError(nothing)
        log.warning("%s", nothing)
    if squares is not None:
        figures["squares"] = heat_map(arguments.in_range(squares, "squares", 1))
    return figures
