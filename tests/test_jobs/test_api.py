import doctest
import math
import shutil

import pandas as pd
import pytest
import stored
from support import FIXTURES, QUEENS, ROOT, contents

import jobs


@pytest.mark.slow
def test_the_readme_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    readme = ROOT / "README.md"
    jobs.count(15)  # as its first command does
    assert doctest.testfile(str(readme), module_relative=False, encoding="utf-8").failed == 0


def test_count_returns_the_rows_asked_for(counted):
    frame = jobs.count(8, min_n=4, out=str(counted))
    stored = jobs.read_table(counted / "queens.parquet")
    pd.testing.assert_frame_equal(frame, stored[stored.n.between(4, 8)].reset_index(drop=True))
    assert list(frame.solutions) == [2, 10, 4, 40, 92]
    assert list(jobs.count(30, min_n=30, piece="rook", out=counted).solutions) == [math.factorial(30)]


@pytest.mark.parametrize("shard", ["1/2", (1, 2)])
def test_a_shard_returns_no_rows(shard, counted):
    frame = jobs.count(8, out=counted, shard=shard)
    assert frame.empty
    assert frame.dtypes.equals(jobs.read_table(counted / "queens.csv").dtypes)


def test_units_add_up_by_split_and_by_column(tmp_path):
    units = jobs.read_units(shutil.copytree(FIXTURES / "format-1", tmp_path / "old"))
    columns = "n split unit solutions cpu_seconds host worker finished code column cpu vector_bits results state"
    assert " ".join(units) == columns
    assert len(units) == 51
    assert units.groupby("split").solutions.sum()["color-split.1/n=10"] == 724
    assert units[units.n == 8].groupby("column").solutions.sum().to_dict() == {0: 8, 1: 16, 2: 32, 3: 36}
    assert units[["host", "worker", "finished"]].isna().all(axis=None)


def test_units_past_64_bits_stay_exact(counted):
    stored.forge(counted, "color-split.1/n=12", 0, str(2**70 + 1))
    assert jobs.read_units(counted).solutions.max() == 2**70 + 1


@pytest.mark.slow
def test_an_estimate_of_a_small_board_is_exact():
    found = jobs.estimate(12, workers=1)
    assert (found.solutions, found.solutions_error, found.cpu_seconds_error, found.units) == (QUEENS[12], 0, 0, 6)
    assert f"solutions: {QUEENS[12]} (exact)" in str(found)


def test_a_wrong_count_is_a_failure_and_a_problem(counted):
    stored.forge(counted, "first-row.1/n=8", 0, "16,0,0,0")
    with pytest.raises(jobs.Failure, match=r"WRONG COUNT for n=8.* `run` for n=8 counts the units"):
        jobs.count(7, out=counted)
    report = jobs.verify(counted, sample=0)
    assert not report
    assert "WRONG COUNT for n=8" in report.problems[0]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("count(8.5)", "max_n must be a whole number"),
        ("count(33)", "max_n is 33, past the limit of 32"),
        ("count(8, min_n=-1)", "min_n must be 0 or more"),
        ("count(8, min_n=9)", "min_n 9 is above max_n 8"),
        ("count(8, piece='king')", "piece must be"),
        ("count(8, method='guess')", "method must be one of auto, first-row"),
        ("count(8, piece='rook', by_first_row=True)", "by_first_row is for queens"),
        ("count(8, workers=0)", "workers must be 1 or more"),
        ("count(8, workers=2, scheduler='127.0.0.1:1')", "workers or scheduler"),
        ("count(8, scheduler=8786)", "scheduler must be an address"),
        ("count(8, shard=(2, 2))", "shard must be I/K"),
        ("count(8, out=None)", "out must be a path"),
        ("read_units()", "results has no ledger"),
        ("estimate(8, seconds=float('nan'))", "seconds must be a positive number"),
        ("estimate(8, seed='x')", "seed must be a whole number"),
        ("verify('.', sample='some')", "sample must be a whole number"),
        ("status()", "results has no ledger"),
        ("export('absent', 'to')", "absent has no ledger"),
        ("verify('.', unit=-1)", "unit must be 0 or more"),
        ("verify('.', n=8, family=4)", "family goes with quick"),
        ("merge([], 'out')", "folders is empty"),
        ("merge('absent', 'out')", "absent has no ledger"),
    ],
)
def test_bad_input_names_the_argument_and_changes_nothing(call, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=cause) as refusal:
        eval(f"jobs.{call}")
    assert "--" not in str(refusal.value)
    assert contents(tmp_path) == {}


def test_the_citation_and_the_changelog_name_this_version():
    assert f"\nversion: {jobs.__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert f"\n## {jobs.__version__} (20" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
