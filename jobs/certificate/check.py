"""Checks every count that an exported folder shows: `python -I check.py [FOLDER]`. It needs only Python 3.9.

It confirms a count whose units are all in the ledger and add up to it. The units come from the rules of UNITS.md, and
not from the folder. It reports what was overruled, and leaves it to the reader whether to believe those hosts.
"""

# ruff: noqa: B905  (Python 3.9 has no strict zip)
from __future__ import annotations

import csv
import re
import sys
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, namedtuple
from collections.abc import Iterator
from fractions import Fraction
from hashlib import sha256
from itertools import accumulate, combinations, groupby, islice, product
from math import factorial, floor, inf, isqrt, perm, prod
from pathlib import Path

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
TABLES = {"queens.csv": "queens", "queens_first_row.csv": "queens", "rooks.csv": "rooks"}
B_FILES = {
    "b000170.txt": ("queens", "solutions"),
    "b002562.txt": ("queens", "fundamental"),
    "b032522.txt": ("queens", "half_turn"),
    "b033148.txt": ("queens", "quarter_turn"),
    "b000142.txt": ("rooks", "solutions"),
    "b000903.txt": ("rooks", "fundamental"),
}
TURNS = {"half-turn": "half_turn", "quarter-turn": "quarter_turn"}  # every other split counts solutions
OWN_SEARCH = {"shared-lists": "lists", "color-split": "join", "color-split-by-first-row": "join"}  # or else stack
RESULT = re.compile(
    r"result\t(?P<split>shared-lists|color-split|(color-split-by-|rook-)?first-row|half-turn|quarter-turn)\.1"
    r"/n=(?P<n>[12]?\d|3[012])\t(?P<unit>0|[1-9]\d*)\t(?P<counts>\d+(,\d+)*)\t(?P<slide>\d*)\t"
    r"(?P<search>stack|stack-twin|join|lists|scalar)(\t[^\t]*){4}\t(?P<host>[^\t]*)(\t[^\t]*){3}\t(?P<checksum>\w+)",
    re.ASCII,
)
Result = namedtuple("Result", "unit counts slide search host checksum")
Sums = dict[tuple[str, int], list["SplitSum"]]  # by piece and n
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
    return 2 * q * (q * q - 1) <= 3 * sum(sorted(((2 * i - n + 1) ** 2 for i in range(n)), reverse=True)[:q])


def cuts(x: list[int], s: int) -> list[int]:
    found, h = [0], (s + 1) // 2
    while len(x) - found[-1] > s:
        choices = range(found[-1] + h, min(found[-1] + s, len(x) - h) + 1)
        found.append(max(choices, key=lambda q: ((x[q - 1] ^ x[q]).bit_length(), q)))
    return found[1:]


