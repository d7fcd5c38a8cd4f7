import signal
import subprocess
import sys
from contextlib import closing

import loky
import pytest
from faulty_backends import Deadly, Misconfigured, Raising
from support import Running, copy_of_the_code, nqueens, only, posix_only

from jobs import interrupts
from jobs.workers import local_pool
from jobs.workers.dispatch import dispatch
from jobs.workers.local_pool import LocalPool, usable_cpus
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.errors import Failure, InputError


class WatchedPool(LocalPool):
    """Notes the units in flight each time that the dispatcher waits."""

    def __init__(self, workers):
        super().__init__(workers)
        self.in_flight, self.attempts = set(), []

    def submit(self, task):
        self.in_flight.add(task.unit)
        super().submit(task)
        if task.unit == 2:
            self.attempts.append(set())

    def collect(self):
        if 2 in self.in_flight:
            self.attempts[-1] |= self.in_flight
        ended = super().collect()
        self.in_flight -= {task.unit for task, _ in ended}
        return ended


@pytest.mark.slow
@pytest.mark.parametrize(("faulty", "reason"), [(Raising, "planted"), (Deadly, "worker died")])
def test_a_unit_that_failed_twice_runs_alone_and_is_then_named(faulty, reason):
    plan = FirstRow(16)  # enough units that others are always waiting
    with closing(WatchedPool(2)) as pool, pytest.raises(Failure, match=rf"unit 2 of {plan.split} failed.*{reason}"):
        list(dispatch(pool, (faulty(plan, unit, "stack") for unit in range(plan.units))))
    assert len(pool.attempts[0]) > 1
    assert pool.attempts[2:] == [{2}] * 3


@pytest.mark.slow
def test_a_bad_setting_in_a_worker_is_not_retried():
    with closing(LocalPool(1)) as pool, pytest.raises(InputError, match="a bad setting"):
        list(dispatch(pool, [Misconfigured(FirstRow(10), 0, "stack")]))


@pytest.mark.slow
def test_a_search_that_fails_its_self_test_is_named_once_and_no_machine_is_blamed(tmp_path):
    code = copy_of_the_code(tmp_path / "code")
    with open(code / "nqueens_core/counting/first_row/search.py", "a", encoding="utf-8") as search:
        search.write("count_all = lambda *_: 0\n")
    env = {"NQUEENS_CACHE_DIR": str(tmp_path / "cache")}
    log = nqueens(*only(8, tmp_path / "out", "--workers", 2, "--quiet"), cwd=code, env=env, exits=1).stderr
    (line,) = log.splitlines()
    assert "FAILED: the first-row search failed its self-test" in line


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["-E"]], ids=["plain", "as pipx starts it"])
def test_no_process_imports_from_the_working_folder(flags, tmp_path):
    strangers = tmp_path / "strangers"
    strangers.mkdir()
    for module in ("random", "queue", "signal", "multiprocessing", "loky", "jobs", "numba", "sitecustomize"):
        (strangers / f"{module}.py").write_text("open('it ran', 'w').close()", encoding="utf-8")
    script = tmp_path / "script.py"
    script.write_text("import jobs; print(jobs.count(6, workers=1).solutions[5])", encoding="utf-8")
    ended = subprocess.run([sys.executable, *flags, script], cwd=strangers, capture_output=True, encoding="utf-8")
    assert not (strangers / "it ran").exists()
    assert (ended.stdout, ended.stderr) == ("4\n", "")


@pytest.mark.parametrize(("granted", "cpus"), [("3", 3), ("99", 8), ("", 8), ("0", 8), ("many", 8)])
def test_the_default_worker_count_obeys_slurm(granted, cpus, monkeypatch):
    monkeypatch.setattr(loky, "cpu_count", lambda: 8)
    monkeypatch.setattr(local_pool, "_cgroup_quotas", list)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", granted)
    assert usable_cpus() == cpus


