"""What a referee is told about units, by check.py and by units.md, beside the plans that the product counts by."""

import math
import re
from importlib.resources import files

import oracle
import pytest
import stored

from jobs.certificate import check
from nqueens_core import published
from nqueens_core.counting.classes import rook_classes
from nqueens_core.counting.first_row import search
from nqueens_core.counting.registry import SPLITS, plan_named, searches_of
from nqueens_core.limits import MOST_COUNTED

PREFIX_SPLITS = "half-turn.1", "quarter-turn.1", "first-row.1", "rook-first-row.1"


@pytest.mark.parametrize("n", [*range(27), *(pytest.param(n, marks=pytest.mark.slow) for n in range(27, 33))])
def test_check_py_works_out_the_same_units_and_families_as_the_plans(n):
    families = plan_named(f"shared-lists.1/n={n}").families
    assert check.family_ends(n) == {w: units.stop for w, units in families.items()}
    assert all(w - 2 in families for w in list(families)[1:])  # so a family starts where that of w - 2 ends
    for split in PREFIX_SPLITS:
        assert check.units_by_first_rows(split.removesuffix(".1"), n) == plan_named(f"{split}/n={n}").units


@pytest.mark.parametrize("split", SPLITS)
def test_check_py_reads_a_result_of_each_search_of_a_split(split):
    for search_name in searches_of(plan_named(f"{split}/n=8")):
        line = stored.line_of(*stored.made_up(f"{split}/n={MOST_COUNTED['queen']}", 0, 8, search_name))
        assert check.RESULT.fullmatch(line.strip())
    assert check.OWN_SEARCH.get(split.removesuffix(".1"), "stack") == SPLITS[split].search


def test_check_py_has_the_same_published_counts_as_the_product():
    for count, values in [
        ("solutions", published.QUEENS.values),
        ("half_turn", {0: 1} | published.QUEENS_HALF_TURN.values),
        ("quarter_turn", published.QUEENS_QUARTER_TURN.values),
    ]:
        assert dict(enumerate(map(int, check.OEIS[count].split()))) == values
    assert {piece.removesuffix("s"): n for piece, n in check.LARGEST.items()} == MOST_COUNTED


def test_check_py_finds_the_same_classes_of_rooks_as_the_product():
    for n in [*range(40), MOST_COUNTED["rook"]]:
        classes = rook_classes(n, math.factorial(n))
        with pytest.raises(ValueError, match=f"and not {classes}$"):
            check.check_board("rooks", n, [], [check.Shown("rooks.csv", "rooks", n, "fundamental", 0)])


# These three follow the last section of units.md, and use no code of the project.


def specified_plan(split, n):
    """The numbers d, m and P."""
    depths = {"half-turn.1": (n - 16) // 4, "quarter-turn.1": 1, "first-row.1": (3 * n - 34) // 5}
    d = max(1, n - 10 if split == "rook-first-row.1" else depths[split])
    return d, (n + 1) // 2, math.prod(range(n - d + 1, n))


def specified_columns(split, n, unit):
    d, _, p = specified_plan(split, n)
    columns, x = [unit // p], unit % p
    for r in range(1, d):
        columns.append([c for c in range(n) if c not in columns][x % (n - r)])
        x //= n - r
    return columns


def specified_counts(split, n, unit):
    turn = {"half-turn.1": lambda r, c: (n - 1 - r, n - 1 - c), "quarter-turn.1": lambda r, c: (c, n - 1 - r)}
    piece = "rook" if split == "rook-first-row.1" else "queen"

    def completions(open_rows):
        """`open_rows` has the columns that each empty row may still take."""
        if not open_rows:
            return 1
        row, found = min(open_rows, key=lambda r: len(open_rows[r])), 0
        for column in open_rows[row]:
            images = [(row, column)]
            while split in turn and turn[split](*images[-1]) != images[0]:
                images.append(turn[split](*images[-1]))
            rest = dict(open_rows)
            for r, c in images:
                if c not in rest.pop(r, ()):
                    break
                rest = {q: [d for d in free if not oracle.attack((r, c), (q, d), piece)] for q, free in rest.items()}
            else:
                found += completions(rest)
        return found

    if n == 0:
        return (1,)
    columns = specified_columns(split, n, unit)
    solutions = completions({r: columns[r : r + 1] or range(n) for r in range(n)})
    weight = 1 if n % 2 and columns[0] == n // 2 else 2
    return tuple(weight * solutions if place == columns[0] else 0 for place in range((n + 1) // 2))


@pytest.mark.parametrize("split", PREFIX_SPLITS)
def test_units_md_gives_a_unit_the_same_first_rows_as_the_plan(split):
    for n in range(1, 33):
        plan, (_, m, p) = plan_named(f"{split}/n={n}"), specified_plan(split, n)
        assert plan.units == m * p
        for unit in [*range(0, plan.units, 1 + plan.units // 37), plan.units - 1]:
            assert plan.describe(unit).columns == specified_columns(split, n, unit)


@pytest.mark.slow
@pytest.mark.parametrize(("split", "largest"), list(zip(PREFIX_SPLITS, (13, 17, 8, 6), strict=True)))
def test_a_counter_written_from_units_md_agrees_on_every_unit_of_small_boards(split, largest):
    for n in range(largest + 1):
        plan = plan_named(f"{split}/n={n}")
        for unit in range(plan.units):
            assert search.count(plan.describe(unit)) == specified_counts(split, n, unit)


@pytest.mark.soak
@pytest.mark.timeout(900)
def test_a_counter_written_from_units_md_agrees_with_its_half_turn_example():
    text = (files("jobs") / "certificate" / "units.md").read_text(encoding="utf-8")
    example = re.search(r"turn.1/n=(\d+)` has (\d+) units. Unit (\d+) has the columns (.*), and .* to (\d+)", text)
    n, units, unit, count = map(int, example.group(1, 2, 3, 5))
    plan, counts = plan_named(f"half-turn.1/n={n}"), specified_counts("half-turn.1", n, unit)
    assert (plan.units, f"[{example[4]}]") == (units, str(specified_columns("half-turn.1", n, unit)))
    assert (sum(counts), counts) == (count, search.count(plan.describe(unit)))
