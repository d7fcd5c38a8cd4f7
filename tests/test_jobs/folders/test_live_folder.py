"""One real run, watched, copied and meddled with while it counts."""

import json
import os
import shutil
import signal
import socket

import pytest
import stored
from support import QUEENS, Running, command, nqueens, only, solutions, wait_until

import jobs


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
        assert unit.finished.timestamp() == pytest.approx((out / "ledger.txt").stat().st_mtime, abs=600)

        before = stored.units(out)
        assert jobs.export(out, tmp_path / "export").unfinished
        assert before.items() <= stored.units(tmp_path / "export").items()
        assert not jobs.status(shutil.copytree(out, tmp_path / "copy with the lock")).running[0]
        assert "another run is using" in nqueens(*only(8, out), exits=1).stderr

        for path in out.iterdir():
            path.unlink()
        run.until("was deleted during the run")
        with pytest.raises(jobs.Failure, match="another run is using"):
            jobs.count(8, out=out)
        run.process.terminate()
        assert run.finish() == 143
    assert before.items() <= stored.units(out).items()
    (row,) = json.loads(nqueens("status", out, "--json").stdout)
    assert (row["running"], row["seconds_left"]) == (False, None)


def test_a_run_whose_folder_was_taken_over_stops_and_erases_nothing(tmp_path):
    out = tmp_path / "live"
    with counting(22, out) as run:
        run.until("counted unit")
        os.killpg(run.process.pid, signal.SIGSTOP)  # so that it cannot put the files back first
        shutil.rmtree(out)
        jobs.count(8, min_n=8, out=out, workers=1)
        os.killpg(run.process.pid, signal.SIGCONT)
        assert run.finish() == 1
    assert "another program has changed" in run.log
    assert "saved" not in run.log
    assert solutions(out) == {8: QUEENS[8]}
