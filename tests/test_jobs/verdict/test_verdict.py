"""A row in doubt makes every command fail, until a run has settled it."""

import subprocess
import sys

import pytest
import stored
from searching import count_all
from support import QUEENS, nqueens, only, remove, solutions, table

import jobs
from jobs.ledger.lines import job_fields
from jobs.verdict import checks
from nqueens_core import published
from nqueens_core.counting.color_split.shared_lists import backend
from nqueens_core.counting.color_split.shared_lists.filling.table import TableFiller
from nqueens_core.counting.color_split.shared_lists.plans import SharedLists
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import search_of

SPLIT = "color-split.1/n=12"


@pytest.mark.slow
def test_a_failed_recount_is_remembered_by_every_command_until_a_run_settles_it(tmp_path):
    out = tmp_path / "out"
    nqueens(*only(12, out, "--method", "color-split", "--shard", "0/2", "--workers", 1))
    _, unit = min(stored.units(out, SPLIT))
    right = stored.count(out, SPLIT, unit)
    stored.miscount(out, SPLIT, unit, host="node-7")
    for arguments in (
        ("verify", "--out", out, "--unit", unit, "--workers", 1),
        ("verify", "--out", out, "--sample", 0),
        ("status", out),
        ("export", "--out", out, "--to", tmp_path / "copy"),
        ("merge", out, "--out", tmp_path / "merged"),
        ("run", "--piece", "rook", "--max-n", 3, "--out", out),
    ):
        ended = nqueens(*arguments, exits=1)
        said = ended.stdout + ended.stderr
        assert f"unit {unit} of {SPLIT} is disputed: {right + 8} by join on node-7, {right} by scalar on " in said
        assert "is sound" not in said
    assert jobs.status(out)[["disputed", "in_doubt"]].values.tolist() == [[1, True]]
    assert jobs.read_units(out).query("state == 'disputed'").unit.tolist() == [unit]

    before = len(stored.results(out))
    nqueens(*only(12, out, "--shard", "0/2", "--workers", 1))
    assert [(r.split, int(r.unit)) for r in stored.results(out)[before:]] == [(SPLIT, unit)]
    (settled,) = jobs.read_units(out).query("state == 'settled'").itertuples()
    assert (settled.solutions, settled.results) == (right, 3)
    assert f"is settled on {right}, after {right + 8} by join on node-7" in str(jobs.verify(out, sample=0))


@pytest.mark.parametrize(
    ("others", "searches"),
    [
        ([("scalar", 0)], ["join"]),
        ([("join", 0)], ["scalar"]),
        ([("join", 0), ("join", 0)], ["scalar"]),
        ([("scalar", 16)], ["join", "scalar"]),
        ([("join", 0), ("scalar", 0)], []),
    ],
)
def test_only_searches_that_can_break_the_tie_count_again(others, searches, counted, pool):
    right = stored.count(counted, SPLIT, 0)
    stored.miscount(counted, SPLIT, 0)
    stored.append(counted, *(stored.made_up(SPLIT, 0, right + off, by, cpu=i) for i, (by, off) in enumerate(others)))
    assert jobs.count(12, min_n=12, out=counted).solutions[0] == QUEENS[12]
    assert [task.search for task in pool.counted] == searches


@pytest.mark.slow
def test_a_search_that_repeats_its_error_is_outvoted_by_two_others(counted, pool):
    stored.miscount(counted, SPLIT, 0)
    assert not jobs.verify(counted, n=12, unit=0)
    pool.tamper = lambda task, r: r._replace(counts=(r.counts[0] + 8,)) if task.search == "join" else r
    assert jobs.count(12, min_n=12, out=counted).solutions[0] == QUEENS[12]
    assert [task.search for task in pool.counted] == ["scalar", "join", "scalar", "lists"]


