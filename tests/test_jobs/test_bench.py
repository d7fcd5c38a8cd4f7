import itertools
import json
import shlex
import subprocess
import sys
import time

import pytest
import support
from support import Gate, Running, nqueens, posix_only, wait_until

import jobs
from jobs import benchmarks
from jobs.benchmarks import SEARCHES, Contestant, Measurement, time_in_turn, timed_search
from jobs.commands import bench as command
from nqueens_core.counting.backend import load_backend
from nqueens_core.counting.first_row import search as stack
from nqueens_core.counting.first_row.plans import FirstRow

COLUMNS = ["n", "method", "workers", "wall_seconds", "cpu_seconds", "speed_up", "efficiency"]


def peer(output):
    return shlex.join([sys.executable, "-c", f"print('n={{n}}: {output}')"])


def run_that_takes(workers, *wall_seconds):
    measurements = (Measurement(2 * seconds, seconds) for seconds in wall_seconds)
    return Contestant(f"{workers} workers", {"workers": workers}, measurements.__next__)


def test_speed_up_and_efficiency_are_of_medians_and_against_the_fewest_workers():
    rows = time_in_turn([run_that_takes(8, 5, 4, 90), run_that_takes(2, 1, 10, 11)], repeats=3)
    assert rows == [
        {"workers": 8, "wall_seconds": 5, "cpu_seconds": 10, "speed_up": 2, "efficiency": 0.5},
        {"workers": 2, "wall_seconds": 10, "cpu_seconds": 20, "speed_up": 1, "efficiency": 1},
    ]


def test_the_table_of_bench_sets_each_process_against_the_first(capsys):
    search = Contestant("search", {"search": "scalar"}, lambda: Measurement(3))
    other = Contestant("other", {"peer": "other"}, lambda: Measurement(40, 40, 7_000_000))
    contestants = [search, run_that_takes(1, 10), run_that_takes(4, 5), other]
    command._print_table(contestants, time_in_turn(contestants, repeats=1))
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "CPU s spread ratio wall s speed-up efficiency peak MB",
        "3 0% 1.00 search",
        "20 0% 1.00 10.00 1.00 1.00 - 1 workers",
        "10 0% 0.50 5.00 2.00 0.50 - 4 workers",
        "40 0% 2.00 40.00 0.25 - 7 other",
    ]


@pytest.mark.parametrize(("cpus", "workers"), [(1, [1]), (2, [1, 2]), (6, [1, 2, 4, 6]), (8, [1, 2, 4, 8])])
def test_bench_doubles_the_workers_up_to_the_cpus(cpus, workers, monkeypatch):
    monkeypatch.setattr(benchmarks, "usable_cpus", lambda: cpus)
    assert benchmarks.default_workers() == workers


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n": 8.5}, "n must be a whole number"),
        ({"n": 30}, "no count is published for n=30"),
        ({"n": 8, "workers": 2}, "workers must be a list"),
        ({"n": 8, "workers": []}, "workers is empty"),
        ({"n": 8, "workers": [1, 0]}, "workers must be 1 or more"),
        ({"n": 8, "method": "guess"}, "method must be one of"),
        ({"n": 8, "repeats": 0}, "repeats must be 1 or more"),
    ],
)
def test_jobs_bench_names_a_bad_argument(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        jobs.bench(**arguments)


@pytest.mark.parametrize(("text", "cause"), [("no-such-program {n}", "no program"), ("'unclosed {n}", "quotation")])
def test_bench_refuses_a_peer_that_it_cannot_start(text, cause):
    with pytest.raises(ValueError, match=cause):
        command._peer_command(text)


@pytest.mark.slow
def test_bench_prints_json_rows_beside_files_named_as_modules(tmp_path):
    for name in ("jobs", "random"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('imported from the working folder')", encoding="utf-8")
    installed = [sys.executable, "-P", "-m", "jobs"]  # as the `nqueens` script starts
    options = ["--n", "12", "--repeats", "1", "--workers", "1", "--peer", peer("14,200"), "--json"]
    ended = subprocess.run([*installed, "bench", *options], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert ended.returncode == 0, ended.stderr
    assert "vectors:" in ended.stderr
    *searches, run, other = json.loads(ended.stdout)
    assert [(row["search"], row["sampled"]) for row in searches] == [(name, False) for name in SEARCHES]
    assert list(run) == COLUMNS
    assert (run["n"], run["method"], run["workers"], run["efficiency"]) == (12, "first-row", 1, 1)
    assert list(other) == ["n", "peer", "wall_seconds", "cpu_seconds"]
    assert other["peer"].startswith(shlex.quote(sys.executable))


@pytest.mark.slow
def test_bench_samples_only_the_search_of_the_method_on_a_large_board():
    report = nqueens("bench", "--n", 24, "--repeats", 1, "--method", "shared-lists", "--seconds", 0.1).stdout
    assert "shared-lists (forecast from" in report.splitlines()[-1]
    assert report.splitlines()[-2].endswith("peak MB")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "n"), [("first-row", 16), ("scalar", 17), ("color-split", 19)])
def test_seconds_alone_decide_whether_bench_samples_a_search(name, n):
    assert [timed_search(name, n, seconds).keys["sampled"] for seconds in (100, 1)] == [False, True]


@pytest.mark.slow
def test_bench_reports_no_time_for_a_peer_that_miscounts():
    ended = nqueens("bench", "--n", 12, "--searches", "--workers", "--peer", peer(142001), exits=1)
    assert "did not print 14200" in ended.stderr
    assert "CPU s" not in ended.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("n", "complaint"), [(10, "miscounted n=10"), (20, "two searches disagree")])
def test_bench_reports_no_time_for_a_search_that_miscounts_whole_or_sampled(n, complaint, monkeypatch):
    load_backend(FirstRow(n), "stack")  # it passes its self-test first
    count_all = stack.count_all
    monkeypatch.setattr(stack, "count_all", lambda *arguments: count_all(*arguments) + 1)
    with pytest.raises(jobs.Failure, match=complaint):
        timed_search("first-row", n, seconds=1).measure()


@pytest.mark.slow
def test_bench_times_a_short_search_by_the_wall_clock_where_the_cpu_clock_is_coarse(monkeypatch):
    contestant = timed_search("first-row", 6, seconds=1)
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(time, "thread_time", lambda: 0.0156)
        windows.setattr(time, "perf_counter", itertools.count(5, 0.25).__next__)
        measurement = contestant.measure()
    assert measurement.cpu_seconds == 1.75  # seven ticks: each of the three units reads the clock twice in between


@pytest.mark.slow
@posix_only("Windows has no SIGTERM to handle")
def test_a_stopped_bench_leaves_no_timed_run_behind(tmp_path):
    gate = Gate(tmp_path / "gate", after=0)
    with Running(support.command("bench", "--n", 12, "--searches", "--workers", 1), env=gate.env) as bench:
        gate.held()
        bench.process.terminate()
        assert bench.process.wait() == 143
        wait_until(lambda: not bench.group(), seconds=20)
