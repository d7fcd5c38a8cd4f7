import logging
import re

import pytest
import stored
from support import QUEENS, table

import jobs


def count(n, out, **options):
    (row,) = jobs.count(n, min_n=n, out=out, workers=1, **options).itertuples()
    assert row.solutions == QUEENS[n]
    return row


def units(out):
    return set(stored.units(out).values())


@pytest.mark.parametrize(
    ("n", "begun_by", "fastest", "saving"),
    [(16, "first-row", "color-split", r"about [\d.]+ s"), (12, "color-split", "first-row", "(nothing|about 0.0 s)")],
)
def test_a_count_resumes_by_the_method_that_began_it(n, begun_by, fastest, saving, tmp_path, caplog):
    jobs.count(n, min_n=n, out=tmp_path, method=begun_by, shard="0/8", workers=1)
    before = units(tmp_path)
    with caplog.at_level(logging.INFO, "jobs"):
        assert count(n, tmp_path).method == begun_by
    assert len(re.findall(f"resumes by {begun_by}.* switching to {fastest} would save {saving}", caplog.text)) == 1
    assert before < units(tmp_path)
    assert fastest not in set(jobs.read_units(tmp_path).split.str.partition(".")[0])


@pytest.mark.parametrize("lost", ["", "ledger.txt", "*.csv *.parquet"])
def test_a_finished_row_is_not_counted_again(lost, counted):
    before = table(counted), units(counted)
    for path in [path for pattern in lost.split() for path in counted.glob(pattern)]:
        path.unlink()
    assert count(12, counted).method == "color-split"
    assert table(counted) == before[0]
    assert units(counted) == (set() if lost == "ledger.txt" else before[1])


@pytest.mark.parametrize("options", [{"fresh": True}, {"by_first_row": True}, {"method": "first-row"}], ids=str)
def test_it_is_when_more_is_asked(options, counted):
    assert count(12, counted, **options).method == "first-row"


def test_the_units_behind_a_finished_row_are_still_mended(counted):
    stored.drop(counted, "color-split.1/n=12", 0)
    assert count(12, counted).method == "color-split"
    assert jobs.verify(counted, sample=0)


def test_a_wrong_row_is_not_taken_for_finished(counted):
    for name in ("ledger.txt", "queens.parquet"):
        (counted / name).unlink()
    path = counted / "queens.csv"
    path.write_text(path.read_text().replace("8,92,", "8,100,"))
    assert count(8, counted).solutions == 92
