import logging
import re
import sys
import time
from itertools import islice

import pytest
from support import QUEENS

import jobs
from jobs.result import Result
from jobs.workers import dispatch as dispatching
from jobs.workers.dispatch import GRACE_SECONDS_AT_FIRST, dispatch
from jobs.workers.tasks import Task, code_fingerprint, perform
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.published import QUEENS_FIRST_ROW


class StalledPool:
    """No task ends unless `ends` says so, and each look takes a second of its own clock."""

    slots, seconds = 1, 0

    def __init__(self):
        self.handed_out = []  # when
        self.ends = {}  # the task that ends at each second

    def monotonic(self):
        return self.seconds

    def submit(self, task):
        self.handed_out.append(self.seconds)

    reassign = submit

    def collect(self):
        self.seconds += 1
        return [(self.ends[self.seconds], Result((0,), 0.0, "made up"))] if self.seconds in self.ends else []


@pytest.fixture
def stalled(monkeypatch):
    monkeypatch.setattr(dispatching, "time", pool := StalledPool())
    return pool


def wait_for_a_unit(pool, seconds):
    assert not any(islice(dispatch(pool, [Task(FirstRow(8), 0, "stack")]), int(seconds)))


def test_a_stalled_unit_is_handed_out_again_and_again_with_twice_the_time(stalled):
    wait_for_a_unit(stalled, 8 * GRACE_SECONDS_AT_FIRST)
    assert [round(seconds / GRACE_SECONDS_AT_FIRST) for seconds in stalled.handed_out] == [0, 1, 3, 7]


def test_a_short_unit_that_waits_behind_a_long_one_is_not_overdue(stalled):
    first, short = Task(FirstRow(8), 0, "stack"), Task(FirstRow(8), 1, "stack")
    long = Task(FirstRow(9), 0, "stack-twin")
    stalled.ends = {1: first, 300: long, 302: short}  # the first shows how quick such a unit is
    assert sum(map(len, dispatch(stalled, [first, long, short]))) == len(stalled.handed_out) == 3


def test_a_run_that_has_no_result_says_that_it_is_waiting(stalled, caplog):
    with caplog.at_level(logging.INFO, "jobs"):
        wait_for_a_unit(stalled, 100)
    assert caplog.messages == [f"Waiting for 1 unit; no worker has answered for {seconds}.0 s" for seconds in (30, 60)]


@pytest.mark.slow
@pytest.mark.parametrize(("n", "method"), [(9, "first-row"), (12, "color-split"), (12, "shared-lists")])
def test_the_solutions_on_verbose_lines_add_up_to_the_total(n, method, pool, tmp_path, caplog):
    with caplog.at_level(logging.DEBUG, "jobs"):
        total = jobs.count(n, min_n=n, method=method, out=tmp_path).solutions[0]
    lines = [line for line in caplog.messages if re.match(r"Worker \d+ counted unit", line)]
    assert len(lines) == sum("turn" not in task.plan.name for task in pool.counted)
    assert len([line for line in caplog.messages if "turn" in line]) == 2
    assert sum(map(int, re.findall(r"(\d+) solutions", "\n".join(lines)))) == total == (QUEENS | {9: 352})[n]
    if method == "first-row":
        by_column = QUEENS_FIRST_ROW[n]
        assert f"{by_column[1] + by_column[7]} solutions, first-row columns 1 and 7\n" in caplog.text
        assert f"{by_column[4]} solutions, first-row column 4\n" in caplog.text


def test_a_worker_refuses_a_task_from_other_code():
    with pytest.raises(RuntimeError, match="different counting code"):
        perform(Task(FirstRow(10), 0, "stack"), "other")


def test_a_unit_takes_some_time_where_the_cpu_clock_is_coarse(monkeypatch):
    task = Task(FirstRow(6), 0, "stack")
    task.backend()  # it is loaded for the real platform
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(time, "thread_time", lambda: 0.0156)
    assert perform(task, code_fingerprint()).cpu_seconds > 0
