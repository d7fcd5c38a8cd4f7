"""A stored job keeps its splits, and no unit is added under another's name."""

import contextlib

import pytest
import stored
from support import QUEENS, solutions

import jobs
from nqueens_core.counting import registry
from nqueens_core.counting.first_row.plans import FirstRow

SPLIT = "first-row.1/n=8"


def test_a_stored_job_goes_on_when_its_method_gets_a_new_split(counted, monkeypatch):
    class Renamed(FirstRow):
        name = "first-row.2"

    monkeypatch.setitem(registry.SPLITS, Renamed.name, registry.SPLITS[FirstRow.name]._replace(plan=Renamed))
    monkeypatch.setitem(registry.METHODS, "first-row", registry.MethodPlans(Renamed, Renamed, 0))
    before = stored.units(counted)
    assert jobs.count(8, method="first-row", out=counted).solutions[7] == QUEENS[8]
    assert stored.units(counted) == before
    assert "queens n=1..8, 12: every unit is stored" in str(jobs.verify(counted, sample=0))


def test_units_of_a_split_that_left_the_registry_are_a_problem(counted, monkeypatch):
    monkeypatch.delitem(registry.SPLITS, "color-split.1")
    registry.plan_named.cache_clear()
    assert "of color-split.1/n=12, a split that this version does not know" in str(
        jobs.verify(counted, sample=0).problems
    )


@pytest.mark.parametrize("other", ["first-row.0/n=8", "rook-first-row.1/n=8"])
def test_units_of_another_split_are_reported_and_never_added(other, counted, tmp_path, pool):
    stored.rename_split(counted, SPLIT, other)
    stored.forge(counted, other, 0, "800,0,0,0")
    for report in (jobs.verify(counted, sample=0), jobs.merge([counted], tmp_path / "merged")):
        assert ("rooks n=8 is in doubt" if "rook" in other else f"units of {other}") in str(report.problems)
    with contextlib.suppress(jobs.Failure):  # for the rooks
        jobs.count(8, min_n=8, method="first-row", out=counted)
    assert solutions(counted)[8] == QUEENS[8]
    assert len(stored.units(counted, SPLIT)) == len(stored.units(counted, other)) == 4
