"""A number that was found by sampling."""

from typing import NamedTuple


class Approximation(NamedTuple):
    value: float
    margin: float  # two standard errors
