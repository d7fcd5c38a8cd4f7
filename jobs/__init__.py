"""The batch job and the `nqueens` commands."""

from jobs.tables.formats import read_table

__all__ = ["read_table"]
