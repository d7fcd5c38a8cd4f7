"""Forecasts a job: its count by Monte Carlo, and its CPU time by timing parts of random units."""

from dataclasses import dataclass, replace

from jobs.batch.progress import show_progress
from jobs.batch.sampling import Timing
from jobs.phrases import duration
from jobs.workers.dispatch import Pool, dispatch
from nqueens_core import published
from nqueens_core.counting.job import Job
from nqueens_core.counting.registry import search_of

# How the seconds are shared out. The symmetric counts are a small part of a job, so a rough timing does for them.
SHARE_FOR_MONTE_CARLO = 0.25
SHARE_FOR_TIMING = {"solutions": 0.71, "half_turn": 0.03, "quarter_turn": 0.01}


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
            sample = f"sampled {self.units_searched:,} of {self.units:,} units, seed {self.seed}"
            hours = f"{self.cpu_seconds / 3600:.4g} +/- {self.cpu_seconds_error / 3600:.2g}"
            lines = [
                f"queens n={self.n} by {self.method}: {sample}",
                f"solutions: {count}",
                f"core-hours: {hours} ({duration(self.cpu_seconds)} on one core like these)",
            ]
        if not self.exact:
            lines.append("Ranges are two standard errors.")
        return "\n".join(lines)


def forecast_count(n: int, seconds: float, seed: int) -> Estimate:
    from nqueens_core.counting.monte_carlo import estimate_solutions  # it loads Numba

    return Estimate(n, seed, *estimate_solutions(n, seconds, seed))


def forecast_job(job: Job, pool: Pool, seconds: float, seed: int, progress: bool) -> Estimate:
    """A plan that fits in its share of the time is counted whole."""
    main = job.plans["solutions"]
    exact = main.total_work <= seconds
    budgets = {plan: seconds * SHARE_FOR_TIMING[count] for count, plan in job.plans.items()}
    if exact:
        budgets[main] = seconds
    work_in_all = sum(min(plan.total_work, budget) for plan, budget in budgets.items())
    with show_progress(progress, f"Sampling {job}", work_in_all) as bar:
        timings = {plan: Timing(plan, search_of(plan), budget, seed) for plan, budget in budgets.items()}
        for plan, timing in timings.items():
            for results in dispatch(pool, timing.tasks()):
                for task, result in results:
                    timing.add(task, result)
                    work = plan.work(task.unit) if timing.is_whole else result.cpu_seconds
                    bar.advance(work, result.cpu_seconds)
                bar.show()
    if exact:
        estimate = Estimate(job.n, seed, published.QUEENS.checked(job.n, timings[main].solutions), 0, exact=True)
    else:
        estimate = forecast_count(job.n, seconds * SHARE_FOR_MONTE_CARLO, seed)
    times = [timing.cpu_seconds() for timing in timings.values()]
    return replace(
        estimate,
        method=job.method,
        cpu_seconds=sum(time.value for time in times),
        cpu_seconds_error=sum(time.margin for time in times),
        units=main.units,
        units_searched=timings[main].units_searched,
    )
