import os
import re
import resource
import signal
import sys

import pytest
import stored
from support import QUEENS, Running, command, nqueens, only, solutions, table, wait_until

import jobs


def counting(n, out, *more):
    return Running(command(*only(n, out, "--verbose", "--workers", 2, *more)))


def reused(ended):
    return int(re.search(r"Reusing (\d+)", ended.stderr)[1])


def test_a_killed_worker_is_replaced(tmp_path):
    with counting(19, tmp_path) as run:
        run.until("counted unit", 3)
        run.workers()[0].kill()
        assert run.finish() == 0
    assert "A worker died" in run.log
    assert solutions(tmp_path) == {19: QUEENS[19]}


@pytest.mark.parametrize(
    ("number", "send"),
    [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill), (signal.SIGHUP, os.killpg), (signal.SIGUSR1, os.killpg)],
)
def test_a_signal_stops_the_run_saved(number, send, tmp_path):
    with counting(19, tmp_path) as run:
        run.until("counted unit", 8)
        send(run.process.pid, number)
        assert run.finish() == 128 + number
        wait_until(lambda: not run.group())
    assert "the same command resumes" in run.log
    assert "Traceback" not in run.log
    assert "worker died" not in run.log
    assert not (tmp_path / "queens.csv").exists()
    assert len(stored.units(tmp_path)) >= 4
    if number == signal.SIGINT:
        assert reused(nqueens(*only(19, tmp_path, "--workers", 3))) >= 4
        assert solutions(tmp_path) == {19: QUEENS[19]}


def test_a_run_under_nohup_outlives_its_terminal(tmp_path):
    with Running(["nohup", *command(*only(18, tmp_path, "--verbose", "--workers", 1))]) as run:
        run.until("counted unit")
        os.killpg(run.process.pid, signal.SIGHUP)
        assert run.finish() == 0


def test_workers_die_with_their_parent_and_committed_units_survive(tmp_path):
    with counting(21, tmp_path) as run:
        committed = wait_until(lambda: stored.units(tmp_path))
        assert len(run.workers()) == 2
        run.process.kill()
        wait_until(lambda: not run.group())
    assert len(jobs.read_units(tmp_path)) >= len(committed)
    assert not jobs.status(tmp_path).running[0]
    assert jobs.count(3, piece="rook", out=tmp_path).solutions[2] == 6


def test_a_stopped_worker_stalls_nothing(tmp_path):
    impatient = "from jobs.workers import overdue as o; o.GRACE_SECONDS = 0; o.TIMES_THE_LONGEST = 1.5"
    program = f"{impatient}; import sys; from jobs.commands.cli import main; sys.exit(main())"
    with Running([sys.executable, "-c", program, *map(str, only(19, tmp_path, "--verbose", "--workers", 2))]) as run:
        run.until("counted unit", 4)
        run.workers()[0].suspend()
        assert run.finish() == 0, run.log
    assert re.search(r"unit \d+ of color-split.1/n=19 is overdue", run.log)
    assert solutions(tmp_path) == {19: QUEENS[19]}


def test_an_interrupted_recount_keeps_the_old_result_and_resumes_in_a_wider_one(tmp_path):
    nqueens(*only(18, tmp_path, "--workers", 1))
    before = table(tmp_path), stored.units(tmp_path)
    with counting(18, tmp_path, "--fresh", "--workers", 1) as run:
        run.until("counted unit", 4)
        run.process.terminate()
        run.finish()
    assert (table(tmp_path), stored.units(tmp_path)) == before
    saved = stored.units(tmp_path, fresh=True)
    assert reused(nqueens(*only(18, tmp_path, "--fresh", "--min-n", 17))) == len(saved) > 0
    assert solutions(tmp_path) == {17: QUEENS[17], 18: QUEENS[18]}
    assert stored.units(tmp_path) == before[1]
    assert set(jobs.read_units(tmp_path).query("n == 18").results) == {2}


def test_each_finished_recount_starts_anew(counted):
    for _ in range(2):
        assert "Reusing" not in nqueens(*only(8, counted, "--fresh", "--workers", 1)).stderr


@pytest.mark.parametrize(
    ("arguments", "file"), [(["--max-n", 11, "--workers", 1], "ledger"), (["--piece", "rook", "--max-n", 300], "rooks")]
)
def test_a_full_disk_destroys_nothing(arguments, file, counted):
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
