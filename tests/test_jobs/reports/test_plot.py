import math

import pytest
from matplotlib.image import imread
from support import nqueens, only, refused

from jobs.reports.plots import figures
from jobs.tables.folder import Tables


def test_the_plots_show_the_tables(counted):
    drawn = {name: figure.axes[0].lines for name, figure in figures(Tables(counted))}
    assert list(drawn["solutions"][0].get_xdata()) == [1, 4, 5, 6, 7, 8, 12]
    assert drawn["solutions"][0].get_ydata()[-1] == pytest.approx(math.log10(14200))
    assert list(drawn["first_row"][-1].get_ydata()) == pytest.approx([8 * c / 92 for c in (4, 8, 16, 18, 18, 16, 8, 4)])


def test_they_are_written_even_for_counts_past_any_float(counted):
    nqueens(*only(1000, counted, "--piece", "rook"))
    paths = nqueens("plot", "--out", counted).stdout.split()
    assert len(paths) == 3
    assert all(imread(path).std() > 0 for path in paths)


def test_no_tables(tmp_path):
    assert "no tables" in refused("plot", "--out", tmp_path)
