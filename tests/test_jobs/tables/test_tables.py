import os
import re
import shutil

import pandas as pd
import pyarrow.parquet as pq
import pytest
from support import FIXTURES, contents, only, posix_only, refused, remove, solutions, table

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
def test_a_table_is_read_as_people_save_it(text, tmp_path):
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
def test_no_row_is_dropped_while_any_copy_is_left(lost, counted, pool):
    before = {name: read_table(counted / f"{name}.csv") for name in ("queens", "queens_first_row")}
    remove(counted, lost)
    jobs.count(9, min_n=9, out=counted)
    for name, frame in before.items():
        for suffix in ("csv", "parquet"):
            after = read_table(counted / f"{name}.{suffix}")
            pd.testing.assert_frame_equal(after[after.n != 9].reset_index(drop=True), frame)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["queens.csv", "queens.parquet"])
def test_a_table_that_cannot_be_read_is_not_overwritten(name, counted):
    (counted / name).write_bytes((counted / name).read_bytes()[:90])
    before = contents(counted)
    assert re.search(
        f"{name}.* move it away, which is safe for rows whose units are in the ledger", refused(*only(9, counted))
    )
    assert contents(counted) == before


def test_a_table_that_is_held_open_is_named_and_stops_no_counting(tmp_path, monkeypatch, pool):
    """Linux replaces an open file, so the error that Windows gives is planted."""

    def refuse(draft, path):
        raise PermissionError(13, "Access is denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", refuse)
        with pytest.raises(jobs.Failure, match=r"cannot write .*queens.* spreadsheet"):
            jobs.count(8, out=tmp_path, workers=1)
    assert jobs.read_units(tmp_path).query("split == 'first-row.1/n=8'").solutions.sum() == 92
    assert jobs.count(8, out=tmp_path).solutions[7] == 92


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text + "20,123,1,1,1,color-split,matches OEIS A000170,1.0\n", "A000170 gives 39029188884"),
        (lambda text: text + "99999999,1,1,1,1,color-split,,1.0\n", "past the largest board"),
        (lambda text: text.replace("method", "way"), "has no column method"),
        (lambda text: text.replace("\n", ",7\n").replace(",7\n", ",Solutions\n", 1), "more than one column solutions"),
        (lambda text: text.rpartition(",")[0] + ",nan\n", "cpu_seconds is 'nan'"),
        (lambda text: text.rpartition(",")[0] + ",inf\n", "cpu_seconds is 'inf'"),
    ],
)
def test_a_table_edited_by_hand_is_neither_copied_nor_erased(change, cause, counted, tmp_path):
    (counted / "queens.csv").write_text(change((counted / "queens.csv").read_text()))
    before = contents(counted)
    for call in (
        lambda: jobs.count(9, min_n=9, out=counted),
        lambda: jobs.merge([counted], tmp_path / "merged"),
        lambda: jobs.export(counted, tmp_path / "copy"),
    ):
        with pytest.raises(ValueError, match=cause):
            call()
    assert contents(counted) == before


def save(frame, path):
    frame.to_csv(path) if path.suffix == ".csv" else frame.to_parquet(path)


@pytest.mark.parametrize("name", ["queens.csv", "queens.parquet", "queens_first_row.parquet"])
def test_the_index_that_pandas_saves_is_no_edit(name, counted, pool):
    before, read = read_table(path := counted / name), getattr(pd, f"read_{path.suffix[1:]}")
    for _ in range(3):  # each round through a CSV file adds an index
        save(read(path).sort_values("solutions"), path)
    assert list(read_table(path)) == list(before)
    jobs.count(9, out=counted)
    pd.testing.assert_frame_equal(read_table(path).query("n != 9").reset_index(drop=True), before)
    assert not list(counted.glob("*.kept-*"))


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_a_table_with_further_columns_is_read_by_every_command_and_kept(suffix, counted, pool, tmp_path):
    path = counted / f"queens{suffix}"
    frame = read_table(path)
    save(frame.assign(growth=frame.solutions.pct_change(), column="mine", seen=pd.Timestamp(2027, 1, 1)), path)
    edited = path.read_bytes()
    assert len(jobs.status(counted)) == len(frame)
    assert jobs.export(counted, tmp_path / "copy")
    jobs.count(10, min_n=10, out=counted, shard="0/2")
    assert path.read_bytes() == edited
    jobs.count(9, min_n=9, out=counted)
    assert [kept.read_bytes() for kept in counted.glob("*.kept-*")] == [edited]
    assert list(read_table(path)) == list(frame)


