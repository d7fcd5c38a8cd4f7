"""Times and lists of numbers, as messages give them."""

from collections.abc import Iterable
from itertools import groupby


def duration(seconds: float) -> str:
    for size, unit in ((365.25 * 86400, "years"), (86400, "days"), (3600, "hours"), (60, "min")):
        if seconds >= 2 * size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds:.1f} s"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def name_sizes(sizes: Iterable[int]) -> str:
    """Such as `n=1..8, 12`."""
    return f"n={name_runs(sizes, '..', ', ')}"


def name_runs(numbers: Iterable[int], through: str = "-", between: str = ",") -> str:
    """By default as `sbatch --array` takes them, such as `3,7-9`."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0]))
    return between.join(f"{run[0]}{through}{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
