"""The figures of the tables."""

import math

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from jobs.reports.figures.frame import GREY, literal, new_chart
from jobs.tables.folder import Tables
from jobs.tables.schema import FIRST_ROW, QUEENS, TABLE_OF_PIECE

Series = dict[str, dict[int, float]]  # by label, and then by n

MOST_DISTRIBUTIONS = 6


def _by_n(title: str, y_label: str, series: Series) -> tuple[Figure, Axes]:
    """On a log scale. The exponents are what is drawn, since 1000! is past any float."""
    figure, axes = new_chart(title, "board size n", y_label)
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
    axes.yaxis.set_major_formatter(lambda exponent, _: f"$10^{{{round(exponent)}}}$")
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
    figure, axes = new_chart(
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