@posix_only("Windows lets few users make links")
@pytest.mark.parametrize("has_a_target", [True, False])
def test_a_table_that_is_a_link_is_written_through_it(has_a_target, counted, pool, tmp_path):
    link, target = counted / "queens.csv", tmp_path / "for the report.csv"
    link.rename(target) if has_a_target else link.unlink()
    link.symlink_to(target)
    jobs.count(9, out=counted)
    assert link.is_symlink()
    assert list(read_table(target).n) == [*range(1, 10), 12]


@posix_only("Windows lets few users make links")
def test_a_link_into_a_missing_folder_is_named_with_its_target(counted, pool, tmp_path):
    (counted / "queens.csv").unlink()
    (counted / "queens.csv").symlink_to(tmp_path / "gone" / "table.csv")
    with pytest.raises(jobs.Failure, match=r"leads to \S+gone/table.csv, whose folder is missing"):
        jobs.count(9, out=counted)


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize("index", [None, "n", "growth", ["n", "remark"]], ids=str)
def test_further_columns_have_the_types_that_pandas_gives_them(suffix, index, counted):
    path = counted / f"queens{suffix}"
    frame = read_table(path).iloc[::-1]
    further = {
        "growth": frame.solutions.pct_change(),
        "even": frame.n % 2 == 0,
        "remark": frame.method.where(frame.n > 2),
    }
    frame = frame.assign(**further)
    save(frame.set_index(index) if index else frame, path)
    expected = getattr(pd, f"read_{suffix[1:]}")(path).reset_index()[list(further)]
    pd.testing.assert_frame_equal(read_table(path)[list(further)], expected)
    assert expected.growth.dtype == float


@pytest.mark.parametrize("sizes", [range(1, 9), range(8, 0, -2)], ids=str)
def test_a_table_whose_n_became_a_range_index_is_read_and_is_no_edit(sizes, counted, pool):
    path = counted / "queens.parquet"
    frame = pd.read_parquet(path).set_index("n").loc[list(sizes)]
    frame.set_index(pd.RangeIndex(sizes.start, sizes.stop, sizes.step, name="n")).to_parquet(path)
    assert read_table(path).set_index("n").solutions.to_dict() == frame.solutions.to_dict()
    jobs.count(9, out=counted)
    assert list(read_table(path).n) == [*range(1, 10), 12]
    assert not list(counted.glob("*.kept-*"))


@pytest.mark.parametrize("metadata", ['{"index_col', '{"index_columns": [{"nXme": "n"}]}'])
def test_a_parquet_file_whose_pandas_metadata_is_damaged_is_named(metadata, counted):
    path = counted / "queens.parquet"
    pq.write_table(pq.read_table(path).replace_schema_metadata({"pandas": metadata}), path)
    with pytest.raises(ValueError, match=r"queens\.parquet is not a whole Parquet file"):
        read_table(path)


def edit(path, change):
    path.write_text(change(path.read_text(encoding="utf-8")), encoding="utf-8")


def all_csv_text(folder):
    return "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.csv"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: f"Counts for my report\n{text}", "Counts for my report"),
        (lambda text: text.replace("OEIS", "ask Ann", 1), "ask Ann"),
        (lambda text: text.replace("8,92,", "8,93,"), "8,93,"),
        (lambda text: text.replace("\n", ",\n").replace(",\n5,", ",ask Ann\n5,"), "ask Ann"),
    ],
    ids=["a title", "a note in a cell", "a count", "a column with no name"],
)
@pytest.mark.parametrize("during_the_run", [False, True])
def test_what_a_user_wrote_in_a_table_is_kept_beside_it(change, words, during_the_run, counted, pool, caplog):
    def edit_once(task, result):
        if len(pool.counted) == 1:
            edit(counted / "queens.csv", change)
        return result

    if during_the_run:
        pool.tamper = edit_once
    else:
        edit(counted / "queens.csv", change)
    jobs.count(9, out=counted)
    assert words in all_csv_text(counted)
    assert re.search(r"kept as queens.kept-\w+.csv", caplog.text)
    assert pd.read_csv(counted / "queens.csv").equals(pd.read_parquet(counted / "queens.parquet"))


def test_a_note_that_cannot_be_read_stops_no_counting_and_is_not_erased(counted, pool):
    def add_a_note(task, result):
        if len(pool.counted) == 1:
            edit(counted / "queens.csv", lambda text: f"{text}ask Ann about this\n")
        return result

    pool.tamper = add_a_note
    with pytest.raises(jobs.Failure, match="ask Ann"):
        jobs.count(11, out=counted)
    assert "ask Ann" in all_csv_text(counted)
    assert jobs.read_units(counted).query("split == 'first-row.1/n=11'").solutions.sum() == 2680


