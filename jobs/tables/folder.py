"""The tables of an output folder. Rows are added and replaced, and never dropped."""

import os
import secrets
from collections.abc import Container
from pathlib import Path

from jobs.errors import Failure
from jobs.tables.formats import read_rows, to_csv, to_parquet
from jobs.tables.schema import COLUMNS, Row, counts_in
from nqueens_core.errors import InputError

# Parquet is replaced first, so where a run was killed between the two it is the newer.
FORMATS = {".parquet": to_parquet, ".csv": to_csv}

RowsByN = dict[int, list[Row]]


class TableInUse(Failure):
    """Windows replaces no file that another program has open."""


def has_tables(folder: Path) -> bool:
    return any((folder / f"{name}{suffix}").is_file() for name in COLUMNS for suffix in FORMATS)


def read_by_n(path: Path) -> RowsByN:
    """The rows of one of the folder's files, or none if it is absent."""
    if not path.exists():
        return {}
    expected = COLUMNS[path.stem]
    try:
        columns, rows = read_rows(path, keep_all=True)
        if sorted(columns) != sorted(expected):
            raise InputError(f"{path} has the columns {', '.join(columns)} in place of {', '.join(expected)}")
        by_n: RowsByN = {}
        for row in sorted(rows, key=lambda row: row.get("column", 0)):
            if any(other.get("column") == row.get("column") for other in by_n.setdefault(row["n"], [])):
                raise InputError(f"{path} has n={row['n']} twice")
            by_n[row["n"]].append(row)
    except (InputError, OSError) as error:
        raise InputError(f"{error}. Mend the file or move it away") from error
    return by_n


def replace_files(contents: dict[Path, bytes]) -> None:
    """Write them all before replacing any, so that a full disk changes nothing and no reader sees half a file."""
    drafts = {path: path.with_name(f".{path.name}.{secrets.token_hex(8)}.draft") for path in contents}
    try:
        for path, draft in drafts.items():
            with draft.open("xb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            try:
                draft.replace(path)
            except PermissionError as error:
                raise TableInUse(
                    f"cannot replace {path}: another program, such as a spreadsheet, may hold it open. "
                    "The counts are safe in the ledger; close that program, and the next run writes the table"
                ) from error
    except OSError as error:
        raise Failure(
            f"cannot write {path} ({error.strerror}). If the disk is full, free some space and run again"
        ) from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


class Tables:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()  # the caller may change directory during a run
        self.rows: dict[str, RowsByN] = {}
        self.differing: dict[str, list[int]] = {}  # the n for which a table's two files have different counts
        self._unsaved: set[str] = set()
        for name in COLUMNS:
            parquet, csv = (read_by_n(folder / f"{name}{suffix}") for suffix in FORMATS)
            self.rows[name] = csv | parquet
            if csv != parquet:
                self._unsaved.add(name)
            if sizes := sorted(n for n in csv.keys() & parquet.keys() if counts_in(csv[n]) != counts_in(parquet[n])):
                self.differing[name] = sizes

    def put(self, n: int, tables: dict[str, list[Row]]) -> None:
        for name, rows in tables.items():
            if self.rows[name].get(n) != rows:
                self.rows[name][n] = rows
                self._unsaved.add(name)

    def row(self, name: str, n: int) -> Row | None:
        """For the tables that have one row for each n."""
        return next(iter(self.rows[name].get(n, [])), None)

    def sorted_rows(self, name: str, sizes: Container[int] | None = None) -> list[Row]:
        return [row for n, rows in sorted(self.rows[name].items()) if sizes is None or n in sizes for row in rows]

    @property
    def has_unsaved_rows(self) -> bool:
        return bool(self._unsaved)

    def save(self) -> None:
        replace_files(
            {
                self._folder / f"{name}{suffix}": encode(COLUMNS[name], self.sorted_rows(name))
                for name in sorted(self._unsaved)
                for suffix, encode in FORMATS.items()
            }
        )
        self._unsaved.clear()
        self.differing.clear()
