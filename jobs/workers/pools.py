"""Opens the pool that the arguments `workers` and `scheduler` ask for."""

from contextlib import closing

from jobs import arguments
from jobs.workers.dispatch import Pool
from jobs.workers.local_pool import LocalPool, usable_cpus
from nqueens_core.errors import InputError

MOST_WORKERS = 4096


def open_pool(workers: int | None, scheduler: str | None) -> closing[Pool]:
    if scheduler is None:
        size = usable_cpus() if workers is None else arguments.in_range(workers, "workers", 1, MOST_WORKERS)
        return closing(LocalPool(size))
    if workers is not None:
        raise InputError("give workers or scheduler, not both: a scheduler brings its own workers")
    if not isinstance(scheduler, str):
        raise InputError(f"scheduler must be an address such as 'tcp://127.0.0.1:8786', not {scheduler!r}")
    arguments.require_extra("distributed", "cluster", "a scheduler")
    from jobs.workers.dask_pool import DaskPool

    return closing(DaskPool(scheduler))
