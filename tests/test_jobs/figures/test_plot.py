import base64
import math
import pickle
import shutil
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from jupyter_client.manager import start_new_kernel
from matplotlib.image import imread
from support import FIXTURES, ROOT, contents, nqueens, only, refused

import jobs
from jobs.figures import charts, timeline

NAMES = ["solutions", "cpu_time", "first_row", "work_by_column", "timeline", "squares"]
DAY = 86_400


@pytest.fixture(params=["string", "category"])
def timeline_of(request):
    """Draws made-up runs, with either kind of text column."""
    return lambda *runs: timeline.by_worker(pd.concat(runs).astype({"host": request.param, "worker": request.param}))


def units_of(workers, each, seconds=1.0, start=0):
    """Each of the (host, process) pairs counts so many units, one after another."""
    ends = np.tile(start + seconds * np.arange(1, each + 1), len(workers))
    frame = pd.DataFrame(np.repeat(workers, each, axis=0), columns=["host", "worker"], dtype="string")
    return frame.assign(n=20, cpu_seconds=seconds, finished=pd.to_datetime(ends, unit="s", utc=True))


def titles(figure):
    return [axes.get_title("left") for axes in figure.axes]


@pytest.mark.slow
def test_the_figures_show_the_folders_counts_and_times(counted):
    before = contents(counted)
    drawn = {name: figure.axes[0] for name, figure in jobs.plot(counted, squares=6).items()}
    assert contents(counted) == before

    queens, *_, none = drawn["solutions"].lines
    counts = [1, math.nan, math.nan, 2, 10, 4, 40, 92, math.nan, math.nan, math.nan, 14200]  # NaN breaks the line
    assert list(queens.get_xdata()) == list(range(1, 13))
    assert list(10 ** np.array(queens.get_ydata())) == pytest.approx(counts, nan_ok=True)
    assert list(none.get_xdata()) == [2, 3]
    shares = [8 * count / 92 for count in (4, 8, 16, 18, 18, 16, 8, 4)]
    assert list(drawn["first_row"].lines[-1].get_ydata()) == pytest.approx(shares)
    units = jobs.read_units(counted).query("split == 'first-row.1/n=8'")
    assert [bar.get_height() for bar in drawn["work_by_column"].containers[0]] == list(units.cpu_seconds)
    assert drawn["squares"].images[0].get_array()[0].tolist() == [0, 0.25, 0.25, 0.25, 0.25, 0]


@pytest.mark.slow
def test_every_figure_can_be_pickled(counted):
    figures = dict(jobs.plot(counted, squares=4))
    figures["cpu_time"] = jobs.plot(ROOT / "results" / "sample")["cpu_time"]  # the small boards' times round to zero
    figures["shades"] = timeline.by_worker(units_of([("a", "1")], timeline.MOST_BARS + 1))
    copies = pickle.loads(pickle.dumps(figures))
    assert set(copies) == {*NAMES, "shades"}
    for name in ("solutions", "cpu_time"):
        assert copies[name].axes[0].yaxis.get_major_formatter()(3, 0) == "$10^{3}$"


@pytest.mark.slow
def test_the_work_figure_says_that_a_count_is_unfinished(counted):
    units = jobs.read_units(counted).query("split == 'first-row.1/n=8' and unit > 0")
    assert charts.work_by_column(units).axes[0].get_title().endswith("8 queens, only 3 of 4 units")


@pytest.mark.slow
def test_a_figure_with_nothing_to_show_is_left_out(counted, tmp_path):
    assert list(jobs.plot(ROOT / "results" / "sample")) == NAMES[:3]
    assert "timeline" not in jobs.plot(shutil.copytree(FIXTURES / "format-1", tmp_path / "old"))
    for table in counted.glob("queens*"):
        table.unlink()
    assert list(jobs.plot(counted)) == ["work_by_column", "timeline"]
    assert list(jobs.plot(tmp_path / "none", squares=3)) == ["squares"]


def test_the_timeline_shows_an_idle_worker(timeline_of):
    figure = timeline_of(units_of([("a", "1")], 10), units_of([("$b^$", "1")], 5))
    assert titles(figure) == ["1970-01-01 00:00 UTC: 15 units, 2 workers, 75% busy"]
    ends = [[bar.vertices[:, 0].max() for bar in lane.get_paths()] for lane in figure.axes[0].collections]
    assert ends == [list(range(1, 6)), list(range(1, 11))]
    figure.draw_without_rendering()  # it fails if the host's name is read as a formula


