import json
import shutil

import pytest
import stored
from support import QUEENS, nqueens, refused, solutions

from jobs import merge, read_table
from jobs.batch.schedule import Shard, expected_work, scattered, share
from jobs.ledger.store import write_ledger
from jobs.result import Result
from jobs.tables import rows
from jobs.tables.rows import check_row
from nqueens_core import published
from nqueens_core.counting.color_split.join.plans import ColorSplit
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folders = [tmp_path_factory.mktemp("shard") for _ in range(3)]
    for i, folder in enumerate(folders):
        nqueens("run", "--min-n", 15, "--max-n", 17, "--shard", f"{i}/3", "--out", folder)
    return folders


@pytest.mark.parametrize("plan", [FirstRow(4), ColorSplit(20), ColorSplit(24)], ids=str)
@pytest.mark.parametrize("count", [1, 4, 7])
def test_shards_hold_each_unit_once(plan, count):
    shares = [share(plan, Shard(i, count)) for i in range(count)]
    assert sorted(unit for units in shares for unit in scattered(units)) == list(range(plan.units))
    assert expected_work(plan, shares[0]) == pytest.approx(sum(map(plan.work, shares[0])))


def test_shards_merge_with_duplicates_and_write_no_table_themselves(shards, tmp_path):
    assert [path.name for path in shards[0].iterdir()] == ["ledger.txt"]
    report = nqueens("verify", "--sample", 0, "--out", shards[0]).stdout
    assert report.endswith("the count is unfinished.\n")
    assert "No problems" not in report
    nqueens("merge", *shards, shards[1], "--out", tmp_path)
    assert solutions(tmp_path) == {15: 2279184, 16: QUEENS[16], 17: QUEENS[17]}
    nqueens("verify", "--sample", 0, "--out", tmp_path)


def test_missing_units_are_named_and_can_follow(shards, tmp_path):
    _, unit = min(stored.units(shards[2], "first-row.1/n=15"))
    log = nqueens("merge", *shards[:2], "--out", tmp_path, exits=1).stderr
    assert f"missing units {unit}, " in log
    assert "The shards of 3 to finish are --array=2\n" in log
    assert not (tmp_path / "queens.csv").exists()
    report = json.loads(nqueens("merge", shards[2], tmp_path, "--out", tmp_path, "--json").stdout)
    assert (report["ok"], report["problems"], len(report["checked"])) == (True, [], 1)
    assert solutions(tmp_path)[17] == QUEENS[17]


def test_a_conflict_is_named_and_merges_nothing(shards, tmp_path):
    forged = shutil.copytree(shards[0], tmp_path / "forged")
    stored.forge(forged, "color-split.1/n=17", 3, "5")
    assert (
        "unit 3 of color-split.1/n=17" in nqueens("merge", forged, *shards, "--out", tmp_path / "out", exits=1).stderr
    )
    assert stored.units(tmp_path / "out") == {}


def test_an_unfinished_count_by_first_row_is_not_taken_for_a_missing_row(counted):
    job = Job.choose("queen", 12, "color-split", by_first_row=True)
    with write_ledger(counted) as ledger:
        ledger.add_job(job, "0/2")
        ledger.commit()
    (problem,) = merge([counted], counted).problems
    assert problem.startswith("queens n=12 has its row, but not its counts by first row")


def test_a_folder_with_no_ledger_is_refused(tmp_path):
    assert "has no ledger" in refused("merge", tmp_path, "--out", tmp_path / "out")


def test_totals_past_64_bits_merge_exactly(tmp_path, monkeypatch):
    """No test can count Q(29), so its plans are cut to three units, which hold the claimed and published counts."""
    monkeypatch.setattr(Plan, "units", 3)
    monkeypatch.setattr(rows, "SECONDS_TO_ESTIMATE", 0.1)
    job, claim = Job.choose("queen", 29), published.QUEENS_CLAIMED[29]
    totals = claim, published.QUEENS_HALF_TURN.values[29], published.QUEENS_QUARTER_TURN.values[29]
    folders = [tmp_path / str(unit) for unit in range(3)]
    for unit, folder in enumerate(folders):
        folder.mkdir()
        with write_ledger(folder) as ledger:
            ledger.add_job(job, "0/1")
            for plan, total in zip(job.plans.values(), totals, strict=True):
                ledger.add(plan, unit, Result(((total - total // 9 - 1, total // 9, 1)[unit],), 1.0, "made up"))
            ledger.commit()
    assert merge(folders, tmp_path).ok
    assert claim - claim // 9 > 2**64
    assert [read_table(tmp_path / f"queens.{suffix}").solutions[0] for suffix in ("csv", "parquet")] == [claim] * 2
    assert "agrees with the Monte Carlo estimate 2." in read_table(tmp_path / "queens.csv").check[0]
    assert rows._compare_with_estimate(29, claim * 5 // 4).startswith("DIFFERS from the Monte Carlo estimate")


def test_a_row_that_differs_from_a_claim_is_kept_and_flagged():
    row = {
        "n": 29,
        "half_turn": published.QUEENS_HALF_TURN.values[29],
        "quarter_turn": published.QUEENS_QUARTER_TURN.values[29],
    }
    claim = published.QUEENS_CLAIMED[29]
    assert check_row("queen", row | {"solutions": claim}).startswith("matches the unrefereed claim")
    assert check_row("queen", row | {"solutions": claim + 8}).startswith("DIFFERS from the unrefereed claim")
