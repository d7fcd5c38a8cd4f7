"""One real run, watched, copied and meddled with while it counts."""

import json
import os
import shutil
import signal
import socket
import time

import pytest
import stored
from support import QUEENS, Running, command, contents, nqueens, only, solutions, wait_until

import jobs
from jobs.ledger.writing import WritableLedger
from jobs.tables.folder import Tables


def counting(n, out):
    return Running(command(*only(n, out, "--workers", 1, "--verbose")))


def test_a_run_can_be_watched_copied_and_robbed_of_its_ledger(tmp_path):
    out = tmp_path / "live"
    with counting(22, out) as run:
        wait_until(lambda: len(stored.units(out)) >= 2)
        (row,) = jobs.status(out).itertuples()
        assert row.running
        assert 0 < row.units_done < row.units
        assert row.seconds_left > 0
        assert "unfinished" in str(jobs.verify(out, sample=0))
        (unit, *_) = jobs.read_units(out).itertuples()
        assert (unit.host, unit.worker) == (socket.gethostname(), str(run.workers()[0].pid))
        assert unit.vector_bits in (128, 256, 512)
        assert unit.cpu
        assert unit.finished.timestamp() == pytest.approx(stored.files(out)[0].stat().st_mtime, abs=600)

        before = stored.units(out)
        assert jobs.export(out, tmp_path / "export").unfinished
        assert before.items() <= stored.units(tmp_path / "export").items()
        assert not jobs.status(shutil.copytree(out, tmp_path / "copy with the lock")).running[0]
        assert "another run is counting the same units" in nqueens(*only(22, out), exits=1).stderr
        assert jobs.count(8, min_n=8, out=out, workers=1).solutions[0] == QUEENS[8]

        shutil.rmtree(out)
        run.until("was deleted or replaced during the run")
        wait_until(lambda: stored.units(out))
        with pytest.raises(jobs.Failure, match="another run is counting"):
            jobs.count(22, min_n=22, out=out)
        run.process.terminate()
        assert run.finish() == 143
    assert before.items() <= stored.units(out).items()
    (row,) = json.loads(nqueens("status", out, "--json").stdout)
    assert (row["running"], row["seconds_left"]) == (False, None)


def test_two_runs_of_different_sizes_both_end_up_in_the_tables(tmp_path, pool):
    """The second begins and ends while the first is counting, and so after the first has read the tables."""

    def run_another(task, result):
        if len(pool.counted) == 1:
            nqueens(*only(12, tmp_path, "--workers", 1))
        return result

    pool.tamper = run_another
    jobs.count(8, min_n=8, out=tmp_path)
    assert solutions(tmp_path) == {8: QUEENS[8], 12: QUEENS[12]}


def test_a_row_that_is_saved_while_another_run_is_saving_is_not_lost(tmp_path, pool, monkeypatch):
    save = Tables.save

    def save_late(tables):
        monkeypatch.setattr(Tables, "save", save)
        nqueens("run", "--piece", "rook", "--max-n", 3, "--out", tmp_path)
        save(tables)

    monkeypatch.setattr(Tables, "save", save_late)
    jobs.count(5, min_n=5, piece="rook", out=tmp_path)
    assert solutions(tmp_path, "rooks") == {1: 1, 2: 2, 3: 6, 5: 120}


def test_a_merge_that_meets_a_conflict_cuts_nothing_that_another_wrote_meanwhile(counted, tmp_path, monkeypatch):
    out, copy_from = shutil.copytree(counted, tmp_path / "out"), WritableLedger.copy_from
    stored.miscount(counted, "first-row.1/n=8", 0)
    theirs = {}

    def copy_late(ledger, paths):
        (out / "ledger.lock").unlink(missing_ok=True)
        jobs.count(9, min_n=9, out=out, workers=1)
        theirs.update((name, data) for name, data in contents(out).items() if "ledger" in name)
        return copy_from(ledger, paths)

    monkeypatch.setattr(WritableLedger, "copy_from", copy_late)
    assert not jobs.merge([counted], out)
    assert theirs.items() <= contents(out).items()
    assert 9 in solutions(out)


def test_no_clock_host_name_or_process_number_can_lock_a_folder_or_take_it(tmp_path, pool):
    """A killed run leaves its lock file behind. It locks nothing, whatever its date and whoever has its number now."""
    with counting(20, tmp_path) as run:
        (path,) = wait_until(lambda: stored.files(tmp_path))
        os.killpg(run.process.pid, signal.SIGSTOP)
        for seconds in (-3600, 3600):  # as a machine with another clock sees it
            os.utime(path.with_suffix(".lock"), (time.time() + seconds,) * 2)
            assert jobs.status(tmp_path).running[0]
    assert not jobs.status(tmp_path).running[0]
    old_lock = [socket.gethostname(), os.getpid(), time.time(), time.time(), 0]
    (tmp_path / "ledger.lock").write_text(json.dumps(old_lock))

    def interrupt(task, result):
        raise KeyboardInterrupt

    pool.tamper = interrupt
    with pytest.raises(KeyboardInterrupt):
        jobs.count(20, min_n=20, out=tmp_path)


def test_a_fresh_count_beside_a_reader_replaces_no_ledger_file(counted, pool):
    """Windows refuses to replace a file that anyone has open."""
    before = {path: (path.stat().st_ino, path.read_bytes()) for path in stored.files(counted)}
    jobs.count(8, out=counted, fresh=True)
    assert {path: (path.stat().st_ino, path.read_bytes()) for path in before} == before
