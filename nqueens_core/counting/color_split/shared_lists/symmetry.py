"""Which slabs to count, and with what weights, so that the board's eight symmetries save seven terms in eight.

A *family* is the terms in which white has given numbers of even and of odd rows. It has one slab for each *lead*: a
set of white's even columns. Of the terms that are images of each other, the one counted has the most extreme lead.

This file is frozen: any change alters what stored units mean, and so needs a new plan name in `plans.py`.
"""

from abc import ABC, abstractmethod
from functools import cache
from itertools import product

from nqueens_core.counting.color_split.shared_lists.slab import EVEN, ODD, Sets, Slab, bits_of, ranked_lines
from nqueens_core.counting.color_split.sizes import quarter_sizes


@cache
def _ranked_sets(lines: int, size: int) -> list[int]:
    return [ranked_set for ranked_set in range(1 << lines) if ranked_set.bit_count() == size]


class SlabFamily(ABC):
    def __init__(self, n: int, odd_queens: int) -> None:
        self.n, self.white_queens = n, 2 * odd_queens + n % 2
        self.even_sets = _ranked_sets(len(ranked_lines(n, EVEN)), odd_queens + n % 2)
        self.odd_sets = _ranked_sets(len(ranked_lines(n, ODD)), odd_queens)

    @property
    def leads(self) -> range:
        """Their places in `even_sets`."""
        return range(len(self.even_sets))

    @abstractmethod
    def reach(self, lead: int) -> tuple[range, range]:
        """The places of the even sets and of the odd sets in this lead's slab."""

    @abstractmethod
    def even_mark(self, lead: int, place: int) -> int: ...

    @abstractmethod
    def odd_mark(self, lead: int, place: int) -> int: ...

    @abstractmethod
    def weights(self, lead: int) -> dict[tuple[int, int, int], int]: ...

    def slab(self, lead: int, even_rows: range, odd_rows: range) -> Slab:
        """The part of this lead's slab with the row sets at these places."""

        def odd(places: range) -> Sets:
            return Sets([self.odd_sets[i] for i in places], [self.odd_mark(lead, i) for i in places])

        even = Sets([self.even_sets[i] for i in even_rows], [self.even_mark(lead, i) for i in even_rows])
        return Slab(self.n, even, odd(odd_rows), self.even_sets[lead], odd(self.reach(lead)[1]), self.weights(lead))


LESSER, SAME, OPPOSITE = 0, 1, -1  # an even board's marks: how a set stands to the lead


class _EvenBoardFamily(SlabFamily):
    """A symmetry of an even board only shuffles a term's four ranked sets, and a mirror also swaps the colors.

    So some image of each term has its greatest set as the lead, and a slab needs no set past that. A family in which
    white has more queens stands also for the one in which black has. Where they have as many, a mirror stays in the
    family and turns each set into its opposite, so the lead can be made greater than the opposites too.
    """

    def __init__(self, n: int, odd_queens: int) -> None:
        super().__init__(n, odd_queens)
        self.balanced = 2 * self.white_queens == n

    @property
    def leads(self) -> range:
        return range(len(self.even_sets) // 2 if self.balanced else 0, len(self.even_sets))

    def reach(self, lead: int) -> tuple[range, range]:
        opposite = len(self.even_sets) - 1 - lead
        places = range(opposite if self.balanced else 0, lead + 1)
        return places, places

    def even_mark(self, lead: int, place: int) -> int:
        if place == lead:
            return SAME
        return OPPOSITE if self.balanced and place == len(self.even_sets) - 1 - lead else LESSER

    odd_mark = even_mark

    def weights(self, lead: int) -> dict[tuple[int, int, int], int]:
        return _tie_weights(self.balanced)


@cache
def _tie_weights(balanced: bool) -> dict[tuple[int, int, int], int]:
    """Where other sets are as extreme as the lead, several images lie in one slab. The greatest stands for them all."""
    weights = {}
    for even_rows, odd_rows, odd_columns in product((LESSER, SAME, OPPOSITE)[: 2 + balanced], repeat=3):
        marks = SAME, odd_columns, even_rows, odd_rows  # the columns first, so that a greatest image keeps the lead
        images = {marks, (marks[1], marks[0], marks[3], marks[2])}  # and its half turn
        images |= {(*image[2:], *image[:2]) for image in images}  # rows and columns swapped
        mirrored = {(-image[1], -image[0], -image[2], -image[3]) for image in images}
        if balanced:
            images |= mirrored
        weights[even_rows, odd_rows, odd_columns] = len(images) * (1 if balanced else 2) * (marks == max(images))
    return weights


class _OddBoardFamily(SlabFamily):
    """A mirror of an odd board keeps the colors, so one even set of each mirror pair stands for both.

    Swapping rows and columns then lets the lead be no less than the even rows. The mark of a set of even rows is
    its factor in the weight.
    """

    def __init__(self, n: int, odd_queens: int) -> None:
        super().__init__(n, odd_queens)
        lines = ranked_lines(n, EVEN)
        mirrored_bit = [lines.index(len(lines) - 1 - line) for line in lines]
        mirrored = {own: sum(1 << mirrored_bit[bit] for bit in bits_of(own)) for own in self.even_sets}
        self.even_sets = [own for own in self.even_sets if own >= mirrored[own]]
        self._stands_for = [1 if own == mirrored[own] else 2 for own in self.even_sets]

    def reach(self, lead: int) -> tuple[range, range]:
        return range(lead + 1), range(len(self.odd_sets))

    def even_mark(self, lead: int, place: int) -> int:
        return self._stands_for[place] * (1 if place == lead else 2)

    def odd_mark(self, lead: int, place: int) -> int:
        return 1

    def weights(self, lead: int) -> dict[tuple[int, int, int], int]:
        return {(mark, 1, 1): mark * self._stands_for[lead] for mark in (1, 2, 4)}


def families(n: int) -> list[SlabFamily]:
    sizes = [odd_queens for _, odd_queens in quarter_sizes(n)]
    if n % 2 or n == 0:  # the one solution of n=0 is its own mirror image
        return [_OddBoardFamily(n, size) for size in sizes]
    return [_EvenBoardFamily(n, size) for size in sizes if 4 * size >= n]
