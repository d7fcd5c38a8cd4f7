"""Forecasts a job: its count by Monte Carlo, and its CPU time by timing parts of random units."""

from collections.abc import Iterator
from dataclasses import dataclass

from jobs.batch.progress import Progress, duration, show_progress
from jobs.batch.sampling import Forecast, draw_units, forecast
from jobs.workers.dispatch import Pool, dispatch
from jobs.workers.tasks import Task
from nqueens_core import published
from nqueens_core.counting.backend import PartTimer
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import backend_of

SHARE_FOR_THE_COUNT = 0.25  # of the time
SHARE_OF_TIME = {"solutions": 0.71, "half_turn": 0.03, "quarter_turn": 0.01}
FEWEST_DRAWS = 4
DRAWS_WANTED = 100  # units too long for so many are timed in part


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
        timings = {plan: _Timing(plan, budget, seed) for plan, budget in budgets.items()}
        for timing in timings.values():
            timing.run(pool, bar, f"sampling {job}")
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
        units_searched=len({unit for unit, _ in timings[main].seconds}),
    )


class _Timing:
    """Times one plan's units until the budget is spent."""

    def __init__(self, plan: Plan, budget: float, seed: int) -> None:
        self._plan, self._budget, self._seed = plan, budget, seed
        self._is_whole = plan.total_work <= budget
        self._spent = 0.0
        self.seconds: list[tuple[int, float]] = []  # by unit
        self.solutions = 0  # of a whole count

    def _tasks(self) -> Iterator[Task]:
        plan, backend = self._plan, backend_of(self._plan)
        if self._is_whole:
            yield from (Task(plan, unit, backend) for unit in range(plan.units))
            return
        for draw, unit in enumerate(draw_units(plan, self._seed)):
            # The draws that are still being timed will take about as long as those before them.
            if draw >= FEWEST_DRAWS and self._spent * draw >= self._budget * max(len(self.seconds), 1):
                return
            whole = plan.work(unit) <= self._budget / DRAWS_WANTED
            yield Task(plan, unit, PartTimer(backend.module, f"{self._seed}/{draw}", whole))

    def run(self, pool: Pool, bar: Progress, label: str) -> None:
        for results in dispatch(pool, self._tasks()):
            for task, result in results:
                if self._is_whole:
                    self.solutions += sum(result.counts)
                self.seconds.append((task.unit, result.cpu_seconds if self._is_whole else result.counts[0] / 1e9))
                self._spent += result.cpu_seconds
                bar.advance(
                    label, self._plan.work(task.unit) if self._is_whole else result.cpu_seconds, result.cpu_seconds
                )

    def cpu_seconds(self) -> Forecast:
        if self._is_whole:
            return Forecast(sum(seconds for _, seconds in self.seconds), 0)
        return forecast(self._plan, self.seconds)
