"""Checks the counts that an exported folder shows: `python -I check.py [FOLDER]`. It needs only Python 3.9.

FOLDER is by default the script's own. Start reading at `check`, at the end of this file.

A *count* is a number of solutions, for queens or rooks on one board. It is cut into numbered *units*, and a way to cut
it is a *split*. The *ledger*, in ledger/*.txt, has a line for each *result*: what one *search* (a program) on one
*host* (a machine) found for one unit. Where a unit's results differ, those that lose are *overruled*. A unit is *done*
once its split's own search has given a result, and a split is *whole* once all its units are done. UNITS.md defines the
units, their *families* and the *slide check*, for every split but the two named `color-split`. The *page* is
CERTIFICATE.md.

It exits 1 unless all of these hold:

1. No line of the page marks a count as in doubt.
2. Each table and b-file that is there can be read, with n up to 32 for queens and 1,000 for rooks.
3. No result is past its split's last unit. In each unit, one answer comes from more searches than any other, and it is
   not below zero.
4. In each family whose units all have a part of the slide check, the parts add up to zero, modulo 2^64.
5. Each whole split adds up to the published count, if there is one, and to the same as any other whole split.
6. A board's counts by the first row's column add up to its solutions.
7. A board's counts give a whole number of symmetry classes.
8. Each count in a table or a b-file is the one that whole splits, published counts or Burnside's lemma give. Where
   those give none, the files need only agree with each other.
9. The page has the table and the digest that this script makes from the ledger, and no other Markdown table or digest.

It then says CONFIRMED of each board that has a whole split of its solutions. One result for each unit is enough. The
number of units comes from the rules of UNITS.md, and not from the folder. Exit 0 alone confirms nothing.

It does not check:

- That any unit's count is true, or that its slide part belongs with it. It counts no queens, and anyone can forge a
  result, its host, its search and its checksum.
- That UNITS.md is right, or that no result was taken out of the ledger before its digest was published.
- Whether to believe a host that was overruled. It names each, and says how many units rest on that host alone.
- Lines of the ledger that are damaged, or whose split, size or search it does not know. It says how many there are.
- The sum of a split that is not whole, or the turn units of a board that has no units of its solutions.
- Which units `color-split` has, so that method alone never gets CONFIRMED.
- Whatever it prints as NOT CHECKED: a board with no whole split, a whole split that lacks a slide part, a count that
  nothing backs, a table's other columns, the page's other sentences, and the folder's other files.
"""

# ruff: noqa: B905  (Python 3.9 has no strict zip)
from __future__ import annotations

import csv
import re
import sys
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from hashlib import sha256
from itertools import accumulate, combinations, groupby, islice, product
from math import factorial, floor, inf, isqrt, perm, prod
from pathlib import Path
from typing import NamedTuple

# Queens by n, from n=0: A000170, A032522 (which starts at n=1) and A033148 of https://oeis.org.
OEIS = {
    "solutions": """1 1 0 0 2 10 4 40 92 352 724 2680 14200 73712 365596 2279184 14772512 95815104 666090624 4968057848
        39029188884 314666222712 2691008701644 24233937684440 227514171973736 2207893435808352 22317699616364044
        234907967154122528""",
    "half_turn": """1 1 0 0 2 2 4 8 4 16 12 48 80 136 420 1240 3000 8152 18104 44184 144620 375664 1250692 3581240
        11675080 34132592 115718268 320403024 1250901440 3600075088 14589438024 43266334696 181254386312""",
    "quarter_turn": "1 1 0 0 2 2 0 0 0 0 0 0 8 8 0 0 64 128 0 0 480 704 0 0 3328 3264 0 0 32896 43776 0 0 406784",
}

