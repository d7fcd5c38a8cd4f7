import json
import random
import re
from itertools import islice
from statistics import fmean
from types import SimpleNamespace

import pytest
from support import QUEENS, nqueens, refused

import jobs
from jobs.batch.sampling import draw_units, forecast
from nqueens_core.counting import plan as plans
from nqueens_core.counting.backend import load_backend
from nqueens_core.counting.color_split import twin
from nqueens_core.counting.color_split.join import backend as join
from nqueens_core.counting.color_split.join.plans import ColorSplit
from nqueens_core.counting.color_split.shared_lists.plans import SharedLists
from nqueens_core.counting.color_split.shared_lists.products import Products
from nqueens_core.counting.first_row import plans as first_row
from nqueens_core.counting.first_row import search as stack
from nqueens_core.counting.first_row.plans import FirstRow, HalfTurn
from nqueens_core.counting.registry import JOIN, LISTS, SCALAR, STACK


@pytest.mark.slow
def test_an_estimate_brackets_the_count():
    report = nqueens("estimate", 20, "--seconds", 1).stdout
    count, margin = map(float, re.search(r"solutions: (\S+) \+/- (\S+)", report).groups())
    assert abs(count - 39029188884) < 1.5 * margin < count / 20
    assert "core-hours" in report


@pytest.mark.slow
def test_the_estimate_of_a_board_too_large_to_count_has_no_cpu_time():
    found = jobs.estimate(33, seconds=0.1)
    assert 5e23 < found.solutions < 8e23  # three steps of about 12 from Q(30), which is 12 times the claimed Q(29)
    assert found.cpu_seconds is found.units is found.method is None
    assert "core-hours" not in str(found)
    assert "limit of 100" in refused("estimate", 101)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plan", "search", "owner", "step", "parts"),
    [
        (FirstRow(14), STACK, stack, "count_all", 400),
        (HalfTurn(18), STACK, stack, "count_symmetric", 1500),
        (ColorSplit(16), JOIN, join._JoinColor, "fill", 1),
        (ColorSplit(13), SCALAR, twin._ColorCounter, "count", 1),
        (SharedLists(16), LISTS, Products, "add", 20),
    ],
    ids=["first-row", "half-turn", "join", "scalar", "lists"],
)
def test_the_forecasts_from_parts_of_a_unit_average_to_its_whole_time(plan, search, owner, step, parts, monkeypatch):
    """The clock is made up, so no load can change it. It ticks for each call of one step, or each solution it finds."""
    backend, rng, ticks = load_backend(plan, search), random.Random(0), []
    unit = max(map(plan.describe, range(plan.units)), key=lambda unit: sum(backend.count(unit).counts))
    real_step = getattr(owner, step)

    def ticking_step(*arguments):
        found = real_step(*arguments)
        ticks.append(found if search == STACK else 1)
        return found

    monkeypatch.setattr(owner, step, ticking_step)
    monkeypatch.setattr(first_row, "ROWS_OF_A_SHORT_SEARCH", 11)  # so that a unit of a small board has parts
    monkeypatch.setattr(plans, "time", SimpleNamespace(thread_time=lambda: sum(ticks), perf_counter=lambda: sum(ticks)))
    _, whole = plans.timed(backend.count, unit)
    assert whole > 10
    assert fmean(backend.time_part(unit, rng) for _ in range(parts)) == pytest.approx(whole, rel=0.1)


@pytest.mark.slow
def test_estimate_counts_a_small_board_whole():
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
@pytest.mark.timeout(900)
@pytest.mark.parametrize("method", ["color-split", "shared-lists"])
def test_the_cpu_forecast_is_within_a_fifth_of_a_whole_count(method, tmp_path):
    """n=21 takes about a minute by either method. The machine should be otherwise idle."""
    forecast = jobs.estimate(21, method=method, seconds=15, seed=0, workers=1)
    assert not forecast.exact
    counted = jobs.count(21, min_n=21, method=method, out=tmp_path, workers=1)
    assert forecast.cpu_seconds == pytest.approx(counted.cpu_seconds[0], rel=0.2)
