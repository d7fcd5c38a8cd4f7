"""Count N-Queens solutions on many cores, into tables: `jobs.count(15)`. The `nqueens` commands live here too."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.6.0"

if TYPE_CHECKING:
    from jobs.api import count as count
    from jobs.api import estimate as estimate
    from jobs.api import export as export
    from jobs.api import merge as merge
    from jobs.api import plot as plot
    from jobs.api import read_units as read_units
    from jobs.api import status as status
    from jobs.api import verify as verify
    from jobs.batch.forecast import Estimate as Estimate
    from jobs.benchmarks import bench as bench
    from jobs.report import Report as Report
    from jobs.tables.formats import read_table as read_table
    from nqueens_core.counting.job import Method as Method
    from nqueens_core.errors import Failure as Failure
else:
    # Every worker imports this package and needs none of these, so they load on first use.
    _MODULE_OF = {
        "Estimate": "jobs.batch.forecast",
        "Failure": "nqueens_core.errors",
        "Method": "nqueens_core.counting.job",
        "Report": "jobs.report",
        "bench": "jobs.benchmarks",
        "count": "jobs.api",
        "estimate": "jobs.api",
        "export": "jobs.api",
        "merge": "jobs.api",
        "plot": "jobs.api",
        "read_table": "jobs.tables.formats",
        "read_units": "jobs.api",
        "status": "jobs.api",
        "verify": "jobs.api",
    }
    __all__ = list(_MODULE_OF)

    def __getattr__(name):
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'jobs' has no attribute {name!r}")
        return getattr(import_module(_MODULE_OF[name]), name)

    def __dir__():
        return sorted([*globals(), *__all__])
