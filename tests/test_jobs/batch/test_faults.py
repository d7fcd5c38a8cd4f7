import os
import re
import resource
import signal

import pytest
from support import (
    QUEENS,
    Running,
    command,
    contents,
    forge,
    nqueens,
    only,
    solutions,
    sql,
    stored_count,
    table,
    wait_until,
)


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


@pytest.mark.parametrize(("number", "send"), [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill)])
def test_a_signal_stops_the_run_saved(number, send, tmp_path):
    with counting(19, tmp_path) as run:
        run.until("counted unit", 8)
        send(run.process.pid, number)
        assert run.finish() == 128 + number
        wait_until(lambda: not run.group())
    assert "the same command resumes" in run.log
    assert "Traceback" not in run.log
    assert not (tmp_path / "queens.csv").exists()
    assert reused(nqueens(*only(19, tmp_path, "--workers", 3))) >= 4
    assert solutions(tmp_path) == {19: QUEENS[19]}


def test_workers_die_with_their_parent_and_committed_units_survive(tmp_path):
    with counting(22, tmp_path) as run:
        run.until("counted unit", 16)
        assert len(run.workers()) == 2
        run.process.kill()
        wait_until(lambda: not run.group())
    assert sql(tmp_path, "SELECT count(*) FROM units")[0][0] > 0


def test_a_second_run_on_the_folder_is_turned_away(tmp_path):
    with counting(22, tmp_path) as run:
        run.until("counted unit")
        assert "another run is using" in nqueens(*only(8, tmp_path), exits=1).stderr
        assert run.process.poll() is None


def test_an_interrupted_recount_keeps_the_old_result_and_resumes(tmp_path):
    nqueens(*only(19, tmp_path))
    before = table(tmp_path), sql(tmp_path, "SELECT * FROM units")
    with counting(19, tmp_path, "--fresh") as run:
        run.until("counted unit", 8)
        run.process.terminate()
        run.finish()
    assert (table(tmp_path), sql(tmp_path, "SELECT * FROM units")) == before
    assert 0 < reused(nqueens(*only(19, tmp_path, "--fresh"))) < len(before[1])
    assert solutions(tmp_path) == {19: QUEENS[19]}
    assert sql(tmp_path, "SELECT * FROM units") != before[1]
    assert sql(tmp_path, "SELECT * FROM fresh_units") == []


def test_a_recount_that_went_wrong_is_not_resumed(counted):
    splits = [f"{name}.1/n=12" for name in ("color-split", "half-turn", "quarter-turn")]
    forge(counted, splits[0], 0, str(stored_count(counted, splits[0], 0) + 8))
    sql(counted, "INSERT INTO fresh_units SELECT * FROM units WHERE split = ?", splits[0])
    sql(counted, "INSERT INTO fresh_splits VALUES (?, ?)", splits[0], f"{' '.join(splits)} shard 0/1")
    recount = only(12, counted, "--method", "color-split", "--fresh")
    assert "WRONG COUNT" in nqueens(*recount, exits=1).stderr
    assert "Reusing" not in nqueens(*recount).stderr


def test_each_finished_recount_starts_anew(counted):
    for _ in range(2):
        assert "Reusing" not in nqueens(*only(8, counted, "--fresh")).stderr


@pytest.mark.parametrize(
    ("arguments", "file"), [(["--max-n", 15], "ledger"), (["--piece", "rook", "--max-n", 300], "rooks")]
)
def test_a_full_disk_destroys_nothing(arguments, file, counted):
    size = (counted / "ledger.sqlite").stat().st_size + (20_000 if file == "rooks" else 0)
    before = solutions(counted)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    ended = nqueens("run", *arguments, "--out", counted, exits=1, preexec_fn=limit_files)
    assert re.search(rf"cannot write \S*{file}.*disk is full", ended.stderr)
    assert before.items() <= solutions(counted).items()
    assert not list(counted.glob(".*"))
    nqueens("run", *arguments, "--out", counted)
    nqueens("verify", "--sample", 0, "--out", counted)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"junk" * 999,
        lambda data: data[:8192] + b"\xff" * 4096 + data[12288:],
    ],
)
def test_a_damaged_ledger_is_left_alone(damage, counted):
    (counted / "ledger.sqlite").write_bytes(damage((counted / "ledger.sqlite").read_bytes()))
    before = contents(counted)
    assert "is damaged" in nqueens(*only(9, counted), exits=1).stderr
    assert contents(counted) == before


def test_a_newer_ledger_is_left_alone(counted):
    sql(counted, "PRAGMA user_version = 2")
    before = contents(counted)
    assert "newer version" in nqueens(*only(9, counted), exits=1).stderr
    assert contents(counted) == before


@pytest.mark.parametrize(
    "change", ["counts = counts || '0'", "unit = 77", "unit = 'x'", "counts = CAST(x'ff' AS TEXT)"]
)
def test_a_damaged_record_is_caught_and_recounted(change, counted):
    sql(counted, f"UPDATE units SET {change} WHERE split = 'color-split.1/n=12' AND unit = 0")
    assert "bad checksum" in nqueens("verify", "--sample", 0, "--out", counted, exits=1).stdout
    assert "counting again" in nqueens(*only(12, counted, "--method", "color-split")).stderr
    assert solutions(counted)[12] == QUEENS[12]
    nqueens("verify", "--sample", 0, "--out", counted)