def test_a_second_count_that_differs_replaces_nothing_and_is_not_published(tmp_path, pool, unpublished):
    unpublished(10)
    out = tmp_path / "out"
    jobs.count(10, min_n=0, out=out)
    before = table(out)
    pool.tamper = lambda task, r: r._replace(counts=(r.counts[0] + 8,)) if task.search == "join" else r
    with pytest.raises(
        jobs.Failure, match="solutions is 732 in the count by color-split, but 724 in the count by first"
    ):
        jobs.count(10, min_n=10, out=out, method="color-split")
    assert table(out) == before
    assert not jobs.export(out, tmp_path / "copy")
    assert 10 not in solutions(tmp_path / "copy")
    script = subprocess.run([sys.executable, tmp_path / "copy/check.py"], capture_output=True, text=True)
    assert (script.returncode, "a count that is in doubt" in script.stdout) == (1, True)
    assert (tmp_path / "copy/b000170.txt").read_text().endswith("9 352\n")


def test_a_row_that_was_written_before_its_unit_was_overruled_is_mended(tmp_path, pool, unpublished):
    unpublished(10)
    pool.tamper = lambda task, r: (
        r._replace(counts=(r.counts[0] + 8,)) if task.search == "join" and not task.unit else r
    )
    assert jobs.count(10, min_n=10, out=tmp_path, method="color-split").solutions[0] == 732
    pool.tamper = lambda task, result: result
    assert not jobs.verify(tmp_path, unit=0)
    assert "has a count for n=10 that was overruled" in jobs.verify(tmp_path, unit=0, quick=True).problems[0]
    assert jobs.count(10, min_n=10, out=tmp_path).solutions[0] == 724
    assert jobs.verify(tmp_path, sample=0)


def test_a_count_that_differs_from_a_row_with_no_units_is_in_doubt(tmp_path, pool, unpublished):
    unpublished(10)
    jobs.count(10, min_n=10, out=tmp_path, method="color-split")
    remove(tmp_path, "ledger/*")
    pool.tamper = lambda task, r: (
        r._replace(counts=(r.counts[0] + 8,)) if task.search == "join" and not task.unit else r
    )
    with pytest.raises(jobs.Failure, match="but 724 in the table queens"):
        jobs.count(10, min_n=10, out=tmp_path, method="color-split")
    assert solutions(tmp_path) == {10: 724}


def test_a_run_stops_at_the_first_wrong_count_that_it_cannot_explain(tmp_path, pool):
    pool.tamper = lambda task, r: r._replace(counts=(r.counts[0] + 8, *r.counts[1:]))
    with pytest.raises(jobs.Failure, match="WRONG COUNT for n=4"):
        jobs.count(9, min_n=4, out=tmp_path)
    assert max(task.plan.n for task in pool.counted) <= 5


