import json
import re
import shlex
import sys

import pytest
from support import QUEENS, nqueens, refused

from jobs.batch.sampling import Sample
from nqueens_core.counting.color_split.join.plans import ColorSplit


def test_an_estimate_brackets_the_count():
    report = nqueens("estimate", 20, "--seconds", 3).stdout
    count, margin = map(float, re.search(r"solutions: (\S+) \+/- (\S+)", report).groups())
    assert abs(count - 39029188884) < margin < count / 2
    assert "core-hours" in report


def test_a_small_board_is_counted_whole():
    found = json.loads(nqueens("estimate", 12, "--seconds", "1e308", "--json").stdout)
    assert (found["solutions"], found["solutions_error"], found["exact"]) == (str(QUEENS[12]), 0, True)


def test_forecasts_are_unbiased_and_their_ranges_honest():
    plan = ColorSplit(23)

    def measure(unit):
        return unit * (1 + unit * 7919 % 5)

    truth = sum(map(measure, range(plan.units)))
    forecasts = [Sample(plan, 100, seed).forecast(measure) for seed in range(200)]
    assert sum(value for value, _ in forecasts) / 200 == pytest.approx(truth, rel=0.02)
    assert sum(abs(value - truth) <= margin for value, margin in forecasts) >= 180


def peer(output):
    return shlex.join([sys.executable, "-c", f"print('n={{n}}: {output}')"])


def test_bench_times_everything():
    report = nqueens("bench", "--n", 12, "--repeats", 1, "--workers", 2, "--peer", peer("14,200")).stdout
    for name in ("vectors:", "vector (every unit)", "scalar (", "first-row (", "run --workers 2", "14,200"):
        assert name in report


def test_bench_samples_a_large_board():
    report = nqueens("bench", "--n", 19, "--repeats", 1, "--searches", "vector", "--seconds", 0.1).stdout
    assert "vector (forecast from" in report


def test_bench_reports_no_time_for_a_wrong_count():
    ended = nqueens("bench", "--n", 12, "--searches", "--workers", "--peer", peer(142001), exits=1)
    assert "did not print 14200" in ended.stderr
    assert "CPU s" not in ended.stdout
    assert "no program" in refused("bench", "--peer", "no-such-program {n}")
    assert "quotation" in refused("bench", "--peer", "'unclosed {n}")
