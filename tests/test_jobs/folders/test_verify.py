import pytest
import stored
from support import nqueens, refused

import jobs

SPLIT = "color-split.1/n=12"


def verify(folder, sample=0, exits=0):
    return nqueens("verify", "--out", folder, "--sample", sample, exits=exits).stdout


def test_a_sound_folder_passes(counted):
    assert "recounted 20 of" in nqueens("verify", "--out", counted).stdout


def test_forgeries_that_keep_the_total_are_caught_by_the_recount(counted):
    for unit, change in ((0, 8), (1, -8)):
        stored.forge(counted, SPLIT, unit, str(stored.count(counted, SPLIT, unit) + change))
    assert "No problems" in verify(counted)
    report = verify(counted, "all", exits=1)
    assert f"unit 0 of {SPLIT} is stored as" in report
    assert f"unit 1 of {SPLIT} is stored as" in report


def test_a_missing_unit_is_named(counted):
    stored.drop(counted, SPLIT, 1)
    assert f"missing unit 1 of {SPLIT}" in verify(counted, exits=1)


def test_an_edited_table_is_caught(counted):
    path = counted / "queens.csv"
    path.write_text(path.read_text().replace("8,92,", "8,93,"))
    assert "queens.csv and queens.parquet differ at n=8" in verify(counted, exits=1)
    (counted / "queens.parquet").unlink()
    report = verify(counted, exits=1)
    assert "A000170 gives 92" in report
    assert "differs from the ledger at n=8" in report


def test_rows_with_no_units_are_unaudited(counted):
    (counted / "ledger.txt").unlink()
    assert "queens_first_row n=1..8: unaudited" in verify(counted)


def recounted(folder, **choice):
    """The units that this audit adds to the list of those that have passed."""
    path = folder / "recounts.txt"
    before = len(path.read_text().splitlines()) if path.exists() else 0
    assert jobs.verify(folder, workers=1, **choice).ok
    return [(line.split("\t")[1], int(line.split("\t")[2])) for line in path.read_text().splitlines()[before:]]


def test_audits_add_up(counted):
    first = recounted(counted, n=8, shard="1/2")
    assert sorted(first) == sorted(key for key in stored.units(counted) if key[0].endswith("=8") and key[1] % 2)
    assert sorted(first + recounted(counted, sample="all")) == sorted(stored.units(counted))
    assert recounted(counted) == []
    assert recounted(counted, n=12, unit=1) == [(SPLIT, 1)]

    every = len(stored.units(counted))
    assert f"{every} of {every} units have passed" in str(jobs.verify(counted, sample=0))
    stored.forge(counted, SPLIT, 0, 8)
    assert f"{every - 1} of {every} units have passed" in str(jobs.verify(counted, sample=0))


@pytest.mark.parametrize(
    ("choice", "cause"), [({"n": 9}, "no units for n=9"), ({"unit": 0}, "give n"), ({"n": 8, "unit": 4}, "no unit 4")]
)
def test_a_choice_of_nothing_is_refused(choice, cause, counted):
    with pytest.raises(ValueError, match=cause):
        jobs.verify(counted, **choice)


def test_a_mix_of_code_versions_is_reported(counted, tmp_path):
    stored.forge(counted, SPLIT, 0, stored.count(counted, SPLIT, 0))
    for report in (jobs.verify(counted, sample=0), jobs.merge([counted], tmp_path / "merged")):
        assert f"{SPLIT} was counted by 2 versions of the code" in str(report)
        assert report.ok


def test_an_empty_folder_is_refused(tmp_path):
    assert "no tables" in refused("verify", "--out", tmp_path)
