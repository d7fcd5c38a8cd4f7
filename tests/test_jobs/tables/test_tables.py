import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import FIXTURES, contents, nqueens, only, refused, solutions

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


@pytest.mark.parametrize("lost", ["ledger.sqlite", "ledger.sqlite *.csv", "ledger.sqlite *.parquet", "*.csv *.parquet"])
def test_no_row_is_dropped_while_any_copy_is_left(lost, counted):
    before = {name: read_table(counted / f"{name}.csv") for name in ("queens", "queens_first_row")}
    for path in [path for pattern in lost.split() for path in counted.glob(pattern)]:
        path.unlink()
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


def test_a_folder_in_format_1_opens_whole(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1", tmp_path / "old")
    assert "No problems" in nqueens("verify", "--sample", "all", "--out", folder).stdout
    before = solutions(folder), solutions(folder, "rooks")
    for path in [*folder.glob("*.csv"), *folder.glob("*.parquet")]:
        path.unlink()
    assert "Reusing 12 of 12 units" in nqueens(*only(8, folder)).stderr
    assert (
        (solutions(folder), solutions(folder, "rooks"))
        == before
        == ({8: 92, 9: 352, 10: 724}, {5: 120, 25: 15511210043330985984000000})
    )
