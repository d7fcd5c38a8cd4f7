"""The tables of an output folder. Nothing that a user wrote in them is erased."""

import logging
import os
import sys
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from jobs.ledger.files import names_in
from jobs.tables.formats import parse, to_csv, to_parquet
from jobs.tables.schema import COLUMNS, Row, counts_in, is_as_a_run_writes_it, with_todays_check
from nqueens_core.errors import Failure, InputError
from nqueens_core.replacing import replace_files

log = logging.getLogger(__name__)

# Parquet is replaced first, so where a run was killed between the two it is the newer.
FORMATS = {".parquet": to_parquet, ".csv": to_csv}

RowsByN = dict[int, list[Row]]


class _File(NamedTuple):
    data: bytes
    rows: RowsByN
    has_notes: bool = False


_ABSENT = _File(b"", {})


class StoredRows(NamedTuple):
    """All that one table has for one n."""

    table: str
    n: int
    rows: list[Row]
    other_file: str = ""  # its name, if they are not in the table itself but contradict it

    @property
    def where(self) -> str:
        return self.other_file or f"the table {self.table}"

    @property
    def how_to_delete(self) -> str:
        return (
            f"from {self.other_file}" if self.other_file else f"from {self.table}.csv along with {self.table}.parquet"
        )


def _parse(path: Path, data: bytes, table: str) -> _File:
    try:
        columns, rows, has_notes = parse(path, data, COLUMNS[table])
        for column in COLUMNS[table]:
            if columns.count(column) != 1:
                raise InputError(f"{path} has {'more than one' if column in columns else 'no'} column {column}")
        by_n: RowsByN = {}
        for row in sorted(rows, key=lambda row: row.get("column", 0)):
            if row.get("column", -1) >= row["n"]:
                raise InputError(f"{path} has column {row['column']} for n={row['n']}, which is off the board")
            if any(other.get("column") == row.get("column") for other in by_n.setdefault(row["n"], [])):
                raise InputError(f"{path} has n={row['n']} twice")
            by_n[row["n"]].append(row)
    except InputError as error:
        raise InputError(
            f"{error}. Mend the file or move it away, which is safe for rows whose units are in the ledger: "
            "`run` writes those again"
        ) from error
    return _File(data, by_n, has_notes)


def _name_beside(table: str, kind: str, data: bytes, suffix: str) -> str:
    """Such as `queens.kept-0a1b2c3d.csv`. It depends on the content, so it is never another file's name."""
    return f"{table}.{kind}-{sha256(data).hexdigest()[:8]}{suffix}"


def _table_of(file_name: str) -> str | None:
    """For the files that hold a table's rows: its two formats, and the rows that contradict them."""
    table, _, rest = file_name.partition(".")
    is_read = f".{rest}" in FORMATS or (rest.startswith("other-") and rest.endswith(".csv"))
    return table if table in COLUMNS and is_read else None


def has_tables(folder: Path) -> bool:
    return any(map(_table_of, names_in(folder)))