def test_the_timeline_parts_runs_and_says_what_it_leaves_out(timeline_of):
    pool, next_pool = [("a", "1"), ("a", "2")], [("a", "3")]
    runs = [
        units_of(pool, 4),
        units_of(next_pool, 5, start=6),
        units_of(pool, 1, start=2 * DAY),
        units_of(pool, 3, start=3 * DAY),
        units_of(pool, 2).assign(host=None, worker=None, finished=lambda units: units.finished.where(units.n < 0)),
    ]
    figure = timeline_of(*runs)
    assert titles(figure) == [
        "1970-01-01 00:00 UTC: 8 units, 2 workers, 100% busy",
        "1970-01-01 00:00 UTC: 5 units, 1 worker, 100% busy",
        "1970-01-04 00:00 UTC: 6 units, 2 workers, 100% busy",
    ]
    assert figure.get_supxlabel() == "The 3 of 4 runs with the most CPU time. Left out: 4 units with no recorded time."


def test_a_color_means_one_size_in_every_panel(timeline_of):
    runs = [units_of([("a", str(day))], 2, start=day * DAY).assign(n=[18 + day, 19 + day]) for day in range(3)]
    meanings = set()
    for axes in timeline_of(*runs).axes:
        colors = {patch.get_label(): patch.get_facecolor() for patch in axes.get_legend().legend_handles}
        assert list(map(tuple, axes.collections[0].get_facecolor())) == [colors[label] for label in sorted(colors)]
        meanings.update(colors.items())
    assert len(meanings) == len({color for _, color in meanings}) == 4


def test_a_large_run_is_drawn_as_shades_of_how_busy_each_worker_was(timeline_of):
    half_idle = units_of([("slow", "1")], 250, seconds=2).assign(cpu_seconds=1.0)
    shares = timeline_of(units_of([("fast", "1")], 2000, seconds=0.25), half_idle).axes[0].images[0].get_array()
    assert shares.mean(axis=1).tolist() == pytest.approx([1, 0.5])
    assert shares[-1, :3].tolist() == pytest.approx([0.2, 0.6, 0.6])  # its units are 1-2 s, 3-4 s...; a slice is 1.25 s


def test_the_timeline_of_thousands_of_workers_is_no_larger_than_that_of_hundreds(timeline_of):
    cluster = [(f"node{host:04}.example", str(process)) for host in range(1000) for process in range(4)]
    axes = timeline_of(units_of(cluster[:3000], 2), units_of(cluster[3000:], 1)).axes[0]
    assert axes.images[0].get_array().mean(axis=1).tolist() == pytest.approx([1] * 300 + [0.5] * 100)
    labels = [(label.get_position()[1], label.get_text()) for label in axes.get_yticklabels()]
    assert labels == [(4 * host, f"node{host:04}") for host in range(0, 1000, 63)]


@pytest.mark.slow
def test_a_notebook_shows_every_figure(counted, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(counted))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    manager, client = start_new_kernel(cwd=counted)

    def images(cell):
        messages = []
        reply = client.execute_interactive(cell, output_hook=messages.append, timeout=200)
        assert reply["content"]["status"] == "ok", reply["content"]
        assert "Warning" not in str([message["content"].get("text") for message in messages])
        shown = [message["content"]["data"]["image/png"] for message in messages if "data" in message["content"]]
        assert all(imread(BytesIO(base64.b64decode(png))).std() > 0 for png in shown)
        return len(shown)

    try:
        assert images("import sys, jobs, matplotlib\nsettings = matplotlib.rcParams.copy()") == 0
        assert images(f"figures = jobs.plot('.', squares=6)\nassert list(figures) == {NAMES}\nfigures") == len(NAMES)
        assert images("figures['timeline']") == 1
        assert images("assert 'matplotlib.pyplot' not in sys.modules and matplotlib.rcParams == settings") == 0
        assert images("%matplotlib inline\nimport matplotlib.pyplot as plt") == 0
        assert images("figures = jobs.plot('.')\nassert not plt.get_fignums()") == 0
        assert images("type(figures)(first_row=figures['first_row'])") == 1
        assert images("figures['timeline']") == 1
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.slow
def test_plot_saves_figures_whatever_back_end_it_inherits_and_for_counts_past_any_float(counted):
    nqueens(*only(1000, counted, "--piece", "rook"))
    # Matplotlib refuses this name as it does the inline back end's, where that is not installed.
    paths = nqueens("plot", "--out", counted, "--squares", 5, env={"MPLBACKEND": "not-installed"}).stdout.split()
    assert paths == [str(counted / f"{name}.png") for name in NAMES]
    assert all(imread(path).std() > 0 for path in paths)


@pytest.mark.slow
def test_plot_refuses_an_empty_folder_and_bad_squares(tmp_path):
    assert "no tables" in refused("plot", "--out", tmp_path)
    assert "--squares is 21" in refused("plot", "--out", tmp_path / "new", "--squares", 21)
    assert not (tmp_path / "new").exists()
    for squares, cause in ((0, "squares must be 1 or more"), (21, "limit of 20"), ("8", "whole number")):
        with pytest.raises(ValueError, match=cause):
            jobs.plot(tmp_path, squares=squares)
