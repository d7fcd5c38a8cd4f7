"""The tables of an output folder. Rows are added and replaced, and never dropped."""

import os
from pathlib import Path

from jobs.errors import Failure
from jobs.tables.formats import Row, read_rows, to_csv, to_parquet
from nqueens_core.errors import InputError

COLUMNS = {
    "queens": ["n", "solutions", "fundamental", "half_turn", "quarter_turn", "method", "check", "cpu_seconds"],
    "rooks": ["n", "solutions", "fundamental", "method", "check", "cpu_seconds"],
    "queens_first_row": ["n", "column", "solutions"],
}
# Parquet is replaced first, so where a run was killed between the two it is the newer.
FORMATS = {".parquet": to_parquet, ".csv": to_csv}

RowsByN = dict[int, list[Row]]


def read_by_n(path: Path) -> RowsByN:
    """The rows of one of the folder's files, or none if it is absent."""
    if not path.exists():
        return {}
    expected = COLUMNS[path.stem]
    try:
        columns, rows = read_rows(path)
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
    drafts = {path: path.with_name(f".{path.name}.draft") for path in contents}
    try:
        for path, draft in drafts.items():
            with draft.open("wb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise Failure(
            f"cannot write {path} ({error.strerror}). If the disk is full, free some space and run again"
        ) from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


class Tables:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.rows: dict[str, RowsByN] = {}
        self.differing: dict[str, list[int]] = {}  # the n at which a table's two files differed when read
        for name in COLUMNS:
            parquet, csv = (read_by_n(folder / f"{name}{suffix}") for suffix in FORMATS)
            self.rows[name] = csv | parquet
            if sizes := sorted(n for n in self.rows[name] if csv.get(n) != parquet.get(n)):
                self.differing[name] = sizes
        self._unsaved = set(self.differing)

    def put(self, n: int, tables: dict[str, list[Row]]) -> None:
        for name, rows in tables.items():
            if self.rows[name].get(n) != rows:
                self.rows[name][n] = rows
                self._unsaved.add(name)

    def sorted_rows(self, name: str) -> list[Row]:
        return [row for _, rows in sorted(self.rows[name].items()) for row in rows]

    def save(self) -> None:
        replace_files(
            {
                self._folder / f"{name}{suffix}": encode(COLUMNS[name], self.sorted_rows(name))
                for name in sorted(self._unsaved)
                for suffix, encode in FORMATS.items()
            }
        )
        self._unsaved.clear()

    def show(self, name: str, sizes: list[int]) -> str:
        """The rows of these n, in aligned columns."""
        columns = COLUMNS[name]
        rows = [row for n in sizes for row in self.rows[name].get(n, [])]
        lines = [columns, *([str(row[column]) for column in columns] for row in rows)]
        widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
        align = [str.ljust if column in ("method", "check") else str.rjust for column in columns]
        return "\n".join(
            "  ".join(pad(cell, width) for pad, cell, width in zip(align, line, widths, strict=True)) for line in lines
        )