class Tables:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()  # the caller may change directory during a run
        self.rows: dict[str, RowsByN] = {}
        self._files: dict[str, _File] = {}  # by name, as they were last read or written
        self._new_files: dict[str, _File] = {}
        self.read()

    def _contents(self) -> dict[str, bytes]:
        contents = {}
        for name in sorted(filter(_table_of, names_in(self.folder))):
            with suppress(FileNotFoundError):  # a link to a table that is yet to be written
                contents[name] = (self.folder / name).read_bytes()
        return contents

    def read(self) -> None:
        """Start again from what the files hold now."""
        files = {}
        for name, data in self._contents().items():
            known = self._files.get(name)
            is_known = known is not None and known.data == data
            files[name] = self._files[name] if is_known else _parse(self.folder / name, data, name.partition(".")[0])
        self._files, self._new_files = files, {}
        for table in COLUMNS:
            parquet, csv = self._both_formats(table)
            self.rows[table] = {n: list(map(with_todays_check, rows)) for n, rows in (csv.rows | parquet.rows).items()}

    def _both_formats(self, table: str) -> list[_File]:
        return [self._files.get(table + suffix, _ABSENT) for suffix in FORMATS]

    def differing_sizes(self, table: str) -> list[int]:
        """Those for which the table's two formats have different counts."""
        parquet, csv = (file.rows for file in self._both_formats(table))
        return sorted(n for n in csv.keys() & parquet.keys() if counts_in(csv[n]) != counts_in(parquet[n]))

    def stored_rows(self) -> Iterator[StoredRows]:
        for table, by_n in self.rows.items():
            yield from (StoredRows(table, n, rows) for n, rows in by_n.items())
        for name, file in (self._files | self._new_files).items():
            if ".other-" in name:
                yield from (StoredRows(name.partition(".")[0], n, rows, name) for n, rows in file.rows.items())

    def row(self, table: str, n: int) -> Row | None:
        """For the tables that have one row for each n."""
        return next(iter(self.rows[table].get(n, [])), None)

    def sorted_rows(self, table: str, sizes: Container[int] | None = None) -> list[Row]:
        return [row for n, rows in sorted(self.rows[table].items()) if sizes is None or n in sizes for row in rows]

    def take_out(self, stored: StoredRows) -> None:
        """Unless somebody has changed the rows meanwhile."""
        if self.rows[stored.table].get(stored.n) == stored.rows:
            del self.rows[stored.table][stored.n]

    def take_in(self, stored: StoredRows) -> None:
        """Another folder's rows. If they contradict its table or this one, they get a file of their own."""
        if not stored.other_file:
            self.rows[stored.table].setdefault(stored.n, stored.rows)
        if counts_in(self.rows[stored.table].get(stored.n, [])) != counts_in(stored.rows):
            data = to_csv(COLUMNS[stored.table], stored.rows)
            if (name := _name_beside(stored.table, "other", data, ".csv")) not in self._files:
                self._new_files[name] = _File(data, {stored.n: stored.rows})

    def _unsaved_tables(self) -> list[str]:
        return [table for table in COLUMNS if any(file.rows != self.rows[table] for file in self._both_formats(table))]

    @property
    def has_unsaved_rows(self) -> bool:
        return bool(self._new_files or self._unsaved_tables())

    def _would_erase_something(self, table: str, file: _File) -> bool:
        """A row may go without a trace only if a run wrote it, and only its time, method or check has changed."""
        parquet, csv = self._both_formats(table)
        for n, rows in file.rows.items():
            old, new = list(map(with_todays_check, rows)), self.rows[table].get(n, [])
            is_ours = parquet.rows.get(n) == csv.rows.get(n) and all(map(is_as_a_run_writes_it, old))
            if old != new and not (is_ours and counts_in(old) == counts_in(new)):
                return True
        return file.has_notes

    def save(self) -> None:
        """If a file has changed since it was read, nothing is saved, and the caller must read again."""
        kept, new_files = {}, dict(self._new_files)
        for table in self._unsaved_tables():
            for (suffix, encode), old in zip(FORMATS.items(), self._both_formats(table), strict=True):
                data = encode(COLUMNS[table], self.sorted_rows(table))
                new_files[table + suffix] = _File(data, dict(self.rows[table]))
                if self._would_erase_something(table, old):
                    kept[_name_beside(table, "kept", old.data, suffix)] = table + suffix
        if self._contents() != {name: file.data for name, file in self._files.items()}:
            return
        # The copies come first, so that they are in place before their originals are replaced.
        copies = {name: self._files[original].data for name, original in kept.items()}
        write_files(self.folder, copies | {name: file.data for name, file in new_files.items()}, like=kept)
        self._files |= new_files
        for name in kept:
            log.warning("A table held something that its new version does not, so the old file is kept as %s", name)


def write_files(folder: Path, contents: dict[str, bytes], like: dict[str, str] | None = None) -> None:
    """`like` names the file whose owner and permissions a copy is to get."""
    models = {folder / name: folder / model for name, model in (like or {}).items()}
    try:
        replace_files({folder / name: data for name, data in contents.items()}, models)
    except OSError as error:
        if targets := _targets_in_missing_folders(folder / name for name in contents):
            advice = f"A link there leads to {targets[0]}, whose folder is missing. Make that or remove the link,"
        elif not isinstance(error, PermissionError):
            advice = "If the disk is full, free some space"
        elif sys.platform == "win32":  # which replaces no file that another program has open
            advice = "If a spreadsheet holds one open, close it"
        else:
            advice = "Check the permissions, or close any spreadsheet that holds one open on a shared disk,"
        names = ", ".join(contents)
        raise Failure(f"cannot write {names} in {folder} ({error.strerror}). {advice} and run again") from error


def _targets_in_missing_folders(paths: Iterable[Path]) -> list[str]:
    targets = (os.path.realpath(path) for path in paths if os.path.islink(path))
    return [target for target in targets if not os.path.isdir(os.path.dirname(target))]
