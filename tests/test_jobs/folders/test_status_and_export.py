import json
import os
import shutil
import time
from contextlib import ExitStack

import pytest
import stored
from support import FIXTURES, QUEENS, contents, nqueens, refused, solutions

import jobs
from jobs.batch.schedule import Shard, share
from jobs.folders.shards import array_spec
from jobs.ledger.store import write_ledger
from jobs.result import Result
from nqueens_core.counting.job import Job


def test_shard_numbers_are_written_as_sbatch_takes_them():
    assert array_spec({9, 0, 3, 7, 8}) == "0,3,7-9"


def test_missing_stopped_and_slow_shards_are_named(tmp_path):
    """Shard 0 is finished and 1 stopped; 2, 3 and 4 are running, 4 slowly; 5 has an empty folder and 6 none."""
    job, folders = Job.choose("queen", 21), [tmp_path / str(number) for number in range(6)]
    with ExitStack() as running:
        for folder in folders:
            folder.mkdir()
        for number, (folder, units) in enumerate(zip(folders, (None, 5, 30, 30, 1), strict=False)):
            with ExitStack() as ended:
                ledger = (running if number > 1 else ended).enter_context(write_ledger(folder))
                ledger.begin_run()
                ledger.add_job(job, f"{number}/7")
                for plan in job.plans.values():
                    for unit in share(plan, Shard(number, 7))[:units]:
                        ledger.add(plan, unit, Result((1000 + unit % 2,), 1.0, "made up"))
                ledger.commit()
        time.sleep(0.3)  # so that the runs are of about one age
        (row,) = jobs.status(*folders).itertuples()
        text = nqueens("status", *folders).stdout
    assert (row.shards, row.missing_shards, row.stopped_shards, row.slow_shards) == (7, "5-6", "1", "4")
    assert row.units_done == sum(len(stored.units(folder)) for folder in folders)
    assert abs(row.solutions - 1000.5 * job.plans["solutions"].units) < 2 * row.solutions_error < row.solutions / 1000
    assert "sbatch --array=5-6,1\n" in text
    assert max(map(len, text.splitlines())) <= 80
    assert "--array=1-6" in jobs.merge(folders[:5], tmp_path / "merged").problems[0]


def test_status_of_finished_jobs(counted):
    frame = jobs.status(counted)
    assert list(frame)[:7] == ["piece", "n", "method", "units_done", "units", "running", "seconds_left"]
    assert list(frame.n) == [*range(1, 9), 12]
    assert (frame.units_done == frame.units).all()
    assert not frame.running.any()
    assert (frame.solutions.iloc[-1], frame.solutions_error.iloc[-1]) == (QUEENS[12], 0)
    assert "has no ledger" in refused("status", counted / "absent")


def test_an_export_is_a_certificate(counted, tmp_path):
    to, before = tmp_path / "export", contents(counted)
    assert json.loads(nqueens("export", "--out", counted, "--to", to, "--json").stdout)["ok"]
    assert contents(counted) == before
    assert (stored.units(to), solutions(to)) == (stored.units(counted), solutions(counted))
    assert (to / "b000170.txt").read_text() == "12 14200\n"  # since n = 9 to 11 are not there
    page = (to / "CERTIFICATE.md").read_text()
    assert "| `first-row.1/n=8` | 4 of 4 | 92 |" in page
    recipe = next(line for line in page.splitlines() if "--unit" in line).split()[1:]
    assert "recounted 1 of" in nqueens(*recipe, "--workers", 1, cwd=to).stdout

    jobs.count(11, min_n=9, out=counted, workers=1)
    assert jobs.export(counted, to).ok
    assert (to / "b002562.txt").read_text().splitlines()[7:9] == ["8 12", "9 46"]
    assert "1 of" in jobs.verify(to, sample=0).checked[-1]


def test_a_damaged_and_unfinished_folder_exports_soundly_and_resumes(tmp_path):
    source, to = shutil.copytree(FIXTURES / "format-2-unfinished", tmp_path / "source"), tmp_path / "export"
    with open(source / "ledger.txt", "a") as file:
        file.write("unit\tfirst-row.1/n=16\t1\t0,0")
    assert "left out: bad checksum" in str(jobs.export(source, to))
    assert stored.units(to, kind="fresh-unit") == stored.units(source, kind="fresh-unit") != {}
    assert jobs.verify(to, sample=0).ok
    assert jobs.count(17, min_n=17, fresh=True, out=to, workers=1).solutions[0] == QUEENS[17]


def test_an_export_overwrites_no_other_count(counted, tmp_path):
    jobs.export(counted, tmp_path / "export")
    stored.forge(counted, "color-split.1/n=12", 0, 5)
    before = contents(tmp_path / "export")
    assert "conflict" in jobs.export(counted, tmp_path / "export").problems[0]
    assert contents(tmp_path / "export") == before
    with pytest.raises(ValueError, match="name another"):
        jobs.export(counted, os.path.join(counted, "."))
