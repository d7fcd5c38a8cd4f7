"""The figures that are one chart each: of the tables, of the work by column, and of the solutions by square."""

import math

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

import nqueens_core
from jobs.figures.frame import GREY, literal, new_figure
from jobs.phrases import plural
from jobs.tables.folder import Tables
from jobs.tables.schema import FIRST_ROW, QUEENS, TABLE_OF_PIECE
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.counting.registry import plan_named

Series = dict[str, dict[int, float]]  # by label, and then by n

MOST_DISTRIBUTIONS = 6  # more lines than this cannot be told apart
LARGEST_WITH_NUMBERS = 12  # past it, a count is wider than its square


def _new_chart(title: str, x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = new_figure()
    axes = figure.add_subplot(title=title, xlabel=x_label, ylabel=y_label, axisbelow=True)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _power_of_ten(exponent: float, _position: float) -> str:
    """Not a lambda, which would keep the figure from being pickled."""
    return f"$10^{{{round(exponent)}}}$"


def _by_n(title: str, y_label: str, series: Series) -> tuple[Figure, Axes]:
    """On a log scale. The exponents are what is drawn, since 1000! is past any float."""
    figure, axes = _new_chart(title, "board size n", y_label)
    for label, values in series.items():
        if any(values.values()):
            sizes = range(min(values), max(values) + 1)
            # NaN breaks the line at a zero, which a log scale lacks, and at a size that was not counted.
            exponents = [math.log10(values[n]) if values.get(n, 0) > 0 else math.nan for n in sizes]
            axes.plot(sizes, exponents, marker="o", markersize=4 if len(values) < 50 else 1, label=label)
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    low, high = axes.get_ylim()
    if high - low < 2:
        axes.set_ylim(math.floor(low), math.ceil(high))
    axes.yaxis.set_major_formatter(_power_of_ten)
    return figure, axes


def solutions(tables: Tables) -> Figure | None:
    series: Series = {}
    for name in TABLE_OF_PIECE.values():
        if rows := tables.sorted_rows(name):
            series[name] = {row["n"]: row["solutions"] for row in rows}
            series[f"{name}, up to symmetry"] = {row["n"]: row["fundamental"] for row in rows}
    if not series:
        return None
    figure, axes = _by_n("Solutions by board size", "solutions", series)
    if unsolvable := [n for n, count in series.get(QUEENS, {}).items() if count == 0]:
        heights, on_the_axis = [0] * len(unsolvable), axes.get_xaxis_transform()
        axes.plot(
            unsolvable, heights, "x", color=GREY, transform=on_the_axis, clip_on=False, label="queens, no solution"
        )
    axes.legend(frameon=False)
    return figure


def cpu_time(tables: Tables) -> Figure | None:
    series: Series = {}
    for name in TABLE_OF_PIECE.values():
        for row in tables.sorted_rows(name):
            if row["cpu_seconds"] > 0:
                series.setdefault(literal(f"{name}, {row['method']}"), {})[row["n"]] = row["cpu_seconds"]
    if not series:
        return None
    figure, axes = _by_n("CPU time to count the solutions", "CPU seconds", series)
    axes.legend(frameon=False)
    return figure


def first_row(tables: Tables) -> Figure | None:
    columns = {n: [row["solutions"] for row in rows] for n, rows in tables.rows[FIRST_ROW].items()}
    sizes = sorted(n for n, counts in columns.items() if any(counts))[-MOST_DISTRIBUTIONS:]
    if not sizes:
        return None
    figure, axes = _new_chart(
        "Where the first row's queen stands", "position across the row", "solutions / mean per column"
    )
    for rank, n in enumerate(sizes):
        shares = [count * n / sum(columns[n]) for count in columns[n]]
        color = colormaps["viridis"](0.85 * (1 - (rank + 1) / len(sizes)))
        axes.plot([(i + 0.5) / n for i in range(n)], shares, marker="o", markersize=4, color=color, label=f"n = {n}")
    axes.margins(y=0.1)
    axes.set(xlim=(0, 1), ylim=(0, None))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, ncols=3, loc="lower center")
    return figure


def work_by_column(units: pd.DataFrame) -> Figure | None:
    """For the largest board that has units of the method `first-row`. Queens go before rooks."""
    units = units.loc[units["column"].notna(), ["split", "column", "cpu_seconds"]]
    if units.empty:
        return None
    plan = max(map(plan_named, units["split"].unique()), key=lambda plan: (isinstance(plan, FirstRow), plan.n))
    units = units[units["split"] == plan.split]
    seconds = units.groupby("column", observed=True)["cpu_seconds"].sum()

    piece = "queen" if isinstance(plan, FirstRow) else "rook"
    counted = plural(plan.units, "unit")
    if len(units) < plan.units:
        counted = f"only {len(units):,} of {counted}"
    title = f"Work by first-row column: {plural(plan.n, piece)}, {counted}"
    figure, axes = _new_chart(title, f"column of the first row's {piece}", "CPU seconds")
    bars = axes.bar(seconds.index.to_numpy(int), seconds.to_numpy(float))
    if total := seconds.sum():
        axes.bar_label(bars, [f"{share:.0%}" for share in seconds / total], padding=2, fontsize=8)
    if plan.n > 1:
        left, right = (plan.n + 1) // 2 - 0.5, plan.n - 0.5
        axes.axvspan(left, right, color="0.94")
        note, halfway_up = "mirror images of the left half:\nnot searched", axes.get_xaxis_transform()
        axes.text((left + right) / 2, 0.5, note, transform=halfway_up, ha="center", va="center", color=GREY)
    axes.set(xlim=(-0.6, plan.n - 0.5), xticks=range(0, plan.n, 1 + plan.n // 25), ymargin=0.1)
    axes.grid(False, axis="x")
    return figure


def squares(n: int) -> Figure:
    counts = nqueens_core.counts_by_square(n)
    solutions = int(counts[0].sum())
    shares = counts / max(1, solutions)
    figure = new_figure(height=6)
    title = f"Where the queens stand: n = {n}, {plural(solutions, 'solution')}"
    axes = figure.add_subplot(title=title, xlabel="column", ylabel="row")
    image = axes.imshow(shares, cmap="viridis", vmin=0, vmax=shares.max() or 1, interpolation="nearest")
    axes.set(xticks=range(n), yticks=range(n))
    axes.grid(False)
    meaning = "share of the solutions with a queen on the square"
    figure.colorbar(image, label=meaning, format=PercentFormatter(1), shrink=0.85)
    if n <= LARGEST_WITH_NUMBERS:
        for (row, column), count in np.ndenumerate(counts):
            color = "black" if count > 0.55 * counts.max() else "white"
            axes.text(column, row, str(count), ha="center", va="center", color=color, fontsize=9)
    return figure
