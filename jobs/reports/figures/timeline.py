"""When each worker was counting, which shows how well the pool was balanced.

A unit is drawn as its CPU time, ending when it was stored. A *lane* is one worker's row of the picture.
"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from jobs.phrases import plural
from jobs.reports.figures.frame import GREY, literal, new_figure

MOST_RUNS = 3
MOST_BARS, MOST_LANES_OF_BARS = 2_000, 32  # past either, a run is drawn as shades
MOST_LABELS = 16
LONGEST_HOST_NAME = 24
SLICES = 400  # of time, in a run that is drawn as shades
PAUSE_BETWEEN_RUNS = 60  # seconds
COLORS, OTHER_COLOR = ("C0", "C1", "C2", "C3", "C4"), "0.55"  # for the sizes that took longest, and for the rest
TIME_UNITS = ("days", 86_400), ("hours", 3_600), ("minutes", 60), ("seconds", 1)


def by_worker(units: pd.DataFrame) -> Figure | None:
    """A panel for each of the runs with the most CPU time, in the order in which they ran."""
    timed = units.dropna(subset=["finished", "host", "worker"])
    if timed.empty:
        return None
    timed = _with_runs(timed)
    run_seconds = timed.groupby("run")["cpu_seconds"].sum()
    shown = timed[timed["run"].isin(run_seconds.nlargest(MOST_RUNS).index)]
    runs = [run for _, run in shown.groupby("run")]

    heights = [1.1 + 0.14 * min(MOST_LABELS, run["lane"].nunique()) for run in runs]
    figure = new_figure(height=1.1 + sum(heights))
    figure.suptitle("Units by worker")
    panels = figure.subplots(len(runs), squeeze=False, height_ratios=heights)[:, 0]
    for axes, run in zip(panels, runs, strict=True):
        _draw_run(axes, run)

    notes = []
    if len(runs) < len(run_seconds):
        notes.append(f"The {len(runs)} of {len(run_seconds):,} runs with the most CPU time.")
    if len(timed) < len(units):
        notes.append(f"Left out: {plural(len(units) - len(timed), 'unit')} with no recorded time.")
    if notes:
        figure.supxlabel(" ".join(notes), fontsize=8, color=GREY)
    return figure


def _with_runs(units: pd.DataFrame) -> pd.DataFrame:
    """Adds each unit's `start` and `end` in seconds, and numbers its `lane` and its `run`.

    Units do not name their run. One is taken to begin after a pause, or where no earlier worker counts again.
    """
    end = (units["finished"] - units["finished"].min()).dt.total_seconds()
    lane = units.groupby(["host", "worker"]).ngroup()
    units = units.assign(start=end - units["cpu_seconds"], end=end, lane=lane).sort_values("start", ignore_index=True)
    # On a crowded machine a unit takes longer than its CPU time, and the difference is no pause.
    idle = units["start"] - units["end"].cummax().shift() - 3 * units["cpu_seconds"]
    after_a_pause = idle > PAUSE_BETWEEN_RUNS
    workers_last_end = units.groupby([after_a_pause.cumsum(), "lane"])["end"].transform("max")
    all_workers_new = units["start"] > workers_last_end.cummax().shift()
    return units.assign(run=(after_a_pause | all_workers_new).cumsum())


def _draw_run(axes: Axes, run: pd.DataFrame) -> None:
    first = run["start"].min()
    seconds = max(run["end"].max() - first, 1e-3)  # the ledger's clock is no finer
    unit_name, unit = next((pair for pair in TIME_UNITS if seconds >= 3 * pair[1]), TIME_UNITS[-1])
    run = run.assign(
        start=(run["start"] - first) / unit, end=(run["end"] - first) / unit, lane=run.groupby("lane").ngroup()
    )
    workers = run.drop_duplicates("lane").sort_values("lane")
    if len(run) <= MOST_BARS and len(workers) <= MOST_LANES_OF_BARS:
        _draw_bars(axes, run)
    else:
        _draw_shades(axes, run, len(workers), seconds / unit)
    _label_lanes(axes, workers)

    began = run["finished"].max() - pd.Timedelta(seconds=seconds)
    busy = min(1, run["cpu_seconds"].sum() / (len(workers) * seconds))
    summary = f"{plural(len(run), 'unit')}, {plural(len(workers), 'worker')}, {busy:.0%} busy"
    axes.set_title(f"{began:%Y-%m-%d %H:%M} UTC: {summary}", loc="left", fontsize=10, pad=8)
    axes.set(xlim=(0, seconds / unit), ylim=(len(workers) - 0.5, -0.5), xlabel=f"{unit_name} from the first unit")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(False)


def _draw_bars(axes: Axes, run: pd.DataFrame) -> None:
    costliest = run.groupby("n")["cpu_seconds"].sum().nlargest(len(COLORS)).index
    color_of = dict(zip(sorted(costliest, reverse=True), COLORS, strict=False))
    for _, units in run.groupby("lane"):
        spans = list(zip(units["start"], units["end"] - units["start"], strict=True))
        colors = [color_of.get(n, OTHER_COLOR) for n in units["n"]]
        # A white edge parts a unit from the next, but would hide one that is no wider than itself.
        edges = [0.4 if width > run["end"].max() / 400 else 0 for _, width in spans]
        axes.broken_barh(spans, (units["lane"].iloc[0] - 0.4, 0.8), facecolors=colors, edgecolor="white", lw=edges)
    legend = [Patch(color=color, label=f"n = {n}") for n, color in color_of.items()]
    if run["n"].nunique() > len(color_of):
        legend.append(Patch(color=OTHER_COLOR, label="other n"))
    axes.legend(handles=legend, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=8, labelspacing=0.2)


def _draw_shades(axes: Axes, run: pd.DataFrame, lanes: int, length: float) -> None:
    extent = 0, length, lanes - 0.5, -0.5
    image = axes.imshow(_busy_shares(run, lanes, length), cmap="Blues", vmin=0, vmax=1, aspect="auto", extent=extent)
    axes.figure.colorbar(image, axes.inset_axes((1.03, 0, 0.025, 1)), label="busy", format=PercentFormatter(1))


def _busy_shares(run: pd.DataFrame, lanes: int, length: float) -> NDArray[np.float64]:
    """[lane, slice of time]: the share of the slice that the lane's units cover."""
    changes, lane = np.zeros((lanes, SLICES + 2)), run["lane"].to_numpy()
    for edge, change in (("start", 1), ("end", -1)):
        # An edge changes its own slice by the part that follows it, and every later slice wholly.
        part_before, whole_slices = np.modf(run[edge].to_numpy(float) * SLICES / length)
        np.add.at(changes, (lane, whole_slices.astype(int)), change * (1 - part_before))
        np.add.at(changes, (lane, whole_slices.astype(int) + 1), change * part_before)
    return changes.cumsum(axis=1)[:, :SLICES]


def _label_lanes(axes: Axes, workers: pd.DataFrame) -> None:
    """By process number on one host, by host where there are many workers, and otherwise by both."""
    names = workers["host"]
    without_domain = names.str.partition(".")[0]
    if without_domain.nunique() == names.nunique():
        names = without_domain
    hosts = [literal(name[:LONGEST_HOST_NAME]) for name in names]
    numbers = [literal(worker) for worker in workers["worker"]]
    if names.nunique() == 1:
        meaning, labels = "process", list(enumerate(numbers))
    elif len(workers) <= MOST_LABELS:
        meaning, labels = "host and process", list(enumerate(map(" ".join, zip(hosts, numbers, strict=True))))
    else:
        meaning, labels = "host", [(lane, hosts[lane]) for lane in workers.drop_duplicates("host")["lane"]]
    spaced = labels[:1]
    for lane, label in labels:
        if lane - spaced[-1][0] >= len(workers) / MOST_LABELS:
            spaced.append((lane, label))
    axes.set_yticks([lane for lane, _ in spaced], [label for _, label in spaced], fontsize=8)
    axes.set_ylabel(meaning)
