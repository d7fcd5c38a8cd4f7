"""What any release has stored opens whole. The fixtures are never made again."""

import contextlib
import re
import shutil
import sqlite3
import subprocess
import sys

import pytest
import stored
from support import FIXTURES, QUEENS, contents, nqueens, only, solutions

import jobs


def copy_of(name, tmp_path):
    return shutil.copytree(FIXTURES / name, tmp_path / name)


def sql(folder, statement):
    with contextlib.closing(sqlite3.connect(folder / "ledger.sqlite")) as database, database:
        return database.execute(statement).fetchall()


def first_fields(folder, kind):
    return sorted((f[1], int(f[2]), f[3], int(f[4]), f[5]) for f in stored.units(folder, kind=kind).values())


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_a_finished_folder_opens_whole(name, tmp_path, caplog):
    folder = copy_of(name, tmp_path)
    files = contents(folder)
    assert jobs.verify(folder, sample=0).ok
    assert contents(folder) == files
    report = jobs.verify(folder, sample="all", workers=1)
    assert report.ok
    assert re.search(r"\n(\d+) of \1 units have passed", str(report))
    before = solutions(folder), solutions(folder, "rooks")
    for path in [*folder.glob("*.csv"), *folder.glob("*.parquet")]:
        path.unlink()
    assert "Reusing 12 of 12 units" in nqueens(*only(8, folder)).stderr
    assert before == ({8: 92, 9: 352, 10: 724}, {5: 120, 25: 15511210043330985984000000})
    assert (solutions(folder), solutions(folder, "rooks")) == before


@pytest.mark.parametrize("name", ["format-1-unfinished", "format-2-unfinished"])
def test_a_half_done_count_and_a_pending_fresh_one_resume(name, tmp_path):
    folder = copy_of(name, tmp_path)
    assert "a fresh count has 4 of 16 units of color-split.1/n=17" in str(jobs.verify(folder, sample=0))
    assert "Reusing 4 of 34 units" in nqueens(*only(17, folder, "--fresh", "--workers", 1)).stderr
    assert jobs.status(folder)[["n", "units_done", "units"]].values.tolist() == [[16, 34, 136], [17, 34, 34]]
    assert solutions(folder) == {17: QUEENS[17]}
    assert not stored.units(folder, kind="fresh-unit")


KILLED_AT_A_RENAME = """
import os, sys, jobs
renames = iter(range(int(sys.argv[1]), -1, -1))
sys.addaudithook(lambda event, _: event == "os.rename" and next(renames) == 0 and os._exit(9))
jobs.count(0, min_n=0, piece="rook", out=sys.argv[2])
"""


@pytest.mark.parametrize("renames_done", range(3))
def test_a_migration_that_is_killed_loses_nothing(renames_done, tmp_path):
    folder = copy_of("format-1-unfinished", tmp_path)
    old = {kind: sorted(row[:5] for row in sql(folder, f"SELECT * FROM {kind}s")) for kind in ("unit", "fresh_unit")}
    assert subprocess.run([sys.executable, "-B", "-c", KILLED_AT_A_RENAME, str(renames_done), folder]).returncode == 9
    assert len(jobs.read_units(folder)) == len(old["unit"])
    jobs.count(0, min_n=0, piece="rook", out=folder)
    assert (first_fields(folder, "unit"), first_fields(folder, "fresh-unit")) == (old["unit"], old["fresh_unit"])
    assert (folder / "ledger.sqlite.migrated").exists()
    assert not (folder / "ledger.sqlite").exists()


def test_a_damaged_record_of_format_1_is_counted_again(tmp_path, caplog):
    folder = copy_of("format-1", tmp_path)
    sql(folder, "UPDATE units SET counts = '7' WHERE split = 'first-row.1/n=8' AND unit = 1")
    assert jobs.count(8, min_n=8, out=folder, workers=1).solutions[0] == QUEENS[8]
    assert "unit 1 of first-row.1/n=8" in caplog.text


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"junk" * 999])
def test_a_format_1_file_that_sqlite_cannot_read_is_left_alone(damage, tmp_path):
    folder = copy_of("format-1", tmp_path)
    (folder / "ledger.sqlite").write_bytes(damage((folder / "ledger.sqlite").read_bytes()))
    before = contents(folder)
    with pytest.raises(jobs.Failure, match="is damaged"):
        jobs.count(9, out=folder)
    assert contents(folder) == before