PAGE, IN_DOUBT = "CERTIFICATE.md", "**IN DOUBT**"
LARGEST = {"queens": 32, "rooks": 1000}
# Each table's piece, and the columns that are checked. `fundamental` is the number of symmetry classes.
TABLES = {
    "queens.csv": ("queens", ["n", "fundamental", "half_turn", "quarter_turn", "solutions"]),
    "queens_first_row.csv": ("queens", ["n", "column", "solutions"]),
    "rooks.csv": ("rooks", ["n", "fundamental", "solutions"]),
}
SEPARATORS = ",;\t|"
# A b-file is the OEIS's form for a sequence: each line has an n and its term.
B_FILES = {
    "b000170.txt": ("queens", "solutions"),
    "b002562.txt": ("queens", "fundamental"),
    "b032522.txt": ("queens", "half_turn"),
    "b033148.txt": ("queens", "quarter_turn"),
    "b000142.txt": ("rooks", "solutions"),
    "b000903.txt": ("rooks", "fundamental"),
}
TURNS = {"half-turn": "half_turn", "quarter-turn": "quarter_turn"}  # every other split counts solutions
# That of every other split is `stack`.
OWN_SEARCH = {"shared-lists": "lists", "color-split": "join", "color-split-by-first-row": "join"}
RESULT = re.compile(
    r"""result
    \t (?P<split> shared-lists | color-split | (color-split-by-|rook-)?first-row | half-turn | quarter-turn ) \.1
       /n= (?P<n> [12]?\d | 3[012] )
    \t (?P<unit> 0 | [1-9]\d* )
    \t (?P<counts> -?\d+ (,-?\d+)* )  # a faulty host may give a count below zero
    \t (?P<slide> \d* )
    \t (?P<search> stack | stack-twin | join | lists | scalar )
    (\t [^\t]* ){4}  # why, how long, by which code and when
    \t (?P<host> [^\t]* )
    (\t [^\t]* ){3}  # the worker, the CPU and its vector width
    \t (?P<checksum> \w+ )""",
    re.ASCII | re.VERBOSE,
)
MOST_CHOICES = 4096  # of slide parts to try in one family. Each fits by chance once in 2^64.
UNSOUND = OSError, ValueError, csv.Error  # what `check` raises for a problem


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def lines_of(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        yield from file


# The units of a split, as UNITS.md defines them, and with its letters.


def ranks(n: int, parity: int, size: int) -> list[int]:
    """The list E for parity 0, or O for parity 1."""
    inward = sorted(range(parity, n, 2), key=lambda line: (-abs(2 * line - n + 1), line))
    value = {line: 2**place for place, line in enumerate(inward)}
    sets = {sum(value[line] for line in lines): lines for lines in combinations(inward, size)}
    if n % 2 and parity == 0:
        return sorted(rank for rank, lines in sets.items() if rank >= sum(value[n - 1 - line] for line in lines))
    return sorted(sets)


def fits_one_color(n: int, q: int) -> bool:
    """The last condition on a family."""
    return 2 * q * (q * q - 1) <= 3 * sum(sorted(((2 * i - n + 1) ** 2 for i in range(n)), reverse=True)[:q])


def cuts(x: list[int], s: int) -> list[int]:
    """Step 1 for a heavy slab."""
    found, h = [0], (s + 1) // 2
    while len(x) - found[-1] > s:
        choices = range(found[-1] + h, min(found[-1] + s, len(x) - h) + 1)
        found.append(max(choices, key=lambda q: ((x[q - 1] ^ x[q]).bit_length(), q)))
    return found[1:]


def tiles(places: range, all_cuts: list[int], s: int) -> int:
    """The number of tiles that the cuts divide a range into."""
    first, stop = bisect_left(all_cuts, places.start + s // 2), bisect_right(all_cuts, places.stop - s // 2)
    return 1 + len(all_cuts[first:stop])


class Family:
    """The slabs that have w white queens."""

    def __init__(self, n: int, w: int) -> None:
        self.even, self.odd = ranks(n, 0, w - w // 2), ranks(n, 1, w // 2)
        self.t = max(14, floor(22 * Fraction("1.53") ** (n - 24) * Fraction("1.11") ** abs(2 * w - n)))
        e, o, is_balanced = len(self.even), len(self.odd), 2 * w == n > 0
        self.slabs = []  # each is its ranges I and J, and its cost
        for lead in range(e // 2 if is_balanced else 0, e):
            i = range(e - 1 - lead if is_balanced else 0, lead + 1)
            j = range(o) if n % 2 else i
            self.slabs.append((i, j, len(i) * len(j) * (self.t * (len(j) + o) // 2)))

    def units(self, heaviest: int) -> int:
        """How many there are. `heaviest` is H."""
        s = max(2, isqrt(heaviest // (self.t * len(self.odd))))
        even_cuts, odd_cuts = cuts(self.even, s), cuts(self.odd, s)
        units, cost_so_far = 0, inf
        for i, j, cost in self.slabs:
            if cost > heaviest:
                units += tiles(i, even_cuts, s) * tiles(j, odd_cuts, s)
            elif cost_so_far >= heaviest // 2:  # this light slab starts a unit
                units, cost_so_far = units + 1, cost
            else:
                cost_so_far += cost
        return units


def family_ends(n: int) -> dict[int, int]:
    """For each family of `shared-lists.1`, by its w, the number of its last unit plus one."""
    sizes = [w for w in range(n % 2, n + 1, 2) if n % 2 or 2 * w >= n]
    by_w = {w: Family(n, w) for w in sizes if n == 2 or (fits_one_color(n, w) and fits_one_color(n, n - w))}
    total = sum(cost for family in by_w.values() for _, _, cost in family.slabs)
    heaviest = min(max(total // 256, 2 * 10**7), 12 * 10**10)
    return dict(zip(by_w, accumulate(family.units(heaviest) for family in by_w.values())))


def units_by_first_rows(split: str, n: int) -> int | None:
    """The number of units of any split but `shared-lists`, or None if that is not known."""
    if split.startswith("color-split"):
        return None  # UNITS.md does not define its units
    d = {"half-turn": (n - 16) // 4, "quarter-turn": 1, "first-row": (3 * n - 34) // 5, "rook-first-row": n - 10}[split]
    return (n + 1) // 2 * perm(n - 1, max(1, d) - 1) if n else 1


# Adding up the units of one split.


class ResultLine(NamedTuple):
    """The fields of a line of the ledger that matter here, as text."""

    unit: str
    counts: str  # one number, or several between commas
    slide: str  # its part of the slide check, or nothing
    search: str
    host: str
    checksum: str


class SplitRules:
    """One way to cut one count of one board into units. All of it comes from the split's name."""

    def __init__(self, kind: str, n: int) -> None:
        self.kind, self.n = kind, n
        self.name = f"{kind}.1/n={n}"
        self.piece = "rooks" if kind == "rook-first-row" else "queens"
        self.count = TURNS.get(kind, "solutions")  # what it counts
        self.own_search = OWN_SEARCH.get(kind, "stack")  # any other search only audits it
        self.family_ends = family_ends(n) if kind == "shared-lists" else {}
        self.units = max(self.family_ends.values()) if self.family_ends else units_by_first_rows(kind, n)


@dataclass
class SlideSum:
    """The parts of the slide check that one family's units have."""

    units_lacking: int  # that have no part yet
    agreed: int = 0  # the sum over the units that have only one part
    rivals: list[list[ResultLine]] = field(default_factory=list)  # the results of each unit whose parts differ


class Backing(NamedTuple):
    """Who gave the counts that stand for a unit."""

    hosts: frozenset[str]
    by_two_searches: bool


@dataclass
class SplitSum:
    """What one split's units add up to, and who says so."""

    split: SplitRules
    slide_sums: dict[int, SlideSum]  # by the family's w
    sums: Counter[int] = field(default_factory=Counter)  # by the place in a unit's list of counts
    backing: Counter[Backing] = field(default_factory=Counter)  # how many units have each
    families_at_zero: int = 0
    overruled: list[ResultLine] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def value(self) -> int:
        return sum(self.sums.values())

    @property
    def units_done(self) -> int:
        return sum(self.backing.values())

    @property
    def is_whole(self) -> bool:
        return self.units_done == self.split.units

    @property
    def units_by_two_searches(self) -> int:
        return sum(units for backing, units in self.backing.items() if backing.by_two_searches)

    @property
    def units_by_two_hosts(self) -> int:
        return sum(units for backing, units in self.backing.items() if len(backing.hosts - {""}) > 1)


def add_up_split(split: SplitRules, stored: list[str]) -> SplitSum:
    """Adds up each unit once, and then makes the slide check in each family that has all its parts."""
    starts = [0, *split.family_ends.values()]
    slide_sums = {w: SlideSum(end - start) for start, (w, end) in zip(starts, split.family_ends.items())}
    total = SplitSum(split, slide_sums)
    for unit, texts in groupby(sorted(stored), lambda text: int(text.partition("\t")[0])):
        results = [ResultLine(*text.split("\t")) for text in dict.fromkeys(texts)]  # a copied line is one result
        add_unit(total, unit, results)
    for w, slide_sum in slide_sums.items():
        if slide_sum.units_lacking == 0:
            check_slide_sum(total, w)
    return total


def counts_that_stand(results: list[ResultLine]) -> str | None:
    """Those that more searches give than any others, unless they are below zero. None means a dispute.

    A search that repeats itself adds nothing, since it may have a bug.
    """
    searches = defaultdict(set)
    for result in results:
        searches[result.counts].add(result.search)
    most = max(map(len, searches.values()))
    leaders = [counts for counts in searches if len(searches[counts]) == most]
    return leaders[0] if len(leaders) == 1 and "-" not in leaders[0] else None


def add_unit(total: SplitSum, unit: int, results: list[ResultLine]) -> None:
    """Check 3: the unit exists and is not disputed. It is added once its split's own search has given a result."""
    split, counts = total.split, counts_that_stand(results)
    if counts is None:
        total.problems.append(f"unit {unit} of {split.name} is disputed")
        return
    if split.units is not None and unit >= split.units:
        total.problems.append(f"unit {unit} of {split.name} does not exist")
        return
    if all(result.search != split.own_search for result in results):
        return
    standing = [result for result in results if result.counts == counts]
    total.overruled += [result for result in results if result.counts != counts]
    hosts, searches = {result.host for result in standing}, {result.search for result in standing}
    total.backing[Backing(frozenset(hosts), by_two_searches=len(searches) > 1)] += 1
    for place, count in enumerate(counts.split(",")):
        total.sums[place] += int(count)
    add_slide_part(total, unit, standing)


def add_slide_part(total: SplitSum, unit: int, standing: list[ResultLine]) -> None:
    """Only a part that came with the counts that stand is taken. If those differ, the choice is left for later."""
    with_parts = [result for result in standing if result.slide]
    if not total.slide_sums or not with_parts:
        return
    slide_sum = next(total.slide_sums[w] for w, end in total.split.family_ends.items() if unit < end)
    slide_sum.units_lacking -= 1
    if len({result.slide for result in with_parts}) == 1:
        slide_sum.agreed += int(with_parts[0].slide)
    else:
        slide_sum.rivals.append(with_parts)


def likeliest_parts_first(results: list[ResultLine]) -> list[str]:
    """One unit's slide parts, by the most hosts and then by the most results."""
    hosts = defaultdict(list)
    for result in results:
        hosts[result.slide].append(result.host)
    return sorted(hosts, key=lambda part: (len(set(hosts[part]) - {""}), len(hosts[part])), reverse=True)


def check_slide_sum(total: SplitSum, w: int) -> None:
    """Check 4: with one part from each unit, the family adds up to zero. That choice overrules the other parts.

    Where units have rival parts, only the MOST_CHOICES likeliest choices are tried.
    """
    slide_sum = total.slide_sums[w]
    choices = product(*map(likeliest_parts_first, slide_sum.rivals))
    for choice in islice(choices, MOST_CHOICES):
        if (slide_sum.agreed + sum(map(int, choice))) % 2**64 == 0:
            for results, part in zip(slide_sum.rivals, choice):
                total.overruled += [result for result in results if result.slide != part]
            total.families_at_zero += 1
            return
    total.problems.append(f"the slide check of {total.split.name} fails in family {w}")


# Adding up the ledger, and writing the facts that the page must give.

Sums = dict[tuple[str, int], list[SplitSum]]  # by piece and n


class LedgerContents(NamedTuple):
    results: dict[tuple[str, int], list[str]]  # by split and n. Each is one text, since objects would take gigabytes.
    digest: str  # of the lines of those results
    lines_left_out: int


def read_ledger(folder: Path) -> LedgerContents:
    """A result is taken only if its checksum holds. Sound lines of other kinds are bookkeeping."""
    results, digest, left_out = defaultdict(list), sha256(), 0
    for path in sorted(folder.glob("ledger/[!.]*.txt")):
        for line in map(str.strip, lines_of(path)):
            body, _, checksum = line.rpartition("\t")
            is_sound = sha256(body.encode()).hexdigest()[:16] == checksum
            if is_sound and (match := RESULT.fullmatch(line)):
                digest.update(f"{line}\n".encode())
                results[match["split"], int(match["n"])].append("\t".join(match.group(*ResultLine._fields)))
            elif line.startswith("result\t") or (line and not is_sound):
                left_out += 1
    return LedgerContents(results, digest.hexdigest(), left_out)


def of_solutions(totals: list[SplitSum]) -> list[SplitSum]:
    return [total for total in totals if total.split.count == "solutions"]


def add_up(folder: Path) -> tuple[Sums, str]:
    """The sums of each board that has units of solutions, the largest first, and the facts that the page must give."""
    ledger, boards = read_ledger(folder), defaultdict(list)
    splits = [SplitRules(kind, n) for kind, n in ledger.results]
    for split in sorted(splits, key=lambda split: (split.piece, -split.n, split.kind)):
        boards[split.piece, split.n].append(add_up_split(split, ledger.results[split.kind, split.n]))
    sums = {board: totals for board, totals in boards.items() if of_solutions(totals)}
    facts = [
        *table_lines(sums),
        "",  # The rest is indented, so that a host's name cannot pass for Markdown.
        *(line for totals in sums.values() for line in overruled_lines(totals)),
        f"    Damaged or unknown lines, which are left out: {ledger.lines_left_out}",
        f"    sha256:{ledger.digest}",
    ]
    return sums, "\n".join(facts) + "\n"


def table_lines(sums: Sums) -> Iterator[str]:
    """A row for each split of solutions, whether or not it is whole."""
    yield "| Board | Solutions found | Slide check | Units | Two hosts agree on | Two searches agree on | Split |"
    yield "|---|---|---|---|---|---|---|"
    for (piece, n), totals in sums.items():
        for total in of_solutions(totals):
            families = len(total.slide_sums)
            slide = f"zero in {total.families_at_zero} of {families} families" if families else "none"
            units = f"{total.units_done} of {total.split.units or 'an unknown number'}"
            agreement = f"{total.units_by_two_hosts} | {total.units_by_two_searches}"
            yield f"| {piece} n={n} | {total.value} | {slide} | {units} | {agreement} | `{total.split.name}` |"


def overruled_lines(totals: list[SplitSum]) -> Iterator[str]:
    """Each overruled result of one board, and how many of its units only that host, by one search, vouches for."""
    for total in totals:
        for result in total.overruled:
            value = f"{result.counts} with the slide part {result.slide}" if result.slide else result.counts
            where = f"unit {result.unit} of {total.split.name}"
            alone = Backing(frozenset([result.host]), by_two_searches=False)
            yield f"    Overruled in {where}: {value}, by {result.search} on {result.host!a}"
            yield f"        Units of that board that rest on that host alone: {sum(t.backing[alone] for t in totals)}"


# Reading the counts that the tables and the b-files show.


class Shown(NamedTuple):
    """One count as one file gives it."""

    file: str
    piece: str
    n: int
    what: str  # what it counts, such as "solutions" or "solutions in column 3"
    value: int


def number_in(path: Path, what: str, text: str) -> int:
    is_plain = re.fullmatch("-?[0-9]{1,4000}", text.strip())
    require(is_plain, f"{path.name} has {text[:40]!a} as {what}, which is not plain digits")
    return int(text)


def rows_of_table(path: Path) -> tuple[list[str], list[list[str]]]:
    """The header, and the rows below it. A spreadsheet may have added a title, or changed the separator or the case."""
    lines = list(lines_of(path))
    for place, line in enumerate(lines):
        for separator in SEPARATORS:
            names = next(csv.reader([line], delimiter=separator))
            header = [re.sub(r"[\s-]+", "_", name.strip().lower()) for name in names]
            if "n" in header and "solutions" in header:
                rows = csv.reader(lines[place + 1 :], delimiter=separator, skipinitialspace=True)
                return header, [row for row in rows if "".join(row).strip()]
    raise ValueError(f"{path.name} has no line that names the columns n and solutions")


def shown_in_table(path: Path) -> Iterator[Shown]:
    """Only the columns that TABLES lists are read."""
    piece, columns = TABLES[path.name]
    header, rows = rows_of_table(path)
    for column in columns:
        require(header.count(column) <= 1, f"{path.name} has more than one column {column}")
    places = {column: header.index(column) for column in columns if column in header}
    for row in rows:
        fits_the_header = len(row) > max(places.values()) and not "".join(row[len(header) :]).strip()
        require(fits_the_header, f"{path.name} has a malformed row")
        cells = {column: number_in(path, column, row[place]) for column, place in places.items()}
        n = cells.pop("n")
        of_one_column = f" in column {cells.pop('column')}" if "column" in cells else ""
        for count, value in cells.items():
            yield Shown(path.name, piece, n, count + of_one_column, value)


def shown_in_b_file(path: Path) -> Iterator[Shown]:
    piece, count = B_FILES[path.name]
    for line in lines_of(path):
        if line.strip() and not line.startswith("#"):
            require(len(line.split()) == 2, f"{path.name} has a line that is not an n and its term")
            n, term = line.split()
            yield Shown(path.name, piece, number_in(path, "n", n), count, number_in(path, count, term))


def read_shown_counts(folder: Path) -> dict[tuple[str, int], list[Shown]]:
    """Check 2: the files can be read, and their sizes can be counted. Gives their counts by piece and n."""
    by_board = defaultdict(list)
    for path in sorted(folder.iterdir()):
        if path.name in TABLES or path.name in B_FILES:
            for shown in shown_in_table(path) if path.name in TABLES else shown_in_b_file(path):
                require(0 <= shown.n <= LARGEST[shown.piece], f"{path.name} has n={shown.n}, which cannot be counted")
                by_board[shown.piece, shown.n].append(shown)
    return by_board


# Comparing the counts of one board. Each dict of counts is keyed by what is counted, as `Shown.what` is.


def published_counts(piece: str, n: int) -> dict[str, int]:
    """From the OEIS for queens, and from formulas for rooks."""
    if piece == "queens":
        return {count: int(terms.split()[n]) for count, terms in OEIS.items() if n < len(terms.split())}
    before = involutions = 1  # the solutions that a reflection in one diagonal leaves unchanged
    for size in range(2, n + 1):
        before, involutions = involutions, involutions + (size - 1) * before
    even = n - n % 2
    return {
        "solutions": factorial(n),
        "half_turn": prod(range(even, 0, -2)),
        "quarter_turn": prod(range(even - 2, -1, -4)),
        "mirror": 2 * involutions,
    }


def counts_of_split(total: SplitSum) -> dict[str, int]:
    """Its sum, and for a split by first row the count in each column.

    Such a unit lists its counts by the distance of row 0's queen from the nearer side, so two columns share each.
    """
    split, counts = total.split, {total.split.count: total.value}
    if split.kind in ("first-row", "color-split-by-first-row"):
        distances = [min(column, split.n - 1 - column) for column in range(split.n)]
        for column, distance in enumerate(distances):
            counts[f"solutions in column {column}"] = total.sums[distance] // distances.count(distance)
    return counts


def check_splits_agree(totals: list[SplitSum], published: dict[str, int]) -> dict[str, int]:
    """Check 5: whole splits agree with the published counts and with each other. Gives all the counts that they back.

    An unfinished split proves nothing. A `color-split`, whose number of units is not known here, is taken for whole
    only if it adds up to exactly the published count. It then backs its counts by column.
    """
    backed = dict(published)
    for total in totals:
        split = total.split
        if total.is_whole or (split.units is None and total.value == published.get(split.count)):
            for count, value in counts_of_split(total).items():
                other = backed.setdefault(count, value)
                require(value == other, f"{split.name} adds up to {value} for {count}, but another count gives {other}")
    return backed


def check_columns_add_up(board: str, counts: dict[str, int]) -> None:
    """Check 6: the counts by column add up to the solutions. If `counts` lacks those, it gets the sum."""
    if columns := [value for count, value in counts.items() if " in column " in count]:
        solutions = counts.setdefault("solutions", sum(columns))
        require(sum(columns) == solutions, f"the columns of {board} do not add up")


def check_whole_number_of_classes(board: str, n: int, counts: dict[str, int]) -> int:
    """Check 7, which gives that number. By Burnside's lemma, it is the mean of what each of 8 symmetries leaves alone.

    Below n=2 there is one class. From there on, no reflection leaves a solution of queens unchanged.
    """
    if n < 2:
        return 1
    unchanged = counts["solutions"] + counts["half_turn"] + 2 * counts["quarter_turn"] + counts.get("mirror", 0)
    require(unchanged % 8 == 0, f"the counts of {board} give no whole number of classes")
    return unchanged // 8


def check_files_agree(board: str, all_shown: list[Shown], counts: dict[str, int]) -> None:
    """Check 8: every file shows these counts."""
    for file, _, _, count, value in all_shown:
        require(value == counts[count], f"{file} gives '{value}' as {count} for {board}, and not {counts[count]}")


def check_board(piece: str, n: int, totals: list[SplitSum], all_shown: list[Shown]) -> list[str]:
    """Checks 3 to 8. Gives the lines that say what is confirmed of the board, and what is not checked."""
    board = f"{piece} n={n}"
    for total in totals:  # checks 3 and 4 were made as the units were added up
        require(not total.problems, "; ".join(total.problems[:10]))
    backed = check_splits_agree(totals, published_counts(piece, n))
    # A count that nothing backs is taken as the files show it, so that it must at least fit the others.
    counts = {shown.what: shown.value for shown in all_shown} | backed
    check_columns_add_up(board, counts)
    if "solutions" in counts:
        counts["fundamental"] = check_whole_number_of_classes(board, n, counts)
    check_files_agree(board, all_shown, counts)
    return [*say_what_the_units_confirm(board, totals), *say_what_nothing_backs(board, all_shown, backed)]


def say_what_the_units_confirm(board: str, totals: list[SplitSum]) -> Iterator[str]:
    whole = [total for total in of_solutions(totals) if total.is_whole]
    if whole:
        yield f"CONFIRMED: all the units of {board} add up to {whole[0].value}"
    else:
        yield f"NOT CHECKED: the units of {board}"
    for total in whole:
        if total.families_at_zero < len(total.slide_sums):
            yield f"NOT CHECKED: the slide check of {total.split.name}"


def say_what_nothing_backs(board: str, all_shown: list[Shown], backed: dict[str, int]) -> Iterator[str]:
    """`fundamental` follows from the solutions, so it is backed if they are."""
    backed_counts = {*backed, "fundamental"} if "solutions" in backed else set(backed)
    for file in sorted({shown.file for shown in all_shown if shown.what not in backed_counts}):
        yield f"NOT CHECKED: {board} in {file}, which no units and no published count back"


# The whole folder.


def check_no_count_is_in_doubt(page: str) -> None:
    """Check 1. The program that wrote the page weighs more evidence than this script does, and marks what fails."""
    require(f"\n{IN_DOUBT}" not in page, f"{PAGE} shows a count that is in doubt")


def check_page_gives_the_facts(page: str, facts: str) -> None:
    """Check 9: the page has this text to the letter, and no other `sha256:`, nor `|` outside indented text."""
    require(f"\n{facts}" in page, f"{PAGE} lacks this ledger's facts. Recounts change them, so check a fresh copy")
    other_lines = [line for line in page.replace(facts, "").split("\n") if not line.startswith("    ")]
    has_another_table = any("|" in line for line in other_lines)
    require(not has_another_table and page.count("sha256:") == 1, f"{PAGE} has a second table or digest")


def say_what_was_not_read(folder: Path) -> Iterator[str]:
    other_files = sorted({path.name for path in folder.iterdir()} - {*TABLES, *B_FILES, PAGE, "ledger"})
    yield "NOT CHECKED: any title of a table, and its other columns, such as method, check and cpu_seconds"
    yield f"NOT CHECKED: the rest of {PAGE}, and the files {other_files!a}"


def check(folder: Path) -> str:
    """Makes checks 1 to 9. Raises at the first problem, and otherwise returns what it has found."""
    page = "".join(lines_of(folder / PAGE))
    sums, facts = add_up(folder)
    check_no_count_is_in_doubt(page)
    shown = read_shown_counts(folder)
    said = [facts]
    for piece, n in sorted({*shown, *sums}):
        said += check_board(piece, n, sums.get((piece, n), []), shown.get((piece, n), []))
    check_page_gives_the_facts(page, facts)
    said += say_what_was_not_read(folder)
    return "\n".join([*said, "Only a recount can show that a unit's own count is true."])


if __name__ == "__main__":
    try:
        print(check(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent))
    except UNSOUND as error:
        print(f"PROBLEM: {error}\nNothing is confirmed.")
        sys.exit(1)
