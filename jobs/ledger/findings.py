"""Keeps the findings of a plan's units in little memory. A plan may have 10^16 units, and a ledger 10^7 of them."""

from collections.abc import Iterator
from struct import Struct

from jobs.ledger.standing import Finding

_PACKED = Struct("=IIqQ")  # the number of the source, from 1; the stamp; the count; the part of the slide check
SMALL_SHARE = 64  # a dictionary of one unit in so many takes a tenth as much room as an array of them all

_Source = tuple[bool, str, str, int]  # whether it has a slide part; its search, host and request


class _Layer:
    """At most one packed finding a unit: in a dictionary while they are few, and then in an array."""

    def __init__(self, units: int) -> None:
        self._units, self._few, self._many = units, dict[int, bytes](), bytearray()

    def get(self, unit: int) -> tuple[int, ...] | None:
        if not self._many:
            return _PACKED.unpack(self._few[unit]) if unit in self._few else None
        numbers = _PACKED.unpack_from(self._many, unit * _PACKED.size)
        return numbers if numbers[0] else None

    def put(self, unit: int, numbers: tuple[int, ...]) -> None:
        if self._many:
            _PACKED.pack_into(self._many, unit * _PACKED.size, *numbers)
            return
        self._few[unit] = _PACKED.pack(*numbers)
        if len(self._few) * SMALL_SHARE > self._units:
            self._many = bytearray(self._units * _PACKED.size)
            while self._few:
                unit, packed = self._few.popitem()
                self.put(unit, _PACKED.unpack(packed))

    def __iter__(self) -> Iterator[int]:
        yield from sorted(self._few)
        yield from (unit for unit, numbers in enumerate(_PACKED.iter_unpack(self._many)) if numbers[0])


class Findings:
    """By unit, in the order that they were added. Layer k has each unit's k-th."""

    def __init__(self, units: int) -> None:
        self._units, self._layers = units, [_Layer(units)]
        self._sources: list[_Source] = []
        self._number_of: dict[_Source, int] = {}
        self._long_counts: list[str] = []  # those that do not fit a word, which holds their place as a negative number

    def __iter__(self) -> Iterator[int]:
        """The units that have any, in rising order."""
        return iter(self._layers[0])

    def __getitem__(self, unit: int) -> list[Finding]:
        found = []
        for layer in self._layers:
            if (numbers := layer.get(unit)) is None:
                break
            source, stamp, count, slide = numbers
            has_slide, search, host, request = self._sources[source - 1]
            counts = (count,) if count >= 0 else tuple(map(int, self._long_counts[~count].split()))
            found.append(Finding(counts, slide if has_slide else None, search, host, request, stamp))
        return found

    def put(self, unit: int, place: int, finding: Finding) -> None:
        """`place` is how many the unit has so far."""
        counts, slide, search, host, request, stamp = finding
        if (source := (slide is not None, search, host, request)) not in self._number_of:
            self._sources.append(source)
            self._number_of[source] = len(self._sources)
        if len(counts) > 1 or not 0 <= (count := counts[0]) < 1 << 63:
            count = ~len(self._long_counts)
            self._long_counts.append(" ".join(map(str, counts)))
        if place == len(self._layers):
            self._layers.append(_Layer(self._units))
        self._layers[place].put(unit, (self._number_of[source], stamp, count, slide or 0))
