"""The batch job and the `nqueens` commands."""

from jobs.table_files import read_table

__all__ = ["read_table"]
