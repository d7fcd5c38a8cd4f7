import signal
from contextlib import closing

import loky
import pytest
from faulty_backends import Deadly, Misconfigured, Raising

from jobs.errors import Failure
from jobs.workers import interrupts
from jobs.workers.dispatch import dispatch
from jobs.workers.local_pool import LocalPool, usable_cpus
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.errors import InputError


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


@pytest.mark.parametrize(("faulty", "reason"), [(Raising, "planted"), (Deadly, "worker died")])
def test_a_unit_that_failed_twice_runs_alone_and_is_then_named(faulty, reason):
    plan = FirstRow(16)  # enough units that others are always waiting
    with closing(WatchedPool(2)) as pool, pytest.raises(Failure, match=rf"unit 2 of {plan.split} failed.*{reason}"):
        list(dispatch(pool, (faulty(plan, unit, "stack") for unit in range(plan.units))))
    assert len(pool.attempts[0]) > 1
    assert pool.attempts[2:] == [{2}] * 3


def test_a_bad_setting_in_a_worker_is_not_retried():
    with closing(LocalPool(1)) as pool, pytest.raises(InputError, match="a bad setting"):
        list(dispatch(pool, [Misconfigured(FirstRow(10), 0, "stack")]))


@pytest.mark.parametrize(("granted", "cpus"), [("3", 3), ("99", 8), ("", 8), ("0", 8), ("many", 8)])
def test_the_default_worker_count_obeys_slurm(granted, cpus, monkeypatch):
    monkeypatch.setattr(loky, "cpu_count", lambda: 8)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", granted)
    assert usable_cpus() == cpus


def test_a_deferred_interrupt_comes_after_the_step():
    steps, before = [], signal.getsignal(signal.SIGINT)

    def interrupted():
        with interrupts.deferred():
            signal.raise_signal(signal.SIGINT)
            steps.append("finished")

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert steps == ["finished"]
    assert signal.getsignal(signal.SIGINT) is before
