"""A stored job keeps its splits, and no unit is added under another's name."""

import pytest
from support import QUEENS, forge, rename_split, sql

import jobs
from jobs.ledger.format1_jobs import stored_job
from nqueens_core.counting import registry
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.counting.job import Job

SPLIT = "first-row.1/n=8"


@pytest.mark.parametrize("n", [0, 1, 20])
def test_format_1_can_record_every_new_job(n):
    """If this fails, a method has a new split, which needs a new method name or a ledger that names splits."""
    new = [Job.choose("rook", n, method) for method in ("auto", "first-row")]
    for name, method in registry.METHODS.items():
        new += [Job.choose("queen", n, name), Job.choose("queen", n, name, bool(method.plan_by_first_row))]
    assert [stored_job(job.piece, job.n, job.method, job.by_first_row) for job in new] == new


def test_a_stored_job_goes_on_when_its_method_gets_a_new_split(counted, monkeypatch):
    class Renamed(FirstRow):
        name = "first-row.2"

    monkeypatch.setitem(registry.SPLITS, Renamed.name, registry.SPLITS[FirstRow.name]._replace(plan=Renamed))
    monkeypatch.setitem(registry.METHODS, "first-row", registry.Method(Renamed, Renamed, 0))
    before = sql(counted, "SELECT * FROM units")
    assert jobs.count(8, method="first-row", out=counted).solutions[7] == QUEENS[8]
    assert sql(counted, "SELECT * FROM units") == before
    assert "queens n=1, 2, 3, 4, 5, 6, 7, 8, 12: every unit is stored once" in str(jobs.verify(counted, sample=0))


def test_units_of_a_split_that_left_the_registry_are_a_problem(counted, monkeypatch):
    monkeypatch.delitem(registry.SPLITS, "color-split.1")
    registry.plan_named.cache_clear()
    assert "of color-split.1/n=12, a split that no job" in jobs.verify(counted, sample=0).problems[0]


@pytest.mark.parametrize("other", ["first-row.0/n=8", "rook-first-row.1/n=8"])
def test_units_of_another_split_are_reported_and_never_added(other, counted, tmp_path):
    rename_split(counted, SPLIT, other)
    forge(counted, other, 0, "800,0,0,0")
    for report in (jobs.verify(counted, sample=0), jobs.merge([counted], tmp_path / "merged")):
        assert f"4 stored units of {other}" in report.problems[0]
    assert jobs.count(8, min_n=8, method="first-row", out=counted, workers=1).solutions[0] == QUEENS[8]
    assert sql(counted, "SELECT count(*) FROM units WHERE split IN (?, ?)", SPLIT, other) == [(8,)]


def test_a_unit_that_its_plan_lacks_is_damage_whatever_its_checksum(counted):
    forge(counted, SPLIT, 4, "8,0,0,0")
    assert jobs.verify(counted, sample=0).problems == [f"bad checksum on unit 4 of {SPLIT}"]
    assert jobs.read_units(counted).query("split == @SPLIT").solutions.sum() == QUEENS[8]
    assert jobs.count(8, min_n=8, out=counted).solutions[0] == QUEENS[8]
    assert jobs.verify(counted, sample=0)
