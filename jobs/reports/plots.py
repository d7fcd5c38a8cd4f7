"""The tables as matplotlib figures."""

import math
from collections.abc import Iterator

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from jobs.tables.folder import Tables
from jobs.tables.schema import FIRST_ROW, TABLE_OF_PIECE

Series = dict[str, list[tuple[int, float]]]

MOST_DISTRIBUTIONS = 6


def _axes(title: str, x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.add_subplot(title=title, xlabel=x_label, ylabel=y_label)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _by_n(title: str, y_label: str, series: Series) -> Figure:
    """On a log scale, which leaves out zeros. The exponents are what is drawn, since 1000! is past any float."""
    figure, axes = _axes(title, "board size n", y_label)
    for label, points in series.items():
        if exponents := [(n, math.log10(value)) for n, value in points if value > 0]:
            axes.plot(
                *zip(*exponents, strict=True), marker="o" if len(exponents) < 50 else "", markersize=4, label=label
            )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    low, high = axes.get_ylim()
    if high - low < 1:
        axes.set_ylim(math.floor(low), math.ceil(high))
    axes.yaxis.set_major_formatter(lambda exponent, _: f"$10^{{{round(exponent)}}}$")
    if axes.lines:
        axes.legend(frameon=False)
    return figure


def _first_row(columns: dict[int, list[int]]) -> Figure:
    figure, axes = _axes("Where the first row's queen stands", "position across the row", "solutions / mean per column")
    sizes = sorted(columns)[-MOST_DISTRIBUTIONS:]
    for rank, n in enumerate(sizes):
        shares = [count * n / sum(columns[n]) for count in columns[n]]
        color = colormaps["viridis"](0.85 * (1 - (rank + 1) / len(sizes)))
        axes.plot([(i + 0.5) / n for i in range(n)], shares, marker="o", markersize=4, color=color, label=f"n = {n}")
    axes.set(xlim=(0, 1), ylim=(0, None))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False, ncols=3, loc="lower center")
    return figure


def figures(tables: Tables) -> Iterator[tuple[str, Figure]]:
    solutions: Series = {}
    seconds: Series = {}
    for name in TABLE_OF_PIECE.values():
        for row in tables.sorted_rows(name):
            solutions.setdefault(name, []).append((row["n"], row["solutions"]))
            solutions.setdefault(f"{name}, up to symmetry", []).append((row["n"], row["fundamental"]))
            seconds.setdefault(f"{name}, {row['method']}".replace("$", r"\$"), []).append(
                (row["n"], row["cpu_seconds"])
            )
    yield "solutions", _by_n("Solutions", "count", solutions)
    yield "cpu_time", _by_n("CPU time to count them", "seconds", seconds)
    columns = {n: [row["solutions"] for row in rows] for n, rows in tables.rows[FIRST_ROW].items()}
    if solvable := {n: counts for n, counts in columns.items() if any(counts)}:
        yield "first_row", _first_row(solvable)