def tiles(places: range, all_cuts: list[int], s: int) -> int:
    first, stop = bisect_left(all_cuts, places.start + s // 2), bisect_right(all_cuts, places.stop - s // 2)
    return 1 + len(all_cuts[first:stop])


class Family:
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
    """By w, the number that follows the family's last unit in `shared-lists.1`."""
    sizes = [w for w in range(n % 2, n + 1, 2) if n % 2 or 2 * w >= n]
    by_w = {w: Family(n, w) for w in sizes if n == 2 or (fits_one_color(n, w) and fits_one_color(n, n - w))}
    total = sum(cost for family in by_w.values() for _, _, cost in family.slabs)
    heaviest = min(max(total // 256, 2 * 10**7), 12 * 10**10)
    return dict(zip(by_w, accumulate(family.units(heaviest) for family in by_w.values())))


def units_by_first_rows(split: str, n: int) -> int | None:
    if split.startswith("color-split"):
        return None  # UNITS.md does not define its units
    d = {"half-turn": (n - 16) // 4, "quarter-turn": 1, "first-row": (3 * n - 34) // 5, "rook-first-row": n - 10}[split]
    return (n + 1) // 2 * perm(n - 1, max(1, d) - 1) if n else 1


# Adding up the ledger.


class SplitSum:
    """What one split's units add up to, and who says so."""

    def __init__(self, split: str, n: int, stored: list[str]) -> None:
        self.split, self.n, self.name, self.count = split, n, f"{split}.1/n={n}", TURNS.get(split, "solutions")
        self.ends = family_ends(n) if split == "shared-lists" else {}
        self.units = max(self.ends.values()) if self.ends else units_by_first_rows(split, n)
        self.sums, self.slides = Counter[int](), Counter[int]()
        self.support = Counter[tuple[frozenset[str], bool]]()  # units, by their hosts and whether two searches agree
        self.lacking_parts = {w: end - self.ends.get(w - 2, 0) for w, end in self.ends.items()}
        self.rivals = defaultdict[int, list[list[Result]]](list)  # by family, the units whose slide parts differ
        self.overruled, self.problems = list[Result](), list[str]()
        for unit, texts in groupby(sorted(stored), lambda text: int(text.partition("\t")[0])):
            self.add(unit, [Result(*text.split("\t")) for text in dict.fromkeys(texts)])  # a copied line is one result
        self.present, self.value = sum(self.support.values()), sum(self.sums.values())
        self.audited = sum(units for (_, is_audited), units in self.support.items() if is_audited)
        self.families_at_zero = sum(self.check_slides(w) for w in self.ends if not self.lacking_parts[w])

    def add(self, unit: int, results: list[Result]) -> None:
        searches = {r.counts: len({s.search for s in results if s.counts == r.counts}) for r in results}
        counts, *tied = (counts for counts in searches if searches[counts] == max(searches.values()))
        if tied or unit >= (self.units or inf):
            self.problems.append(f"unit {unit} of {self.name} {'is disputed' if tied else 'does not exist'}")
        elif any(r.search == OWN_SEARCH.get(self.split, "stack") for r in results):  # an audit alone does not do a unit
            right = [r for r in results if r.counts == counts]
            self.overruled += (r for r in results if r.counts != counts)
            self.support[frozenset(r.host for r in right), searches[counts] > 1] += 1
            for place, count in enumerate(counts.split(",")):
                self.sums[place] += int(count)
            if self.ends and (with_parts := [r for r in right if r.slide]):
                w = next(w for w, end in self.ends.items() if unit < end)
                self.lacking_parts[w] -= 1
                if len({r.slide for r in with_parts}) == 1:
                    self.slides[w] += int(with_parts[0].slide)
                else:
                    self.rivals[w].append(with_parts)

    def check_slides(self, w: int) -> bool:
        """Of a unit's differing parts, the one that brings the family to zero is right. The likeliest come first."""
        for choice in islice(product(*map(parts_by_support, self.rivals[w])), 4096):
            if (self.slides[w] + sum(map(int, choice))) % 2**64 == 0:
                self.overruled += (r for unit, part in zip(self.rivals[w], choice) for r in unit if r.slide != part)
                return True
        self.problems.append(f"the slide check of {self.name} fails in family {w}")
        return False

    def counts(self) -> dict[str, int]:
        has_columns = self.split in ("first-row", "color-split-by-first-row")
        distances = [min(column, self.n - 1 - column) for column in range(self.n)] if has_columns else []
        by_column = {f"solutions in column {i}": self.sums[d] // distances.count(d) for i, d in enumerate(distances)}
        return {self.count: self.value, **by_column}


def parts_by_support(results: list[Result]) -> list[str]:
    hosts = {r.slide: [s.host for s in results if s.slide == r.slide] for r in results}
    return sorted(hosts, key=lambda part: (len(set(hosts[part]) - {""}), len(hosts[part])), reverse=True)


def add_up(folder: Path) -> tuple[Sums, str]:
    """The sums of each board that has units of solutions, the largest first, and the facts that the page must give."""
    digest, left_out, stored, boards = sha256(), 0, defaultdict(list), defaultdict(list)
    for line in (line.strip() for path in sorted(folder.glob("ledger/[!.]*.txt")) for line in lines_of(path)):
        body, _, checksum = line.rpartition("\t")
        is_sound = sha256(body.encode()).hexdigest()[:16] == checksum
        if is_sound and (match := RESULT.fullmatch(line)):
            digest.update(f"{line}\n".encode())
            # As one text, since an object for each result would take gigabytes.
            stored[match["split"], int(match["n"])].append("\t".join(match.group(*Result._fields)))
        elif line.startswith("result\t") or (line and not is_sound):
            left_out += 1
    for split, n in sorted(stored, key=lambda key: (key[0] == "rook-first-row", -key[1], key[0])):
        boards["rooks" if split == "rook-first-row" else "queens", n].append(SplitSum(split, n, stored[split, n]))
    sums = {board: totals for board, totals in boards.items() if any(total.count == "solutions" for total in totals)}
    ending = f"    Damaged or unknown lines, which are left out: {left_out}", f"    sha256:{digest.hexdigest()}"
    return sums, "\n".join([*fact_lines(sums), *ending, ""])


def fact_lines(sums: Sums) -> Iterator[str]:
    yield "| Board | Solutions found | Slide check | Units | Two hosts agree on | Two searches agree on | Split |"
    yield "|---|---|---|---|---|---|---|"
    for (piece, n), totals in sums.items():
        for t in (total for total in totals if total.count == "solutions"):
            slide = f"zero in {t.families_at_zero} of {len(t.ends)} families" if t.ends else "none"
            units = f"{t.present} of {t.units or 'an unknown number'}"
            by_two_hosts = sum(number for (hosts, _), number in t.support.items() if len(hosts - {""}) > 1)
            yield f"| {piece} n={n} | {t.value} | {slide} | {units} | {by_two_hosts} | {t.audited} | `{t.name}` |"
    yield ""  # The rest is indented, so that a host's name cannot pass for Markdown.
    for totals in sums.values():
        for name, r in ((total.name, r) for total in totals for r in total.overruled):
            value = f"{r.counts} with the slide part {r.slide}" if r.slide else r.counts
            alone = sum(total.support[frozenset([r.host]), False] for total in totals)
            yield f"    Overruled in unit {r.unit} of {name}: {value}, by {r.search} on {r.host!a}"
            yield f"        Units of that board that rest on that host alone: {alone}"


# Comparing the other files with it.


def shown_counts(path: Path) -> Iterator[tuple[str, str, str, str]]:
    """Each count in a table or a b-file: its piece, its n, what it counts, and its value."""
    if path.name in TABLES:
        header, *rows = filter(None, csv.reader(lines_of(path)))
        for row in rows:
            cells = dict(zip(header, row))
            require(len(header) == len(cells) == len(row) and "n" in cells, f"{path.name} has a malformed row")
            column = f" in column {cells['column']}" if "column" in cells else ""
            for count in sorted(cells.keys() - {"n", "column", "method", "check", "cpu_seconds"}):
                yield TABLES[path.name], cells["n"], count + column, cells[count]
    elif path.name in B_FILES:
        piece, count = B_FILES[path.name]
        for n, term in (line.split() for line in lines_of(path) if line.strip() and not line.startswith("#")):
            yield piece, n, count, term


def known_counts(piece: str, n: int) -> dict[str, int]:
    """From the OEIS for queens, and from formulas for rooks."""
    if piece == "queens":
        return {count: int(terms.split()[n]) for count, terms in OEIS.items() if n < len(terms.split())}
    before = involutions = 1  # the solutions that a reflection in one diagonal leaves unchanged
    for size in range(2, n + 1):
        before, involutions = involutions, involutions + (size - 1) * before
    half_turn, quarter_turn = prod(range(n - n % 2, 0, -2)), prod(range(n - n % 2 - 2, -1, -4))
    return {"solutions": factorial(n), "half_turn": half_turn, "quarter_turn": quarter_turn, "mirror": 2 * involutions}


def check_board(piece: str, n: int, totals: list[SplitSum], shown: list[tuple[str, str, str]]) -> Iterator[str]:
    name, known = f"{piece} n={n}", known_counts(piece, n)
    counts = dict(known)
    for total in totals:
        require(not total.problems, "; ".join(total.problems[:10]))
        # No count is negative, so an unknown number of units lack nothing if they reach a published count.
        if total.present == total.units or (total.units is None and total.value >= known.get(total.count, inf)):
            for count, value in total.counts().items():
                other = counts.setdefault(count, value)
                require(value == other, f"{total.name} adds up to {value} for {count}, but another count gives {other}")
    unbacked = sorted({file for file, count, _ in shown if count not in {*counts, "fundamental"}})
    counts = {count: int(text) for _, count, text in shown} | counts  # those that nothing backs must still fit together
    if columns := [value for count, value in counts.items() if " in column " in count]:
        require(sum(columns) == counts.setdefault("solutions", sum(columns)), f"the columns of {name} do not add up")
    if "solutions" in counts:
        # Burnside's lemma. From n=2, no reflection leaves a solution of queens unchanged.
        unchanged = counts["solutions"] + counts["half_turn"] + 2 * counts["quarter_turn"] + counts.get("mirror", 0)
        counts["fundamental"], remainder = divmod(unchanged, 8) if n >= 2 else (1, 0)
        require(remainder == 0, f"the counts of {name} give no whole number of classes")
    for file, count, text in shown:
        require(text == str(counts[count]), f"{file} gives {text!a} as {count} for {name}, and not {counts[count]}")
    whole = [total for total in totals if total.count == "solutions" and total.present == total.units]
    units = f"the units of {name}"
    yield f"CONFIRMED: all {units} add up to {whole[0].value}" if whole else f"NOT CHECKED: {units}"
    yield from (f"NOT CHECKED: the slide check of {t.name}" for t in whole if t.families_at_zero < len(t.ends))
    yield from (f"NOT CHECKED: {name} in {file}, which no units and no published count back" for file in unbacked)


def check(folder: Path) -> str:
    """Raises at the first problem, and otherwise returns what it has found."""
    page, (sums, facts), shown = "".join(lines_of(folder / PAGE)), add_up(folder), defaultdict(list)
    require(f"\n{IN_DOUBT}" not in page, f"{PAGE} shows a count that is in doubt")
    for path in sorted(folder.iterdir()):
        for piece, n, count, text in shown_counts(path):
            require(0 <= int(n) <= LARGEST[piece], f"{path.name} has n={n}, which cannot be counted")
            shown[piece, int(n)].append((path.name, count, text))
    said = [
        line for board in sorted({*shown, *sums}) for line in check_board(*board, sums.get(board, []), shown[board])
    ]
    require(f"\n{facts}" in page, f"{PAGE} lacks this ledger's facts. If you added recounts, check a fresh copy")
    has_a_row = any("|" in line for line in page.replace(facts, "").split("\n") if not line.startswith("    "))
    require(not has_a_row and page.count("sha256:") == 1, f"{PAGE} has a second table or digest")
    others = sorted({path.name for path in folder.iterdir()} - {*TABLES, *B_FILES, PAGE, "ledger"})
    said.append(f"NOT CHECKED: the rest of {PAGE}, and the files {others!a}")
    return "\n".join([facts, *said, "Only a recount can show that a unit's own count is true."])


if __name__ == "__main__":
    try:
        print(check(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent))
    except UNSOUND as error:
        print(f"PROBLEM: {error}\nNothing is confirmed.")
        sys.exit(1)
