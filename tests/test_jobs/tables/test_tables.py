from pathlib import Path

import pandas as pd
import pytest
from support import contents, nqueens, only, refused, remove

import jobs
from jobs import read_table

CLEAN = "n,solutions,method,cpu_seconds\n27,29363495934315694,first-row,0.5\n29,28898919943828158328,color-split,2.25\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("n,solutions,method,cpu_seconds", "N,Solutions,Method,CPU seconds"),
        "My counts,,,\n\n" + CLEAN.replace("\n", "\n,,,\n"),
    ],
)
def test_a_table_as_people_save_it(text, tmp_path):
    (tmp_path / "table.csv").write_text(text, encoding="utf-8", newline="")
    assert read_table(tmp_path / "table.csv").to_dict("list") == {
        "n": [27, 29],
        "solutions": [29363495934315694, 28898919943828158328],
        "method": ["first-row", "color-split"],
        "cpu_seconds": [0.5, 2.25],
    }


@pytest.mark.parametrize("cell", ["2.93635E+16", "", "1,234"])
def test_a_count_that_is_not_exact_is_refused(cell, tmp_path):
    (tmp_path / "table.csv").write_text(CLEAN.replace("29363495934315694", cell))
    with pytest.raises(ValueError, match="line 2"):
        read_table(tmp_path / "table.csv")


@pytest.mark.parametrize("lost", ["ledger/*", "ledger/* *.csv", "ledger/* *.parquet", "*.csv *.parquet"])
def test_no_row_is_dropped_while_any_copy_is_left(lost, counted):
    before = {name: read_table(counted / f"{name}.csv") for name in ("queens", "queens_first_row")}
    remove(counted, lost)
    nqueens(*only(9, counted))
    for name, frame in before.items():
        for suffix in ("csv", "parquet"):
            after = read_table(counted / f"{name}.{suffix}")
            pd.testing.assert_frame_equal(after[after.n != 9].reset_index(drop=True), frame)


@pytest.mark.parametrize("name", ["queens.csv", "queens.parquet"])
def test_a_table_that_cannot_be_read_is_not_overwritten(name, counted):
    (counted / name).write_bytes((counted / name).read_bytes()[:100])
    before = contents(counted)
    assert name in refused(*only(9, counted))
    assert contents(counted) == before


def test_a_table_that_is_held_open_is_named_and_stops_no_counting(tmp_path, monkeypatch):
    """Linux replaces an open file, so the error that Windows gives is planted."""

    def refuse(draft, path):
        raise PermissionError(13, "Access is denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse)
        with pytest.raises(jobs.Failure, match=r"cannot replace .*queens.* spreadsheet"):
            jobs.count(8, out=tmp_path, workers=1)
    assert jobs.read_units(tmp_path).query("split == 'first-row.1/n=8'").solutions.sum() == 92
    assert jobs.count(8, out=tmp_path).solutions[7] == 92


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text + "20,123,1,1,1,color-split,matches OEIS A000170,1.0\n", "A000170 gives 39029188884"),
        (lambda text: text + "99999999,1,1,1,1,color-split,,1.0\n", "past the largest board"),
        (
            lambda text: text.replace("\n", ",\n").replace(",\n5,", ",ask Ann\n5,"),
            "'ask Ann' is in a column with no name",
        ),
        (lambda text: text.rpartition(",")[0] + ",nan\n", "cpu_seconds is 'nan'"),
        (lambda text: text.rpartition(",")[0] + ",inf\n", "cpu_seconds is 'inf'"),
    ],
)
def test_a_table_edited_by_hand_is_neither_copied_nor_erased(change, cause, counted, tmp_path):
    (counted / "queens.csv").write_text(change((counted / "queens.csv").read_text()))
    before = contents(counted)
    assert cause in refused(*only(9, counted))
    for call in (lambda: jobs.merge([counted], counted), lambda: jobs.export(counted, tmp_path / "copy")):
        with pytest.raises(ValueError, match=cause):
            call()
    assert contents(counted) == before


def test_the_index_that_pandas_saves_is_no_note(counted):
    before = read_table(counted / "queens.csv")
    before.to_csv(counted / "queens.csv")
    pd.testing.assert_frame_equal(jobs.count(8, out=counted), before[:8])
