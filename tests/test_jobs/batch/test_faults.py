"""Real runs, whose workers are held inside a unit while something goes wrong."""

import os
import re
import signal

import psutil
import pytest
import stored
from support import IMPATIENT, QUEENS, Gate, Running, command, nqueens, only, posix_only, solutions, table, wait_until

import jobs

pytestmark = pytest.mark.slow

N, UNITS_BEFORE_THE_GATE = 12, 3  # of 18


@pytest.fixture
def gate(tmp_path_factory):
    return Gate(tmp_path_factory.mktemp("held") / "gate", UNITS_BEFORE_THE_GATE)


def counting(out, gate, *more, workers=1, launcher=()):
    return Running([*launcher, *command(*only(N, out, "--verbose", "--workers", workers, *more))], env=gate.env)


def wait_until_saved(out, units):
    wait_until(lambda: len(stored.results(out)) >= units)


def reused(ended):
    return int(re.search(r"Reusing (\d+)", ended.stderr)[1])


def test_a_killed_worker_is_replaced(gate, tmp_path):
    with counting(tmp_path, gate) as run:
        psutil.Process(gate.held()[0]).kill()
        run.until("A worker died")
        gate.open()
        assert run.finish() == 0
    assert solutions(tmp_path) == {N: QUEENS[N]}
    assert sum(map(int, re.findall(r"counted unit .* (\d+) solutions", run.log))) == QUEENS[N]


@posix_only("it sends signals")
@pytest.mark.parametrize(
    ("name", "send"), [("SIGINT", "killpg"), ("SIGTERM", "kill"), ("SIGHUP", "killpg"), ("SIGUSR1", "killpg")]
)
def test_a_signal_stops_the_run_saved(name, send, gate, tmp_path):
    with counting(tmp_path, gate) as run:
        run.until("counted unit", UNITS_BEFORE_THE_GATE)
        getattr(os, send)(run.process.pid, signal.Signals[name])
        assert run.finish() == 128 + signal.Signals[name]
        wait_until(lambda: not run.group())
    assert "the same command resumes" in run.log
    assert "Traceback" not in run.log
    assert "worker died" not in run.log
    assert not (tmp_path / "queens.csv").exists()
    assert len(stored.units(tmp_path)) >= UNITS_BEFORE_THE_GATE - 1  # the last may have been logged and no more


@posix_only("it needs nohup")
def test_a_run_under_nohup_outlives_its_terminal(gate, tmp_path):
    with counting(tmp_path, gate, launcher=["nohup"]) as run:
        gate.held()
        os.killpg(run.process.pid, signal.SIGHUP)
        gate.open()
        assert run.finish() == 0


def test_workers_die_with_their_driver_and_the_next_run_resumes(gate, tmp_path):
    with counting(tmp_path, gate) as run:
        wait_until_saved(tmp_path, UNITS_BEFORE_THE_GATE)
        worker = psutil.Process(gate.held()[0])
        run.process.kill()
        wait_until(lambda: worker not in run.group())
    assert not jobs.status(tmp_path).running[0]
    assert reused(nqueens(*only(N, tmp_path, "--workers", 2))) == UNITS_BEFORE_THE_GATE
    assert solutions(tmp_path) == {N: QUEENS[N]}


@posix_only("psutil cannot tell that a process is stopped on Windows")
def test_a_stopped_worker_is_replaced(tmp_path):
    gate = Gate(tmp_path / "gate", UNITS_BEFORE_THE_GATE, IMPATIENT)
    with counting(tmp_path, gate) as run:
        psutil.Process(gate.held()[0]).suspend()
        gate.open()
        assert run.finish() == 0, run.log
    assert re.search(rf"unit \d+ of first-row.1/n={N} is overdue", run.log)
    assert solutions(tmp_path) == {N: QUEENS[N]}


def test_an_interrupted_fresh_count_keeps_the_old_result_and_resumes_in_a_wider_one(gate, tmp_path):
    nqueens(*only(N, tmp_path, "--workers", 1))
    before = table(tmp_path), stored.units(tmp_path)
    with counting(tmp_path, gate, "--fresh"):
        wait_until_saved(tmp_path, len(before[1]) + UNITS_BEFORE_THE_GATE)
    assert (table(tmp_path), stored.units(tmp_path)) == before
    assert reused(nqueens(*only(N, tmp_path, "--fresh", "--min-n", 8, "--workers", 1))) == UNITS_BEFORE_THE_GATE
    assert solutions(tmp_path).items() >= {8: QUEENS[8], N: QUEENS[N]}.items()
    assert set(jobs.read_units(tmp_path).query(f"n == {N}").results) == {2}


def test_each_finished_fresh_count_starts_anew(counted):
    for _ in range(2):
        assert "Reusing" not in nqueens(*only(8, counted, "--fresh", "--workers", 1)).stderr


@posix_only("it limits the size of files")
@pytest.mark.parametrize(
    ("arguments", "file"), [(["--max-n", 11, "--workers", 1], "ledger"), (["--piece", "rook", "--max-n", 300], "rooks")]
)
def test_a_full_disk_destroys_nothing(arguments, file, counted):
    import resource

    size = 40_000 if file == "rooks" else 4000
    before = solutions(counted)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    ended = nqueens("run", *arguments, "--out", counted, exits=1, preexec_fn=limit_files)
    assert re.search(rf"cannot write \S*{file}.*disk is full", ended.stderr)
    assert before.items() <= solutions(counted).items()
    assert not list(counted.glob(".*"))
    nqueens("run", *arguments, "--out", counted)
    nqueens("verify", "--sample", 0, "--out", counted)