V1_QUOTA = {"cpu/a/cpu.cfs_quota_us": "250000\n", "cpu/a/cpu.cfs_period_us": "100000\n"}
V1_NO_QUOTA = {"cpu/a/b/cpu.cfs_quota_us": "-1\n", "cpu/a/b/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("memberships", "files", "cpus"),
    [
        ("0::/a/b\n", {"a/b/cpu.max": "400000 100000\n", "a/cpu.max": "max 100000\n"}, 4),
        ("0::/a/b:c\n", {"cpu.max": "400000 100000\n", "a/cpu.max": "50000 100000\n"}, 1),
        ("0::/a\n", {"other/cpu.max": "100000 100000\n"}, 8),
        ("0::/hidden/from/a/container\n", {"cpu.max": "200000 100000\n"}, 2),
        ("4:cpu,cpuacct:/a/b\n0::/\n", V1_QUOTA | V1_NO_QUOTA, 3),
        ("5:cpuset:/a\n4:cpu,cpuacct:/\n", V1_QUOTA, 8),
    ],
)
def test_the_default_worker_count_obeys_the_tightest_cgroup(memberships, files, cpus, tmp_path, monkeypatch):
    for name, text in (files | {"memberships": memberships}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.setattr(local_pool, "CGROUP_MEMBERSHIPS", tmp_path / "memberships")
    monkeypatch.setattr(local_pool, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(loky, "cpu_count", lambda: 8)
    monkeypatch.delenv("SLURM_CPUS_PER_TASK", raising=False)
    assert usable_cpus() == cpus


@pytest.mark.parametrize("number", interrupts.STOP_SIGNALS)
def test_a_deferred_signal_comes_after_the_step(number):
    steps, before = [], signal.signal(number, handler := lambda *_: steps.append("handled"))
    try:
        with interrupts.deferred():
            signal.raise_signal(number)
            steps.append("finished")
        assert signal.getsignal(number) is handler
    finally:
        signal.signal(number, before)
    assert steps == ["finished", "handled"]


SIGNALS_ITS_GROUP = """
import os, signal
from contextlib import closing
from jobs.workers.dispatch import dispatch
from jobs.interrupts import STOP_SIGNALS
from jobs.workers.local_pool import LocalPool
from jobs.workers.tasks import Task
from nqueens_core.counting.first_row.plans import FirstRow

class SignalledPool(LocalPool):
    def submit(self, task):
        super().submit(task)
        for number in STOP_SIGNALS:  # the first time, the worker is still starting
            os.killpg(os.getpid(), number)

for number in STOP_SIGNALS:
    signal.signal(number, lambda *_: None)
with closing(SignalledPool(1)) as pool:
    batches = dispatch(pool, (Task(FirstRow(8), unit, "stack") for unit in range(4)))
    assert sum(sum(result.counts) for batch in batches for _, result in batch) == 92
"""


@pytest.mark.slow
@posix_only("it signals a process group")
def test_a_signal_to_the_whole_group_is_left_to_the_driver():
    with Running([sys.executable, "-c", SIGNALS_ITS_GROUP]) as script:
        assert (script.finish(), script.log) == (0, "")


SLOW_TO_FREE_IN_A_DAEMON = """
import threading, time, jobs
from loky.backend import queues, resource_tracker

def unregister(*resource, unregister=resource_tracker.unregister):
    time.sleep(60 * threading.current_thread().daemon)
    unregister(*resource)

def slow_to_end(*arguments, feed=queues.Queue._feed):
    feed(*arguments)
    time.sleep(0.3)

resource_tracker.unregister = unregister
queues.Queue._feed = staticmethod(slow_to_end)
jobs.count(4, workers=1)
time.sleep(0.5)
"""


@pytest.mark.slow
def test_a_run_leaves_no_semaphore_for_a_daemon_thread_to_free(tmp_path):
    ended = subprocess.run([sys.executable, "-c", SLOW_TO_FREE_IN_A_DAEMON], cwd=tmp_path, capture_output=True)
    assert (ended.returncode, ended.stderr) == (0, b"")
