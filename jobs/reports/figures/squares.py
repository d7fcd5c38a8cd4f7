"""The heat map of the solutions by square."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import nqueens_core
from jobs.phrases import plural
from jobs.reports.figures.frame import new_figure

LARGEST_WITH_NUMBERS = 12  # past it, a count is wider than its square


def heat_map(n: int) -> Figure:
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
