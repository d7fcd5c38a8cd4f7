import json
import random
import re
import shlex
import sys
import time
from itertools import islice

import pytest
from support import QUEENS, nqueens, refused

import jobs
from jobs.batch.sampling import draw_units, forecast
from jobs.errors import Failure
from jobs.reports.searches import timed_search
from nqueens_core.counting.color_split.join.plans import ColorSplit
from nqueens_core.counting.color_split.shared_lists.plans import SharedLists
from nqueens_core.counting.first_row import search as stack
from nqueens_core.counting.first_row.plans import FirstRow, HalfTurn
from nqueens_core.counting.loading import load_backend
from nqueens_core.counting.registry import searches_of


def test_an_estimate_brackets_the_count():
    report = nqueens("estimate", 20, "--seconds", 1).stdout
    count, margin = map(float, re.search(r"solutions: (\S+) \+/- (\S+)", report).groups())
    assert abs(count - 39029188884) < 1.5 * margin < count / 20
    assert "core-hours" in report


def test_a_board_too_large_to_count_gets_its_count_alone():
    found = jobs.estimate(33, seconds=0.1)
    assert 5e23 < found.solutions < 8e23  # three steps of about 12 from Q(30), which is 12 times the claimed Q(29)
    assert found.cpu_seconds is found.units is found.method is None
    assert "core-hours" not in str(found)
    assert "limit of 100" in refused("estimate", 101)


@pytest.mark.parametrize("plan", [FirstRow(20), HalfTurn(28), ColorSplit(24), SharedLists(24)], ids=str)
def test_every_search_can_time_part_of_a_unit(plan):
    for search in searches_of(plan):
        backend, rng = load_backend(plan, search), random.Random(0)
        assert sum(backend.time_part(plan.describe(unit), rng) for unit in islice(draw_units(plan, 0), 2)) > 0


def test_a_small_board_is_counted_whole():
    found = json.loads(nqueens("estimate", 12, "--seconds", "1e308", "--json").stdout)
    assert (found["solutions"], found["solutions_error"], found["exact"]) == (str(QUEENS[12]), 0, True)


def test_forecasts_are_unbiased_and_their_ranges_honest():
    plan = ColorSplit(23)

    def measure(unit):
        return unit * (1 + unit * 7919 % 5)

    truth = sum(map(measure, range(plan.units)))
    forecasts = [
        forecast(plan, [(unit, measure(unit)) for unit in islice(draw_units(plan, seed), 100)]) for seed in range(200)
    ]
    assert sum(value for value, _ in forecasts) / 200 == pytest.approx(truth, rel=0.02)
    assert sum(abs(value - truth) <= margin for value, margin in forecasts) >= 180


@pytest.mark.soak
@pytest.mark.parametrize("method", ["color-split", "shared-lists"])
def test_the_cpu_forecast_is_within_a_fifth_of_a_whole_count(method, tmp_path):
    """n=21 takes about a minute by either method. The machine should be otherwise idle."""
    forecast = jobs.estimate(21, method=method, seconds=15, seed=0, workers=1)
    assert not forecast.exact
    counted = jobs.count(21, min_n=21, method=method, out=tmp_path, workers=1)
    assert forecast.cpu_seconds == pytest.approx(counted.cpu_seconds[0], rel=0.2)


def peer(output):
    return shlex.join([sys.executable, "-c", f"print('n={{n}}: {output}')"])


def test_bench_times_everything():
    report = nqueens("bench", "--n", 12, "--repeats", 1, "--workers", 2, "--peer", peer("14,200")).stdout
    for name in (
        "vectors:",
        "vector (every unit)",
        "shared-lists (",
        "scalar (",
        "first-row (",
        "run --workers 2",
        "14,200",
    ):
        assert name in report


def test_bench_samples_a_large_board():
    report = nqueens("bench", "--n", 19, "--repeats", 1, "--searches", "vector", "--seconds", 0.1).stdout
    assert "vector (forecast from" in report


def test_bench_takes_a_method():
    report = nqueens("bench", "--n", 24, "--repeats", 1, "--method", "shared-lists", "--seconds", 0.1).stdout
    assert "shared-lists (forecast from" in report
    assert "vector (" not in report


def test_bench_reports_no_time_for_a_wrong_count():
    ended = nqueens("bench", "--n", 12, "--searches", "--workers", "--peer", peer(142001), exits=1)
    assert "did not print 14200" in ended.stderr
    assert "CPU s" not in ended.stdout
    assert "no program" in refused("bench", "--peer", "no-such-program {n}")
    assert "quotation" in refused("bench", "--peer", "'unclosed {n}")


@pytest.mark.parametrize(("n", "complaint"), [(10, "miscounted n=10"), (20, "two searches disagree")])
def test_nor_for_a_search_that_miscounts_whole_or_sampled(n, complaint, monkeypatch):
    stack.prepare()
    count_all = stack.count_all
    monkeypatch.setattr(stack, "count_all", lambda *arguments: count_all(*arguments) + 1)
    with pytest.raises(Failure, match=complaint):
        timed_search("first-row", n, seconds=1).measure()


def test_a_short_search_is_timed_where_the_cpu_clock_is_coarse(monkeypatch):
    contestant = timed_search("first-row", 6, seconds=1)
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(time, "thread_time", lambda: 0.0156)
        measurement = contestant.measure()
    assert measurement.cpu_seconds > 0
