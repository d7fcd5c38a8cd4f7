"""Forecasts a job's count and CPU time, by counting a sample of each plan's units."""

from dataclasses import dataclass

from jobs.batch.progress import duration, show_progress
from jobs.batch.sampling import Forecast, Sample
from jobs.batch.schedule import scattered
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.tasks import Result, Task
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import backend_of

SHARE_OF_TIME = {"solutions": 1, "half_turn": 0.02, "quarter_turn": 0.02}


@dataclass(frozen=True)
class Estimate:
    """A forecast of one row of the table. Each error is two standard errors of the sample."""

    n: int
    method: str
    solutions: float  # an exact `int` if every unit was searched
    solutions_error: float
    cpu_seconds: float  # on cores like those that counted the sample
    cpu_seconds_error: float
    units: int
    units_searched: int
    seed: int

    @property
    def exact(self) -> bool:
        return self.units_searched == self.units

    def __str__(self) -> str:
        count = f"{self.solutions} (exact)" if self.exact else f"{self.solutions:.4g} +/- {self.solutions_error:.2g}"
        hours = f"{self.cpu_seconds / 3600:.4g} +/- {self.cpu_seconds_error / 3600:.2g}"
        searched = f"{self.units_searched:,} of {self.units:,}"
        return (
            f"queens n={self.n} by {self.method}: searched {searched} units, seed {self.seed}\n"
            f"solutions: {count}\n"
            f"core-hours: {hours} ({duration(self.cpu_seconds)} on one core like these)"
        ) + ("" if self.exact else "\nRanges are two standard errors of the sample.")


def forecast_job(job: Job, pool: Pool, seconds: float, seed: int, progress: bool) -> Estimate:
    samples = {count: Sample(plan, seconds * SHARE_OF_TIME[count], seed) for count, plan in job.plans.items()}
    tasks = [Task(s.plan, unit, backend_of(s.plan)) for s in samples.values() for unit in scattered(s.units)]
    found: dict[tuple[Plan, int], Result] = {}
    with show_progress(progress, sum(task.plan.work(task.unit) for task in tasks)) as bar:
        for results in dispatch(pool, tasks):
            for (plan, unit, _), result in results:
                found[plan, unit] = result
                bar.advance(f"sampling {job}", plan.work(unit), result.cpu_seconds)

    def cpu_of(sample: Sample) -> Forecast:
        return sample.forecast(lambda unit: found[sample.plan, unit].cpu_seconds)

    main, times = samples["solutions"], list(map(cpu_of, samples.values()))
    solutions = main.forecast(lambda unit: sum(found[main.plan, unit].counts))
    return Estimate(
        n=job.n,
        method=job.method,
        solutions=solutions.value,
        solutions_error=solutions.margin,
        cpu_seconds=sum(time.value for time in times),
        cpu_seconds_error=sum(time.margin for time in times),
        units=main.plan.units,
        units_searched=len(main.units),
        seed=seed,
    )
