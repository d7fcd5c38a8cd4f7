"""What a plan's sound records add up to, and where in the file each one is."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, islice

from nqueens_core.counting.plan import Counts, Plan, add_counts

MOST_NAMED = 10
SMALL_SHARE = 16  # a dictionary of one unit in so many takes as much room as an array of them all


def name_units(units: Sequence[int], plan: Plan, count: int | None = None) -> str:
    """Give `count` if `units` are only the first of that many."""
    count = len(units) if count is None else count
    more = f" and {count - MOST_NAMED:,} more" if count > MOST_NAMED else ""
    return f"unit{'s' * (count != 1)} {', '.join(map(str, units[:MOST_NAMED]))}{more} of {plan.split}"


class UnitIndex:
    """A positive number for some of a plan's units. A plan may have 10^15 units, and a ledger 10^7 of them."""

    def __init__(self, units: int) -> None:
        self._units, self._size = units, 0
        self._numbers: dict[int, int] | array[int] = {}

    def __len__(self) -> int:
        return self._size

    def __contains__(self, unit: int) -> bool:
        return self.get(unit) > 0

    def __iter__(self) -> Iterator[int]:
        """In rising order."""
        if isinstance(self._numbers, dict):
            return iter(sorted(unit for unit, number in self._numbers.items() if number))
        return compress(range(self._units), self._numbers)

    def get(self, unit: int) -> int:
        """0 for a unit that has none."""
        return self._numbers.get(unit, 0) if isinstance(self._numbers, dict) else self._numbers[unit]

    def put(self, unit: int, number: int) -> None:
        """0 takes the unit out."""
        self._size += (number > 0) - (self.get(unit) > 0)
        self._numbers[unit] = number
        if isinstance(self._numbers, dict) and self._size * SMALL_SHARE > self._units:
            few, self._numbers = self._numbers, array("q", [0]) * self._units
            for known, its_number in few.items():
                self._numbers[known] = its_number


class Total:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.units = plan, plan.units
        self.places = UnitIndex(plan.units)  # of each unit's line, counted from 1
        self.counts: Counts = ()
        self.sum_of_squares = 0  # of the units' solutions
        self.cpu_microseconds = 0
        self.codes: Counter[str] = Counter()

    def add(self, counts: Counts, cpu_microseconds: int, code: str, times: int = 1) -> None:
        """With `times` of -1, takes a unit back."""
        self.counts = add_counts(self.counts, counts if times == 1 else tuple(times * count for count in counts))
        self.sum_of_squares += times * sum(counts) ** 2
        self.cpu_microseconds += times * cpu_microseconds
        self.codes[code] += times

    @property
    def present(self) -> int:
        return len(self.places)

    @property
    def is_whole(self) -> bool:
        return self.present == self.units

    def present_among(self, units: Sequence[int]) -> int:
        if len(units) == self.units:
            return self.present
        if isinstance(units, range):  # which may be far too long to go through
            return sum(unit in units for unit in self.places)
        return sum(unit in self.places for unit in units)

    def describe_progress(self) -> str:
        return f"{self.present:,} of {self.units:,} units of {self.plan.split}"

    def describe_missing(self) -> str:
        first = list(islice((unit for unit in range(self.units) if unit not in self.places), MOST_NAMED))
        return f"missing {name_units(first, self.plan, self.units - self.present)}"
