"""How the first-row split shares out the work."""

import pandas as pd
from matplotlib.figure import Figure

from jobs.phrases import plural
from jobs.reports.figures.frame import GREY, new_chart
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.counting.registry import plan_named


def by_column(units: pd.DataFrame) -> Figure | None:
    """For the largest board that has units of the method `first-row`. Queens go before rooks."""
    units = units.dropna(subset="column")
    if units.empty:
        return None
    plan = max(map(plan_named, units["split"].unique()), key=lambda plan: (isinstance(plan, FirstRow), plan.n))
    units = units[units["split"] == plan.split]
    seconds = units.groupby("column")["cpu_seconds"].sum()

    piece = "queen" if isinstance(plan, FirstRow) else "rook"
    counted = plural(plan.units, "unit")
    if len(units) < plan.units:
        counted = f"only {len(units):,} of {counted}"
    title = f"Work by first-row column: {plural(plan.n, piece)}, {counted}"
    figure, axes = new_chart(title, f"column of the first row's {piece}", "CPU seconds")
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
