from support import forge, nqueens, refused, sql, stored_count

SPLIT = "color-split.1/n=12"


def verify(folder, sample=0, exits=0):
    return nqueens("verify", "--out", folder, "--sample", sample, exits=exits).stdout


def test_a_sound_folder_passes(counted):
    assert "recounted 20 of" in nqueens("verify", "--out", counted).stdout


def test_forgeries_that_keep_the_total_are_caught_by_the_recount(counted):
    for unit, change in ((0, 8), (1, -8)):
        forge(counted, SPLIT, unit, str(stored_count(counted, SPLIT, unit) + change))
    assert "No problems" in verify(counted)
    report = verify(counted, "all", exits=1)
    assert f"unit 0 of {SPLIT} is stored as" in report
    assert f"unit 1 of {SPLIT} is stored as" in report


def test_a_missing_unit_is_named(counted):
    sql(counted, "DELETE FROM units WHERE split = ? AND unit = 1", SPLIT)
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
    (counted / "ledger.sqlite").unlink()
    assert "queens_first_row n=1..8: unaudited" in verify(counted)


def test_an_empty_folder_is_refused(tmp_path):
    assert "no tables" in refused("verify", "--out", tmp_path)
