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

from jobs.figures.frame import GREY, literal, new_figure
from jobs.phrases import plural

# What fits on a page and can still be read:
MOST_RUNS = 3
MOST_BARS, MOST_LANES_OF_BARS = 2_000, 32  # past either, a run is drawn as shades
MOST_LABELS = 16
LONGEST_HOST_NAME = 24
SLICES = 400  # of time, and at most as many of lanes, in a run that is drawn as shades
PAUSE_BETWEEN_RUNS = 60  # seconds: longer than a worker takes to start and compile
COLORS, OTHER_COLOR = ("C0", "C1", "C2", "C3", "C4"), "0.55"  # for the sizes that took longest, and for the rest
TIME_SCALES = ("days", 86_400), ("hours", 3_600), ("minutes", 60), ("seconds", 1)


def by_worker(units: pd.DataFrame) -> Figure | None:
    """A panel for each of the runs with the most CPU time, in the order in which they ran."""
    spans = _spans(units)
    if spans.empty:
        return None
    run_numbers = _number_runs(spans)
    run_seconds = spans["cpu_seconds"].groupby(run_numbers).sum()
    shown = sorted(run_seconds.nlargest(MOST_RUNS).index)
    runs = [spans.iloc[run_numbers.searchsorted(run) : run_numbers.searchsorted(run + 1)] for run in shown]

    heights = [1.1 + 0.14 * min(MOST_LABELS, run["lane"].nunique()) for run in runs]
    figure = new_figure(height=1.1 + sum(heights))
    figure.suptitle("Units by worker")
    panels = figure.subplots(len(runs), squeeze=False, height_ratios=heights)[:, 0]
    color_of = _colors([run for run in runs if _fits_as_bars(run)], units)
    for axes, run in zip(panels, runs, strict=True):
        _draw_run(axes, run, units, color_of)

    notes = []
    if len(runs) < len(run_seconds):
        notes.append(f"The {len(runs)} of {len(run_seconds):,} runs with the most CPU time.")
    if len(spans) < len(units):
        notes.append(f"Left out: {plural(len(units) - len(spans), 'unit')} with no recorded time.")
    if notes:
        figure.supxlabel(" ".join(notes), fontsize=8, color=GREY)
    return figure


def _spans(units: pd.DataFrame) -> pd.DataFrame:
    """The `lane`, `start` and `end` of each unit that has them, earliest first, indexed by its position in `units`.

    There may be millions, so no other column but `cpu_seconds` is copied.
    """
    lane = units.groupby(["host", "worker"], observed=True).ngroup().to_numpy(float)
    end = (units["finished"] - units["finished"].min()).dt.total_seconds().to_numpy(float)
    seconds = units["cpu_seconds"].to_numpy(float)
    known = np.flatnonzero((lane >= 0) & ~np.isnan(end))
    order = known[np.argsort((end - seconds)[known])]
    lane, end, seconds = lane[order].astype(np.int32), end[order], seconds[order]
    return pd.DataFrame({"lane": lane, "start": end - seconds, "end": end, "cpu_seconds": seconds}, order, copy=False)


def _number_runs(spans: pd.DataFrame) -> NDArray[np.int64]:
    """Units do not name their run. One is taken to begin after a pause, or where no earlier worker counts again."""
    idle = spans["start"] - spans["end"].cummax().shift()
    # On a crowded machine a unit takes longer than its CPU time, and the difference is no pause.
    after_a_pause = idle > PAUSE_BETWEEN_RUNS + 3 * spans["cpu_seconds"]
    workers_last_end = spans["end"].groupby([after_a_pause.cumsum(), spans["lane"]]).transform("max")
    all_workers_new = spans["start"] > workers_last_end.cummax().shift()
    return np.cumsum((after_a_pause | all_workers_new).to_numpy(), dtype=np.int64)


def _fits_as_bars(run: pd.DataFrame) -> bool:
    return len(run) <= MOST_BARS and run["lane"].nunique() <= MOST_LANES_OF_BARS


def _colors(runs: list[pd.DataFrame], units: pd.DataFrame) -> dict[int, str]:
    """By n, for all panels alike. They go to the sizes that take the largest share of any one panel."""
    shares: dict[int, float] = {}
    for run in runs:
        seconds = units.iloc[run.index].groupby("n")["cpu_seconds"].sum()
        for n, share in zip(seconds.index, seconds / (seconds.sum() or 1), strict=True):
            shares[n] = max(share, shares.get(n, 0))
    costliest = sorted(shares, key=shares.__getitem__, reverse=True)[: len(COLORS)]
    return dict(zip(sorted(costliest, reverse=True), COLORS, strict=False))


