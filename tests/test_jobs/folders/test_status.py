import shutil
import time
from contextlib import ExitStack, closing

import pandas as pd
import pytest
import stored
from support import FIXTURES, QUEENS, nqueens, refused

import jobs
from jobs.batch.schedule import Shard, share
from jobs.ledger.lines import job_fields
from jobs.ledger.writing import WritableLedger
from jobs.phrases import name_numbers
from jobs.result import Result
from nqueens_core.counting.job import Job
from nqueens_core.counting.registry import search_of


def test_shard_numbers_are_written_as_sbatch_takes_them():
    assert name_numbers({9, 0, 3, 7, 8}) == "0,3,7-9"


@pytest.mark.slow
@pytest.mark.parametrize("shared", [False, True])
def test_missing_stopped_and_slow_shards_are_named(shared, tmp_path):
    """Shard 0 is finished and 1 stopped; 2, 3 and 4 are running, 4 slowly; 5 has an empty folder and 6 none."""
    job, folders = Job.choose("queen", 21), [tmp_path / str(0 if shared else number) for number in range(6)]
    with ExitStack() as running:
        for folder in folders:
            folder.mkdir(exist_ok=True)
        for number, (folder, units) in enumerate(zip(folders, (None, 5, 30, 30, 1), strict=False)):
            with ExitStack() as ended:
                ledger = (running if number > 1 else ended).enter_context(closing(WritableLedger(folder)))
                ledger.append(["run", str(time.time() - 600)])
                ledger.append(job_fields(job, f"{number}/7"))
                for plan in job.plans.values():
                    for unit in share(plan, Shard(number, 7))[:units]:
                        ledger.add(plan, unit, Result((1000 + unit % 2,), 1.0, "made up", search=search_of(plan)))
                ledger.commit()
        (row,) = jobs.status(*folders).itertuples()
        text = nqueens("status", *folders).stdout
    assert (row.shards, row.missing_shards, row.stopped_shards, row.slow_shards) == (7, "5-6", "1", "4")
    assert row.units_done == sum(len(stored.units(folder)) for folder in set(folders))
    assert abs(row.solutions - 1000.5 * job.plans["solutions"].units) < 2 * row.solutions_error < row.solutions / 1000
    assert "shards of 7 that have stored nothing yet: 5-6\n" in text
    assert "sbatch" not in text
    assert max(map(len, text.splitlines())) <= 80
    assert "Unfinished shards of 7: 1-6" in jobs.merge(folders[:5], tmp_path / "merged").problems[0]


def test_status_shows_finished_jobs_with_their_exact_counts(counted):
    frame = jobs.status(counted)
    assert list(frame)[:7] == ["piece", "n", "method", "units_done", "units", "running", "seconds_left"]
    assert list(frame.n) == [*range(1, 9), 12]
    assert (frame.units_done == frame.units).all()
    assert not frame.running.any()
    assert (frame.solutions.iloc[-1], frame.solutions_error.iloc[-1]) == (QUEENS[12], 0)
    assert "has no ledger" in refused("status", counted / "absent")


def test_a_unit_that_two_folders_have_counts_once(tmp_path, pool):
    jobs.count(10, min_n=10, out=tmp_path / "whole")
    jobs.count(10, min_n=10, out=tmp_path / "shard", shard="0/3")
    (row,) = jobs.status(tmp_path / "whole", tmp_path / "shard").itertuples()
    assert (row.solutions, row.solutions_error, row.units_done) == (724, 0, row.units)


@pytest.mark.slow
def test_finished_sizes_share_a_line_and_the_unfinished_one_comes_last(counted, pool):
    jobs.count(11, min_n=11, out=counted)
    jobs.count(10, min_n=10, out=counted, shard="0/3")
    assert nqueens("status", counted).stdout.splitlines()[:3] == [
        "queens n=1..8, 11 by first-row: finished",
        "queens n=12 by color-split: finished",
        "queens n=10 by first-row: stopped",
    ]


def test_units_with_no_finish_time_never_reach_pandas_as_gaps(tmp_path, monkeypatch):
    """pandas 2 fails on those at random, so this fails on them always."""

    def to_datetime(values, convert=pd.to_datetime, **options):
        assert not values.isna().any()
        return convert(values, **options)

    monkeypatch.setattr(pd, "to_datetime", to_datetime)
    finished = jobs.read_units(shutil.copytree(FIXTURES / "format-1", tmp_path / "old")).finished
    assert (len(finished) > 0, finished.isna().all(), str(finished.dtype)) == (True, True, "datetime64[us, UTC]")
