"""Published counts. They check results and never supply them.

The A-numbers are sequences of the On-Line Encyclopedia of Integer Sequences, https://oeis.org.
"""

from typing import NamedTuple

from nqueens_core.errors import Miscount


class Published(NamedTuple):
    source: str
    values: dict[int, int]

    def checked(self, n: int, counted: int) -> int:
        """The count that was given. Raises `Miscount` if another is published."""
        if self.values.get(n, counted) != counted:
            raise Miscount(f"WRONG COUNT for n={n}: counted {counted}, but OEIS {self.source} gives {self.values[n]}")
        return counted


def _from(first_n: int, source: str, values: str) -> Published:
    return Published(source, dict(enumerate(map(int, values.split()), first_n)))


QUEENS = _from(
    0,
    "A000170",
    """1 1 0 0 2 10 4 40 92 352 724 2680 14200 73712 365596 2279184 14772512 95815104 666090624 4968057848
    39029188884 314666222712 2691008701644 24233937684440 227514171973736 2207893435808352 22317699616364044
    234907967154122528""",
)
QUEENS_FUNDAMENTAL = _from(
    1,
    "A002562",
    """1 0 0 1 2 1 6 12 46 92 341 1787 9233 45752 285053 1846955 11977939 83263591 621012754 4878666808 39333324973
    336376244042 3029242658210 28439272956934 275986683743434 2789712466510289 29363495934315694""",
)
QUEENS_HALF_TURN = _from(
    1,
    "A032522",
    """1 0 0 2 2 4 8 4 16 12 48 80 136 420 1240 3000 8152 18104 44184 144620 375664 1250692 3581240 11675080
    34132592 115718268 320403024 1250901440 3600075088 14589438024 43266334696 181254386312""",
)
QUEENS_QUARTER_TURN = _from(
    0,
    "A033148",
    """1 1 0 0 2 2 0 0 0 0 0 0 8 8 0 0 64 128 0 0 480 704 0 0 3328 3264 0 0 32896 43776 0 0 406784""",
)
# The boards at all depths of the row-by-row search, with the empty one.
QUEENS_TREE_NODES = _from(
    0,
    "A319283",
    """1 2 3 6 17 54 153 552 2057 8394 35539 166926 856189 4674890 27358553 171129072 1141190303 8017021932
    59365844491 461939618824""",
)
ROOKS = _from(
    0,
    "A000142",
    """1 1 2 6 24 120 720 5040 40320 362880 3628800 39916800 479001600 6227020800 87178291200 1307674368000
    20922789888000 355687428096000 6402373705728000 121645100408832000 2432902008176640000 51090942171709440000
    1124000727777607680000""",
)
ROOKS_FUNDAMENTAL = _from(
    1,
    "A000903",
    """1 1 2 7 23 115 694 5282 46066 456454 4999004 59916028 778525516 10897964660 163461964024 2615361578344
    44460982752488 800296985768776 15205638776753680 304112757426239984 6386367801916347184
    140500091137140820528 3231502093185301751456""",
)

# Not refereed. SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens both report Q(28); the second, Q(29).
QUEENS_CLAIMED = {28: 2564269152506723832, 29: 28898919943828158328}

# Solutions by the first-row queen's column.
QUEENS_FIRST_ROW_SOURCE = "A059963"
QUEENS_FIRST_ROW = {
    1: [1],
    2: [0, 0],
    3: [0, 0, 0],
    4: [0, 1, 1, 0],
    5: [2, 2, 2, 2, 2],
    6: [0, 1, 1, 1, 1, 0],
    7: [4, 7, 6, 6, 6, 7, 4],
    8: [4, 8, 16, 18, 18, 16, 8, 4],
    9: [28, 30, 47, 44, 54, 44, 47, 30, 28],
    10: [64, 48, 65, 93, 92, 92, 93, 65, 48, 64],
    11: [96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96],
    12: [500, 806, 1165, 1359, 1631, 1639, 1639, 1631, 1359, 1165, 806, 500],
}
