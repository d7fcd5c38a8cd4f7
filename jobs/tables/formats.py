"""One table to and from CSV and Parquet, with counts exact at any size."""

import csv
import io
import math
import re
from array import array
from collections.abc import Container
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from jobs import arguments
from jobs.tables.schema import COLUMNS, WHOLE_NUMBERS, Row
from nqueens_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_SEPARATORS = ",;\t|"
# What pandas calls its index in Parquet, and in a CSV file that it has read with that index and saved again.
_INDEX_NAME = re.compile(r"__index_level_\d+__|unnamed:_0(\.\d+)?")


class Parsed(NamedTuple):
    columns: list[str]
    rows: list[Row]
    has_notes: bool = False  # text that the rows leave out: a title, or a column that is not wanted


def _fits_int64(rows: list[Row], column: str) -> bool:
    return all(row[column] < 1 << 63 for row in rows)


def _cell(column: str, value: Any, where: str) -> Any:
    text = str(value).strip()
    if column in WHOLE_NUMBERS:
        if not re.fullmatch("[0-9]{1,4000}", text):
            raise InputError(f"{where}: {column} is {text[:40]!r}, not plain digits; a spreadsheet may have changed it")
        return int(text)
    if column == "cpu_seconds":
        with suppress(ValueError):
            if math.isfinite(seconds := float(text.replace(",", "."))):
                return seconds
        raise InputError(f"{where}: cpu_seconds is {text[:40]!r}, not a number")
    return text


def _is_wanted(name: str, wanted: Container[str] | None) -> bool:
    return bool(name) and not _INDEX_NAME.fullmatch(name) if wanted is None else name in wanted


def _parse_csv(path: Path, data: bytes, wanted: Container[str] | None) -> Parsed:
    lines = data.decode("utf-8-sig").splitlines(keepends=True)
    for skipped, line in enumerate(lines):
        for separator in _SEPARATORS:
            names = [
                re.sub(r"[\s-]+", "_", name.strip().lower()) for name in next(csv.reader([line], delimiter=separator))
            ]
            if "n" in names and "solutions" in names:
                records = _csv_records(path, len(names), lines, skipped + 1, separator)
                places = {i: name for i, name in enumerate(names) if _is_wanted(name, wanted)}
                rows = [{name: _cell(name, cells[i], at) for i, name in places.items()} for at, cells in records]
                others = (i for i in range(len(names)) if i not in places)
                has_notes = any(_is_a_note(i, names[i], [cells[i] for _, cells in records]) for i in others)
                return Parsed(list(places.values()), rows, has_notes or any(map(str.strip, lines[:skipped])))
    raise InputError(f"{path}: no line names the columns n and solutions")


def _csv_records(path: Path, width: int, lines: list[str], skipped: int, separator: str) -> list[tuple[str, list[str]]]:
    """Where each row stands, and a cell for each column."""
    records, reader = [], csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True)
    for cells in reader:
        where = f"{path}, line {skipped + reader.line_num}"
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(f"{where}: more cells than the header has names")
        if any(cell.strip() for cell in cells):
            records.append((where, cells + [""] * (width - len(cells))))
    return records


def _is_a_note(place: int, name: str, cells: list[str]) -> bool:
    """Whether a column of a CSV file is neither blank nor pandas' index, which comes first and has no name."""
    if _INDEX_NAME.fullmatch(name) or (place == 0 and not name):
        return not all(cell.strip().isdigit() for cell in filter(str.strip, cells))
    return bool(name) or any(map(str.strip, cells))


def _with_named_ranges(table: Any) -> Any:
    """pandas saves an index of evenly spaced numbers, as `set_index("n")` makes, in the metadata alone."""
    for index in (table.schema.pandas_metadata or {}).get("index_columns", ()):
        if isinstance(index, dict) and index["name"] is not None and str(index["name"]) not in table.column_names:
            numbers = range(index["start"], index["stop"], index["step"])
            if len(numbers) == len(table):  # another program may have dropped rows and kept the metadata
                table = table.add_column(0, str(index["name"]), [list(numbers)])
    return table


