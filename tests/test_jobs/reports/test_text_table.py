import pytest
from support import ROOT

from jobs.reports.text_table import text_table
from jobs.tables.folder import Tables
from jobs.tables.rows import check_row
from nqueens_core import published


@pytest.mark.parametrize(("max_n", "shows_turns"), [(15, True), (18, True), (23, False)])
def test_the_table_fits_80_columns(max_n, shows_turns):
    rows = Tables(ROOT / "results" / "sample").sorted_rows("queens", range(max_n + 1))
    lines = text_table("queens", rows).splitlines()
    assert max(map(len, lines)) <= 80
    assert ("half_turn" in lines[0]) == shows_turns
    assert lines[-1].split()[:2] == [str(max_n), str(published.QUEENS.values[max_n])]


@pytest.mark.parametrize(("n", "excess", "word"), [(29, 0, "claim"), (29, 8, "DIFFERS"), (30, 0, "-")])
def test_the_short_check_claims_no_more_than_was_checked(n, excess, word):
    half, quarter = published.QUEENS_HALF_TURN.values[n], published.QUEENS_QUARTER_TURN.values[n]
    solutions = published.QUEENS_CLAIMED.get(n, 8 * 10**20 - half - 2 * quarter) + excess
    row = {"n": n, "solutions": solutions, "half_turn": half, "quarter_turn": quarter}
    row |= {"check": " + ".join(check_row("queen", row)), "fundamental": solutions // 8, "method": "shared-lists"}
    line = text_table("queens", [row | {"cpu_seconds": 315360000.125}]).splitlines()[1]
    assert word in line.split()
    assert len(line) <= 80