def test_a_row_that_an_export_brings_during_a_run_stays(counted, tmp_path, pool):
    remove(counted, "ledger/*")
    jobs.count(1, out=counted, fresh=True)

    def export_once(task, result):
        if len(pool.counted) == 1:
            jobs.export(counted, tmp_path / "live")
        return result

    pool.tamper, pool.counted = export_once, []
    jobs.count(9, min_n=9, out=tmp_path / "live")
    assert list(solutions(tmp_path / "live")) == [*range(1, 10), 12]


def test_ordinary_runs_set_nothing_aside(counted, pool):
    jobs.count(9, out=counted, fresh=True)
    jobs.count(9, out=counted, method="color-split")
    assert not list(counted.glob("*.kept-*"))


@posix_only("Windows has no permissions for a group")
@pytest.mark.parametrize("may_change_them", [True, False])
def test_a_table_keeps_its_permissions(may_change_them, counted, pool, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(1, "Operation not permitted")

    (counted / "queens.csv").chmod(0o640)
    edit(counted / "queens.csv", lambda text: f"A title, so that the file is also kept\n{text}")
    if not may_change_them:  # as on an SMB share
        monkeypatch.setattr(os, "chmod", refuse)
    jobs.count(9, out=counted)
    assert [path.stat().st_mode & 0o777 for path in counted.glob("queens.*csv")] == [0o640] * 2


def test_a_typed_row_is_kept_when_a_count_replaces_it_even_after_it_has_reached_both_formats(counted, pool):
    edit(counted / "queens.csv", lambda text: text + "9,352,46,16,0,a textbook,OEIS,0\n")
    jobs.count(8, out=counted)
    jobs.count(9, min_n=9, out=counted, fresh=True)
    assert "a textbook" in all_csv_text(counted)


def test_a_table_that_cannot_be_opened_during_a_run_stops_no_counting(tmp_path, pool):
    pool.tamper = lambda task, result: (tmp_path / "rooks.csv").mkdir(exist_ok=True) or result
    with pytest.raises(OSError, match="rooks"):
        jobs.count(8, out=tmp_path)
    assert jobs.read_units(tmp_path).query("split == 'first-row.1/n=8'").solutions.sum() == 92


def test_a_first_row_column_that_is_off_the_board_is_refused(counted):
    edit(counted / "queens_first_row.csv", lambda text: text.replace("8,7,4", "8,8,4"))
    with pytest.raises(ValueError, match="column 8 for n=8, which is off the board"):
        jobs.count(8, out=counted)


def test_pandas_shows_the_counts_in_an_80_column_terminal(counted):
    with pd.option_context("display.max_columns", 0), pytest.MonkeyPatch.context() as terminal:
        terminal.setenv("COLUMNS", "80")
        terminal.setattr("pandas.io.formats.console.in_interactive_session", lambda: True)
        assert "14200" in repr(pd.read_csv(counted / "queens.csv"))


@pytest.mark.parametrize("name", ["format-1", "format-2", "format-3"])
def test_a_stored_sentence_in_check_becomes_a_word_even_without_its_units(name, tmp_path, pool):
    folder = shutil.copytree(FIXTURES / name, tmp_path / name, ignore=shutil.ignore_patterns("ledger*"))
    jobs.count(4, min_n=4, out=folder)
    assert [row["check"].removesuffix(" + slide check holds") for row in table(folder) + table(folder, "rooks")] == [
        "OEIS"
    ] * 5 + ["-"]
    assert not list(folder.glob("*.kept-*"))


@pytest.mark.parametrize(
    ("old", "word"),
    [
        ("matches the unrefereed claim + matches OEIS A032522 A033148 + whole number of classes", "claim"),
        (
            "DIFFERS from the unrefereed claim 256 + whole number of classes + no slide check",
            "DIFFERS + no slide check",
        ),
        (
            "matches OEIS A032522 + agrees with the Monte Carlo estimate 3.3e+20 (0.4 standard errors apart)"
            " + slide check holds",
            "estimate + slide check holds",
        ),
        ("matches OEIS A000170 + and my own program", "matches OEIS A000170 + and my own program"),
    ],
)
def test_each_stored_sentence_in_check_gives_the_word_that_it_meant(old, word):
    from jobs.tables.schema import with_todays_check

    assert with_todays_check({"check": old}) == {"check": word}
