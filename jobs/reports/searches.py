"""The searches that `bench` times in its own process. Each raises `Failure` in place of a time if it miscounts."""

from collections.abc import Callable
from functools import cache
from itertools import islice

from jobs.batch.sampling import draw_units, forecast
from jobs.errors import Failure
from jobs.reports.benchmarks import KNOWN, Contestant, Measurement
from nqueens_core.counting.backend import PartTimer
from nqueens_core.counting.color_split.join.plans import ColorSplit
from nqueens_core.counting.color_split.shared_lists.plans import SharedLists
from nqueens_core.counting.first_row.plans import FirstRow
from nqueens_core.counting.plan import Plan, timed
from nqueens_core.counting.registry import backend_of, twin_of

SEED = 0
FEWEST_DRAWS = 24
SMALL_BUDGET = 1.0  # seconds, for the searches that are too slow to time whole
SECONDS_A_PART = 0.2
MOST_CORNERS = 8


def _whole(name: str, plan: Plan) -> Contestant:
    backend_of(plan).prepare()

    def measure() -> Measurement:
        counts, seconds = timed(backend_of(plan).count_all, plan)
        if sum(counts) != KNOWN[plan.n]:
            raise Failure(f"{name} miscounted n={plan.n}")
        return Measurement(seconds)

    return Contestant(name, "every unit", measure)


def _draws(plan: Plan, seconds: float) -> list[int]:
    """Whole units that should take about so long."""
    wanted = round(plan.units * min(1, seconds / plan.total_work))
    return list(islice(draw_units(plan, SEED), max(FEWEST_DRAWS, wanted)))


def _sampled(
    name: str, plan: Plan, units: list[int], seconds_for: Callable[[int], float], what: str = ""
) -> Contestant:
    backend_of(plan).prepare()
    twin_of(plan).prepare()
    basis = f"forecast from {what}{len(set(units))} of {plan.units:,} units"
    return Contestant(name, basis, lambda: Measurement(forecast(plan, [(u, seconds_for(u)) for u in units]).value))


def _require_equal(first: object, second: object, plan: Plan, unit: int) -> None:
    if first != second:
        raise Failure(f"two searches disagree within unit {unit} of {plan.split}")


def _scalar_seconds(plan: ColorSplit, unit: int) -> float:
    """The scalar twin's time for a unit, scaled up from a corner on which it must agree with the join."""
    block = plan.describe(unit)
    corner = block.cut_down(3 if plan.n > 24 else 6)
    counts, seconds = timed(twin_of(plan).count_described, corner)
    _require_equal(counts, backend_of(plan).count_described(corner), plan, unit)
    return seconds * block.searches / corner.searches


def vector(n: int, seconds: float) -> Contestant:
    plan = ColorSplit(n)
    join = backend_of(plan)

    @cache
    def expected(unit: int) -> int:
        """A whole unit would take the twin minutes. Its two halves pack into other batches, and must add up to it."""
        _scalar_seconds(plan, unit)
        return sum(sum(join.count_described(half)) for half in plan.describe(unit).halves())

    def seconds_for(unit: int) -> float:
        counts, seconds = timed(join.count, plan, unit)
        _require_equal(sum(counts), expected(unit), plan, unit)
        return seconds

    if plan.total_work <= seconds:
        return _whole("vector", plan)
    return _sampled("vector", plan, _draws(plan, seconds), seconds_for)


def shared_lists(n: int, seconds: float) -> Contestant:
    plan = SharedLists(n)
    if plan.total_work <= seconds:
        return _whole("shared-lists", plan)
    units = list(islice(draw_units(plan, SEED), max(FEWEST_DRAWS, round(min(seconds, 1e5) / SECONDS_A_PART))))
    backend, twin = backend_of(plan), twin_of(plan)
    contestant = _sampled(
        "shared-lists", plan, units, lambda unit: PartTimer(backend.module, str(unit)).seconds(plan, unit), "parts of "
    )
    for unit in units[:MOST_CORNERS]:
        corner = [plan.describe(unit)[-1].cut_down(2, 3)]
        _require_equal(backend.count_described(corner), twin.count_described(corner), plan, unit)
    return contestant


def scalar(n: int, seconds: float) -> Contestant:
    plan = ColorSplit(n)
    units = _draws(plan, min(seconds, SMALL_BUDGET))
    return _sampled("scalar", plan, units, lambda unit: _scalar_seconds(plan, unit), "corners of ")


def first_row(n: int, seconds: float) -> Contestant:
    plan = FirstRow(n)
    expected = cache(lambda unit: twin_of(plan).count(plan, unit))

    def seconds_for(unit: int) -> float:
        counts, seconds = timed(backend_of(plan).count, plan, unit)
        _require_equal(counts, expected(unit), plan, unit)
        return seconds

    if plan.total_work <= min(seconds, SMALL_BUDGET):
        return _whole("first-row", plan)
    return _sampled("first-row", plan, _draws(plan, min(seconds, SMALL_BUDGET)), seconds_for)


SEARCHES = {"vector": vector, "shared-lists": shared_lists, "scalar": scalar, "first-row": first_row}
SEARCH_OF_METHOD = {"first-row": "first-row", "color-split": "vector", "shared-lists": "shared-lists"}
