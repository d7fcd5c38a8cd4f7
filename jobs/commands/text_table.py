"""A table's rows in aligned columns, to fit an ordinary terminal."""

from jobs.tables.schema import COLUMNS, Row

WIDTH = 80
_HEADINGS = {"cpu_seconds": "cpu_s"}
_WORDS = "method", "check"
_LEFT_OUT_IN_TURN = ("half_turn", "quarter_turn"), ("cpu_seconds",), ("method",), ("fundamental",)


def _lines(columns: list[str], rows: list[Row]) -> list[str]:
    padded = []
    for column in columns:
        cells = [_HEADINGS.get(column, column)]
        cells += (row["check"].partition(" + ")[0] if column == "check" else str(row[column]) for row in rows)
        width = max(map(len, cells))
        padded.append([cell.ljust(width) if column in _WORDS else cell.rjust(width) for cell in cells])
    return ["  ".join(line).rstrip() for line in zip(*padded, strict=True)]


def text_table(name: str, rows: list[Row]) -> str:
    """Where the counts are long, the lesser columns are left out. No number is ever cut."""
    choices = [COLUMNS[name]]
    for lesser in _LEFT_OUT_IN_TURN:
        choices.append([column for column in choices[-1] if column not in lesser])
    layouts = [_lines(columns, rows) for columns in choices]
    return "\n".join(next((lines for lines in layouts if max(map(len, lines)) <= WIDTH), layouts[0]))
