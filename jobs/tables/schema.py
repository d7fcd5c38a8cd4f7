"""The names of the tables and of their columns. results/README.md says what each holds."""

from typing import Any

from nqueens_core.counting.job import Job

Row = dict[str, Any]

QUEENS, ROOKS, FIRST_ROW = "queens", "rooks", "queens_first_row"
TABLE_OF_PIECE = {"queen": QUEENS, "rook": ROOKS}
PIECE_OF_TABLE = {QUEENS: "queen", ROOKS: "rook", FIRST_ROW: "queen"}
COLUMNS = {
    QUEENS: ["n", "solutions", "fundamental", "half_turn", "quarter_turn", "method", "check", "cpu_seconds"],
    ROOKS: ["n", "solutions", "fundamental", "method", "check", "cpu_seconds"],
    FIRST_ROW: ["n", "column", "solutions"],
}
COUNTS = {"solutions", "fundamental", "half_turn", "quarter_turn"}
WHOLE_NUMBERS = {"n", "column", "unit", *COUNTS}


def counts_in(rows: list[Row]) -> list[Row]:
    """The rows without what depends on how they were counted."""
    return [{column: value for column, value in row.items() if column in WHOLE_NUMBERS} for row in rows]


def tables_of(job: Job) -> list[str]:
    """The tables that the job fills."""
    return [TABLE_OF_PIECE[job.piece], FIRST_ROW] if job.by_first_row else [TABLE_OF_PIECE[job.piece]]