@pytest.fixture
def record(tmp_path, monkeypatch):
    """No test can count Q(28) or Q(29), so their plans are cut to three units, which hold the count that is given."""
    monkeypatch.setattr(Plan, "units", 3)
    monkeypatch.setattr(checks, "SECONDS_TO_ESTIMATE", 0.1)

    def make_up(n, count):
        job = Job.choose("queen", n, "color-split")
        totals = count, published.QUEENS_HALF_TURN.values[n], published.QUEENS_QUARTER_TURN.values[n]
        for plan, total in zip(job.plans.values(), totals, strict=True):
            parts = enumerate((total - total // 9 - 1, total // 9, 1))
            units = (stored.made_up(plan.split, unit, part, search_of(plan)) for unit, part in parts)
            stored.append(tmp_path / "out", job_fields(job, "0/1"), *units)
        return tmp_path / "out"

    return make_up


@pytest.mark.slow
def test_totals_past_64_bits_are_exact(record):
    claim = published.QUEENS_CLAIMED[29]
    out = record(29, claim)
    assert jobs.merge([out], out).ok
    assert claim - claim // 9 > 2**64
    assert [jobs.read_table(out / f"queens.{suffix}").solutions[0] for suffix in ("csv", "parquet")] == [claim] * 2
    assert table(out)[0]["check"] == "claim"
    assert "matches the unrefereed claim, agrees with the Monte Carlo estimate 2." in str(jobs.verify(out, sample=0))


@pytest.mark.slow
def test_a_count_far_from_the_estimate_is_in_doubt(record, tmp_path):
    out = record(28, published.QUEENS_CLAIMED[28] + published.QUEENS_CLAIMED[28] // 8 * 8)
    for report in (jobs.merge([out], out), jobs.verify(out, sample=0), jobs.export(out, tmp_path / "copy")):
        assert "DIFFERS from the Monte Carlo estimate" in report.problems[0]
    assert jobs.status(out).in_doubt[0]
    assert not [*tmp_path.glob("*/queens.csv"), *tmp_path.glob("*/b*.txt")]


@pytest.mark.parametrize(("standard_errors", "stands"), [(4.9, True), (-4.9, True), (5.1, False), (-5.1, False)])
def test_a_count_stands_within_five_standard_errors_of_the_estimate(
    standard_errors, stands, counted, unpublished, monkeypatch
):
    unpublished(12)
    monkeypatch.setattr(checks, "_estimate", lambda n: (QUEENS[12] + 100 * standard_errors, 200))  # a margin is two
    assert jobs.verify(counted, sample=0).ok == stands


@pytest.mark.slow
def test_a_count_that_only_differs_from_a_claim_is_news(record, tmp_path):
    out = record(28, published.QUEENS_CLAIMED[28] + 8)
    assert jobs.export(out, tmp_path / "copy").ok
    assert table(tmp_path / "copy")[0]["check"] == "DIFFERS"
    assert "DIFFERS from the unrefereed claim" in (tmp_path / "copy/CERTIFICATE.md").read_text().splitlines()[2]


WITH_Q17_HIDDEN = """
import sys
from jobs.commands.cli import main
from jobs.verdict import checks
from nqueens_core import published
del published.QUEENS.values[17], published.QUEENS_FUNDAMENTAL.values[17]
checks._estimate = lambda n: (1e8, 1e8)
sys.exit(main())
"""


def with_a_slip(unit, monkeypatch):
    """What the unit gives if the cells of one table row are too large."""
    fill, tables = TableFiller.fill, []

    def faulty_fill(self, cells, root_rows):
        fill(self, cells, root_rows)
        cells[0] += 8 * (len(tables) == 1)
        tables.append(root_rows)

    count_all(SharedLists(4))  # the self-test must not meet the fault
    monkeypatch.setattr(TableFiller, "fill", faulty_fill)
    monkeypatch.setattr(TableFiller, "check_a_cell", lambda *_: None)
    return backend.count(SharedLists(17).describe(unit))


@pytest.mark.slow
@pytest.mark.parametrize("changes_the_count", [True, False])
def test_one_run_goes_from_a_failed_slide_check_to_the_right_count(changes_the_count, tmp_path, pool, monkeypatch):
    def command(*arguments, exits):
        program = [sys.executable, "-c", WITH_Q17_HIDDEN, *map(str, arguments), "--workers", "1"]
        ended = subprocess.run(program, capture_output=True, text=True, timeout=200)
        assert ended.returncode == exits, ended.stderr
        return ended.stdout + ended.stderr

    out, split, unit = tmp_path / "the run", "shared-lists.1/n=17", 20
    jobs.count(17, min_n=17, method="shared-lists", out=out)
    remove(out, "queens.*")
    (wrong,), slide = with_a_slip(unit, monkeypatch)
    assert wrong != stored.count(out, split, unit)
    stored.forge(out, split, unit, wrong if changes_the_count else None, slide=slide, host="node-7")

    assert "the slide check of shared-lists.1/n=17 fails in family" in command(
        "verify", "--out", out, "--sample", 0, exits=1
    )
    assert "was overruled 1 time at n=17" in command(*only(17, out), exits=0)
    assert solutions(out) == {17: QUEENS[17]}
    assert table(out)[0]["check"].endswith("slide check holds")