def _draw_run(axes: Axes, run: pd.DataFrame, units: pd.DataFrame, color_of: dict[int, str]) -> None:
    first = run["start"].min()
    seconds = max(run["end"].max() - first, 1e-3)  # the ledger's clock is no finer
    scale_name, scale = next((pair for pair in TIME_SCALES if seconds >= 3 * pair[1]), TIME_SCALES[-1])
    workers = units[["host", "worker"]].iloc[run["lane"].drop_duplicates().sort_values().index]
    began = units["finished"].min() + pd.Timedelta(seconds=first)
    busy = min(1, run["cpu_seconds"].sum() / (len(workers) * seconds))

    run = ((run[["start", "end"]] - first) / scale).assign(lane=pd.factorize(run["lane"], sort=True)[0])
    if _fits_as_bars(run):
        bars = run.assign(n=units["n"].iloc[run.index].to_numpy(), width=run["end"] - run["start"])
        _draw_bars(axes, bars, color_of)
    else:
        _draw_shades(axes, run, len(workers), seconds / scale)
    _label_lanes(axes, workers["host"].tolist(), workers["worker"].tolist())

    summary = f"{plural(len(run), 'unit')}, {plural(len(workers), 'worker')}, {busy:.0%} busy"
    axes.set_title(f"{began:%Y-%m-%d %H:%M} UTC: {summary}", loc="left", fontsize=10, pad=8)
    axes.set(xlim=(0, seconds / scale), ylim=(len(workers) - 0.5, -0.5), xlabel=f"{scale_name} from the first unit")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(False)


def _draw_bars(axes: Axes, run: pd.DataFrame, color_of: dict[int, str]) -> None:
    for _, units in run.groupby("lane"):
        spans = list(zip(units["start"], units["width"], strict=True))
        colors = [color_of.get(n, OTHER_COLOR) for n in units["n"]]
        # A white edge parts a unit from the next, but would hide one that is no wider than itself.
        edges = [0.4 if width > run["end"].max() / SLICES else 0 for _, width in spans]
        axes.broken_barh(spans, (units["lane"].iloc[0] - 0.4, 0.8), facecolors=colors, edgecolor="white", lw=edges)
    sizes = set(run["n"])
    legend = [Patch(color=color, label=f"n = {n}") for n, color in color_of.items() if n in sizes]
    if not sizes <= color_of.keys():
        legend.append(Patch(color=OTHER_COLOR, label="other n"))
    axes.legend(handles=legend, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=8, labelspacing=0.2)


def _draw_shades(axes: Axes, run: pd.DataFrame, lanes: int, length: float) -> None:
    extent = 0, length, lanes - 0.5, -0.5
    image = axes.imshow(_busy_shares(run, lanes, length), cmap="Blues", vmin=0, vmax=1, aspect="auto", extent=extent)
    axes.figure.colorbar(image, axes.inset_axes((1.03, 0, 0.025, 1)), label="busy", format=PercentFormatter(1))


def _busy_shares(run: pd.DataFrame, lanes: int, length: float) -> NDArray[np.float64]:
    """[band of neighboring lanes, slice of time]: the share of it that units cover."""
    bands = min(lanes, SLICES)
    band_of_lane = np.arange(lanes) * bands // lanes
    changes, band = np.zeros((bands, SLICES + 2)), band_of_lane[run["lane"]]
    for edge, change in (("start", 1), ("end", -1)):
        # An edge changes its own slice by the part that follows it, and every later slice wholly.
        part_before, whole_slices = np.modf(run[edge].to_numpy(float) * SLICES / length)
        np.add.at(changes, (band, whole_slices.astype(int)), change * (1 - part_before))
        np.add.at(changes, (band, whole_slices.astype(int) + 1), change * part_before)
    changes /= np.bincount(band_of_lane)[:, np.newaxis]
    return changes.cumsum(axis=1)[:, :SLICES]


def _label_lanes(axes: Axes, hosts: list[str], processes: list[str]) -> None:
    """By process number on one host, by host where there are many workers, and otherwise by both."""
    without_domain = [host.partition(".")[0] for host in hosts]
    if len(set(without_domain)) == len(set(hosts)):
        hosts = without_domain
    names = [host[:LONGEST_HOST_NAME] for host in hosts]
    if len(set(hosts)) == 1:
        meaning, labels = "process", processes
    elif len(hosts) <= MOST_LABELS:
        meaning, labels = "host and process", [f"{name} {pid}" for name, pid in zip(names, processes, strict=True)]
    else:
        meaning, labels = "host", names
    labeled = [0]
    for lane in range(1, len(labels)):
        is_inside_a_host = meaning == "host" and hosts[lane] == hosts[lane - 1]
        if lane - labeled[-1] >= len(labels) / MOST_LABELS and not is_inside_a_host:
            labeled.append(lane)
    axes.set_yticks(labeled, [literal(labels[lane]) for lane in labeled], fontsize=8)
    axes.set_ylabel(meaning)
