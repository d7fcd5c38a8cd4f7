"""Search a seeded sample of units, and forecast the count and the core-hours."""

from argparse import ArgumentParser, Namespace

from jobs.batch.progress import duration, progress
from jobs.batch.sampling import Sample
from jobs.batch.schedule import scattered
from jobs.commands import options as shared
from jobs.errors import DONE
from jobs.workers.dispatch import dispatch
from jobs.workers.tasks import Result, Task
from nqueens_core.counting.job import METHOD_CHOICES, Job
from nqueens_core.counting.registry import backend_of

SYMMETRIC_SHARE = 0.02  # of the sample's time, for each of the half-turn and quarter-turn counts


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("n", type=shared.whole_number(0), metavar="N")
    parser.add_argument("--method", type=str.lower, choices=METHOD_CHOICES, default="auto")
    parser.add_argument("--by-first-row", action="store_true", help="forecast a run with this option")
    parser.add_argument("--seconds", type=shared.seconds, default=18, help="CPU time to spend, roughly (default: 18)")
    parser.add_argument("--seed", type=int, default=0)
    shared.add_pool(parser)


def execute(options: Namespace) -> int:
    job = Job.choose("queen", options.n, options.method, options.by_first_row)
    shares = (1, SYMMETRIC_SHARE, SYMMETRIC_SHARE)
    samples = [
        Sample(plan, options.seconds * part, options.seed)
        for plan, part in zip(job.plans.values(), shares, strict=True)
    ]
    tasks = [Task(sample.plan, unit, backend_of(sample.plan)) for sample in samples for unit in scattered(sample.units)]
    found: dict[Task, Result] = {}
    with shared.open_pool(options) as pool, progress(sum(task.plan.work(task.unit) for task in tasks)) as bar:
        for results in dispatch(pool, tasks):
            for task, result in results:
                found[task] = result
                bar.advance(f"sampling {job}", task.plan.work(task.unit), result.cpu_seconds)

    def cpu_of(sample: Sample) -> tuple[float, float]:
        return sample.forecast(lambda unit: found[Task(sample.plan, unit, backend_of(sample.plan))].cpu_seconds)

    main = samples[0]
    count, margin = main.forecast(lambda unit: sum(found[Task(main.plan, unit, backend_of(main.plan))].counts))
    cpu, cpu_margin = map(sum, zip(*map(cpu_of, samples), strict=True))
    print(f"{job} by {job.method}: searched {len(main.units):,} of {main.plan.units:,} units, seed {options.seed}")
    print(f"solutions: {count} (exact)" if main.is_whole else f"solutions: {count:.4g} +/- {margin:.2g}")
    print(f"core-hours: {cpu / 3600:.4g} +/- {cpu_margin / 3600:.2g} ({duration(cpu)} on one core like these)")
    if not main.is_whole:
        print("Ranges are two standard errors of the sample.")
    return DONE
