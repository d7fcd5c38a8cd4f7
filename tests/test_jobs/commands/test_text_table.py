import pytest
from support import ROOT

from jobs.commands.text_table import text_table
from jobs.tables.folder import Tables
from nqueens_core import published


@pytest.mark.parametrize(("max_n", "shows_turns"), [(15, True), (18, True), (23, False)])
def test_the_table_fits_80_columns(max_n, shows_turns):
    rows = Tables(ROOT / "results" / "sample").sorted_rows("queens", range(max_n + 1))
    lines = text_table("queens", rows).splitlines()
    assert max(map(len, lines)) <= 80
    assert ("half_turn" in lines[0]) == shows_turns
    assert lines[-1].split()[:2] == [str(max_n), str(published.QUEENS.values[max_n])]


def test_the_printed_check_is_one_word_and_a_record_fits_80_columns():
    row = dict.fromkeys(("solutions", "fundamental", "half_turn", "quarter_turn"), 10**20)
    row |= {"n": 30, "method": "shared-lists", "check": "estimate + slide check holds", "cpu_seconds": 315360000.125}
    line = text_table("queens", [row]).splitlines()[1]
    assert line.split()[-1] == "estimate"
    assert len(line) <= 80
