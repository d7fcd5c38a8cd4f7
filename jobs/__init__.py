"""Count N-Queens solutions on many cores, into tables: `jobs.count(15)`. The `nqueens` commands live here too."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.5.0"
__all__ = [
    "Estimate",
    "Failure",
    "Method",
    "Report",
    "bench",
    "count",
    "estimate",
    "export",
    "merge",
    "plot",
    "read_table",
    "read_units",
    "status",
    "verify",
]

if TYPE_CHECKING:
    from jobs.api import count, estimate, export, merge, plot, read_units, status, verify
    from jobs.batch.forecast import Estimate
    from jobs.benchmarks import bench
    from jobs.report import Report
    from jobs.tables.formats import read_table
    from nqueens_core.counting.job import Method
    from nqueens_core.errors import Failure
else:
    # Every worker imports this package and needs none of these, so they load on first use.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'jobs' has no attribute {name!r}")
        return getattr(import_module("jobs.benchmarks" if name == "bench" else "jobs.api"), name)

    def __dir__():
        return sorted([*globals(), *__all__])