def _parse_parquet(path: Path, data: bytes, wanted: Container[str] | None) -> Parsed:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True).read(use_threads=False)
        table = _with_named_ranges(table)
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:  # the last two from damaged metadata
        raise InputError(f"{path} is not a whole Parquet file: {error}") from error
    places = [i for i, name in enumerate(table.column_names) if _is_wanted(name, wanted)]
    rows = [
        {name: _cell(name, value, f"{path}, row {number}") for name, value in row.items()}
        for number, row in enumerate(table.select(places).to_pylist(), 1)
    ]
    others = (field for i, field in enumerate(table.schema) if i not in places)
    has_notes = not all(_INDEX_NAME.fullmatch(field.name) and pa.types.is_integer(field.type) for field in others)
    return Parsed([table.column_names[i] for i in places], rows, has_notes)


def parse(path: Path, data: bytes, wanted: Container[str] | None = None) -> Parsed:
    """The `wanted` columns, or by default all that have a name but for pandas' index."""
    try:
        return (_parse_csv if path.suffix.lower() == ".csv" else _parse_parquet)(path, data, wanted)
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path} is not CSV in UTF-8: {error}") from error


def read_table(path: arguments.Folder) -> "pd.DataFrame":
    """A table in either format. A count column is int64 if all its values fit, and holds Python integers if not.

    A column that no run writes has the type that pandas gives it.
    """
    file = arguments.path(path, "path")
    if file.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"{file} is neither a .csv nor a .parquet file")
    data = file.read_bytes()
    columns, rows, _ = parse(file, data)
    frame = to_frame(columns, rows)
    if further := [column for column in frame if not any(column in own for own in COLUMNS.values())]:
        as_pandas_reads_them = _further_columns(file, data, frame[further])
        for column in further:
            frame[column] = as_pandas_reads_them[column]
    return frame


def _further_columns(file: Path, data: bytes, as_text: "pd.DataFrame") -> "pd.DataFrame":
    """A CSV file may have a title or empty rows, so pandas is given only the cells that were found in it."""
    import pandas as pd

    if file.suffix.lower() == ".csv":
        return pd.read_csv(io.StringIO(as_text.to_csv(index=False)), skip_blank_lines=False)
    frame = pd.read_parquet(io.BytesIO(data))
    indexes = [name for name in frame.index.names if name is not None and name not in frame]
    return frame.reset_index(indexes).reset_index(drop=True).rename(columns=str)


def to_frame(columns: list[str], rows: list[Row]) -> "pd.DataFrame":
    import pandas as pd

    def series(column: str) -> "pd.Series[Any]":
        values = [row[column] for row in rows]
        if column in WHOLE_NUMBERS:
            return pd.Series(values, dtype="int64" if _fits_int64(rows, column) else object)
        return pd.Series(values, dtype=float if column == "cpu_seconds" else str)

    return pd.DataFrame({column: series(column) for column in columns})


def to_csv(columns: list[str], rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def _arrow_column(column: str, rows: list[Row]) -> Any:
    """Made from raw buffers, because `pa.array` imports pandas, which would add a fifth to `--max-n 15`."""
    import pyarrow as pa

    values = [row[column] for row in rows]
    buffers: list[object]
    if column in WHOLE_NUMBERS and _fits_int64(rows, column):
        kind, buffers = pa.int64(), [array("q", values)]
    elif column == "cpu_seconds":
        kind, buffers = pa.float64(), [array("d", values)]
    else:
        texts = [str(value).encode() for value in values]
        kind, buffers = pa.string(), [array("i", accumulate(map(len, texts), initial=0)), b"".join(texts)]
    return pa.Array.from_buffers(kind, len(rows), [None, *map(pa.py_buffer, buffers)])


def to_parquet(columns: list[str], rows: list[Row]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pa.Table.from_arrays([_arrow_column(column, rows) for column in columns], columns)
    data = io.BytesIO()
    pq.write_table(table, data, write_page_checksum=True)
    return data.getvalue()
