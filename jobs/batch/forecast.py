"""Forecasts a job: its count by Monte Carlo, and its CPU time by timing parts of random units."""

from dataclasses import dataclass

from jobs.batch.progress import show_progress
from jobs.batch.timing import Timing
from jobs.phrases import duration
from jobs.workers.dispatch import Pool, dispatch
from nqueens_core import published
from nqueens_core.counting.job import Job
from nqueens_core.counting.registry import search_of

SHARE_FOR_THE_COUNT = 0.25  # of the time
SHARE_OF_TIME = {"solutions": 0.71, "half_turn": 0.03, "quarter_turn": 0.01}


@dataclass(frozen=True)
class Estimate:
    """A forecast of one row of the table. Each error is two standard errors.

    Past the largest board that can be counted, `method` and the fields from `cpu_seconds` on are None.
    """

    n: int
    seed: int
    solutions: float  # an exact `int` if every unit was searched
    solutions_error: float
    exact: bool = False
    method: str | None = None
    cpu_seconds: float | None = None  # on cores like those that timed the sample
    cpu_seconds_error: float | None = None
    units: int | None = None
    units_searched: int | None = None  # whole or in part

    def __str__(self) -> str:
        count = f"{self.solutions} (exact)" if self.exact else f"{self.solutions:.4g} +/- {self.solutions_error:.2g}"
        if self.cpu_seconds is None or self.cpu_seconds_error is None:
            lines = [f"queens n={self.n}, too large to count: seed {self.seed}", f"solutions: {count}"]
        else:
            hours = f"{self.cpu_seconds / 3600:.4g} +/- {self.cpu_seconds_error / 3600:.2g}"
            lines = [
                f"queens n={self.n} by {self.method}: sampled {self.units_searched:,} of {self.units:,} units, "
                f"seed {self.seed}",
                f"solutions: {count}",
                f"core-hours: {hours} ({duration(self.cpu_seconds)} on one core like these)",
            ]
        return "\n".join(lines + ["Ranges are two standard errors."] * (not self.exact))


def forecast_count(n: int, seconds: float, seed: int) -> Estimate:
    from nqueens_core.counting.monte_carlo import estimate_solutions  # it loads Numba

    return Estimate(n, seed, *estimate_solutions(n, seconds, seed))


def forecast_job(job: Job, pool: Pool, seconds: float, seed: int, progress: bool) -> Estimate:
    """A plan that fits in its share of the time is counted whole."""
    main = job.plans["solutions"]
    exact = main.total_work <= seconds
    budgets = {plan: seconds * SHARE_OF_TIME[count] for count, plan in job.plans.items()}
    if exact:
        budgets[main] = seconds
    with show_progress(progress, sum(min(plan.total_work, budget) for plan, budget in budgets.items())) as bar:
        timings = {plan: Timing(plan, search_of(plan), budget, seed) for plan, budget in budgets.items()}
        for plan, timing in timings.items():
            for results in dispatch(pool, timing.tasks()):
                for task, result in results:
                    timing.add(task, result)
                    work = plan.work(task.unit) if timing.is_whole else result.cpu_seconds
                    bar.advance(f"sampling {job}", work, result.cpu_seconds)
    count = (
        Estimate(job.n, seed, published.QUEENS.checked(job.n, timings[main].solutions), 0)
        if exact
        else forecast_count(job.n, seconds * SHARE_FOR_THE_COUNT, seed)
    )
    times = [timing.cpu_seconds() for timing in timings.values()]
    return Estimate(
        job.n,
        seed,
        count.solutions,
        count.solutions_error,
        exact,
        job.method,
        cpu_seconds=sum(time.value for time in times),
        cpu_seconds_error=sum(time.margin for time in times),
        units=main.units,
        units_searched=timings[main].units_searched,
    )
