"""Every figure of a folder, by name."""

import logging
from pathlib import Path

import pandas as pd

from jobs import arguments
from jobs.figures import charts, timeline
from jobs.figures.frame import Figures
from jobs.tables.folder import Tables
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_QUEENS_BY_SQUARE

log = logging.getLogger(__name__)


def draw_folder(folder: Path, units: pd.DataFrame | None, squares: int | None) -> Figures:
    """`units` are those of `read_units`, or None without a ledger. A figure with nothing to show is left out."""
    if squares is not None:
        squares = arguments.in_range(squares, "squares", 1, MOST_QUEENS_BY_SQUARE)
    tables = Tables(folder)
    drawn = {
        "solutions": charts.solutions(tables),
        "cpu_time": charts.cpu_time(tables),
        "first_row": charts.first_row(tables),
    }
    if units is not None:
        drawn |= {"work_by_column": charts.work_by_column(units), "timeline": timeline.by_worker(units)}
    figures = Figures({name: figure for name, figure in drawn.items() if figure is not None})
    if not figures:
        nothing = f"{folder} holds no tables and no units to draw; `nqueens run` writes them"
        if squares is None:
            raise InputError(nothing)
        log.warning("%s", nothing)
    if squares is not None:
        figures["squares"] = charts.squares(squares)
    return figures
