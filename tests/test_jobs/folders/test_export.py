import json
import os
import shutil
import subprocess
import sys

import pytest
import stored
from support import FIXTURES, QUEENS, contents, nqueens, solutions

import jobs

SPLIT = "shared-lists.1/n=16"


def check_script(folder):
    """Isolated, and without the site packages, so that it can import nothing of the project."""
    return subprocess.run([sys.executable, "-I", "-S", folder / "check.py"], capture_output=True, text=True)


def test_an_export_is_a_certificate(counted, tmp_path):
    to, before = tmp_path / "export", contents(counted)
    assert json.loads(nqueens("export", "--out", counted, "--to", to, "--json").stdout)["ok"]
    assert contents(counted) == before
    assert (stored.units(to), solutions(to)) == (stored.units(counted), solutions(counted))
    page = (to / "CERTIFICATE.md").read_text()
    assert "| queens n=8 | 92 | none | 4 | 0 | 0 | `first-row.1/n=8` | stands: matches OEIS" in page
    recipe = next(line for line in page.splitlines() if "--unit" in line).split()[1:]
    assert "recounted 1 of" in nqueens(*recipe, "--workers", 1, cwd=to).stdout
    assert jobs.export(counted, to).ok
    assert "1 of" in jobs.verify(to, sample=0).checked[-1]
    with pytest.raises(ValueError, match="name another"):
        jobs.export(counted, os.path.join(counted, "."))


def test_the_first_screen_and_the_script_need_nothing_else(tmp_path, pool):
    out, to = shutil.copytree(FIXTURES / "format-3-disputed", tmp_path / "out"), tmp_path / "export"
    assert not jobs.export(out, to)
    first_screen = "\n".join((to / "CERTIFICATE.md").read_text().splitlines()[:10])
    assert f"unit 3 of {SPLIT} is disputed" in first_screen
    assert "**IN DOUBT**" in first_screen
    assert f"PROBLEM: unit 3 of {SPLIT} is disputed" in check_script(to).stdout

    jobs.count(16, min_n=16, out=out)
    jobs.verify(out, n=16, unit=0, quick=True)
    assert jobs.export(out, to)
    assert (
        f"| queens n=16 | {QUEENS[16]} | holds | 10 | 2 | 1 | `{SPLIT}` | stands" in (to / "CERTIFICATE.md").read_text()
    )
    ended = check_script(to)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert f"{SPLIT}: 10 of 10 units add up to {QUEENS[16]}" in ended.stdout
    assert f"{SPLIT}, family 8: slide check 0" in ended.stdout

    for number, (tamper, complaint) in enumerate(
        [
            (lambda copy: stored.miscount(copy, SPLIT, 5), "should have 10 units that add up to"),
            (lambda copy: stored.drop(copy, SPLIT, 5), "should have 10 units"),
            (lambda copy: stored.forge(copy, SPLIT, 5, slide=1), "fails in family"),
            (lambda copy: (copy / "ledger/9.txt").write_text("result\tjunk\n"), "the checksum is wrong"),
        ]
    ):
        tamper(copy := shutil.copytree(to, tmp_path / str(number)))
        ended = check_script(copy)
        assert (ended.returncode, complaint in ended.stdout) == (1, True), ended.stdout


def test_a_b_file_starts_at_its_offset_has_no_gap_and_says_what_it_lacks(counted, tmp_path, pool):
    to = tmp_path / "export"
    said = str(jobs.export(counted, to))
    assert not (to / "b000170.txt").exists()
    assert "b000170.txt is not written, since it lacks n=0, 9..11" in said
    assert (to / "b002562.txt").read_text() == "1 1\n2 0\n3 0\n4 1\n5 2\n6 1\n7 6\n8 12\n"
    assert "b002562.txt leaves out n=12, since it lacks n=9..11" in said

    jobs.count(11, min_n=0, out=counted)
    assert "lacks" not in str(jobs.export(counted, to))
    assert (to / "b000170.txt").read_text().splitlines()[::12] == ["0 1", "12 14200"]

    stored.append(counted, stored.made_up("first-row.1/n=5", 0, "8,0,0", "stack-twin"))
    assert not jobs.export(counted, to)
    assert (to / "b000170.txt").read_text().splitlines()[-1] == "4 2"


@pytest.mark.parametrize("name", ["CERTIFICATE.md", "b002562.txt", "check.py"])
@pytest.mark.parametrize("exported_before", [False, True])
def test_an_export_destroys_no_file_that_it_did_not_write(name, exported_before, counted, tmp_path):
    (to := tmp_path / "export").mkdir()
    if exported_before:
        jobs.export(counted, to)
    with open(to / name, "a") as file:
        file.write("27 29363495934315694\n")
    (to / "b000170.txt").write_text("mine")
    before = contents(to)
    assert f"{name} is not as an export wrote it" in jobs.export(counted, to).problems[0]
    assert [contents(to)[kept] for kept in (name, "b000170.txt")] == [before[name], b"mine"]
    assert stored.units(to) == stored.units(counted)


def test_an_export_keeps_the_fresh_count_of_its_copy(tmp_path, pool):
    to = shutil.copytree(FIXTURES / "format-2-unfinished", tmp_path / "copy")
    (out := tmp_path / "out").mkdir()
    old_lines = (to / "ledger.txt").read_text().splitlines(keepends=True)
    (out / "ledger.txt").write_text("".join(line for line in old_lines if not line.startswith("fresh")))
    assert "a fresh count has 4 of 16 units" in str(jobs.export(out, to))
    assert jobs.count(17, min_n=17, fresh=True, out=to).solutions[0] == QUEENS[17]
    assert len(pool.counted) == 30


def test_rows_that_have_outlived_their_units_are_copied(counted, tmp_path, pool):
    shutil.rmtree(counted / "ledger")
    jobs.count(9, min_n=9, out=counted)
    assert jobs.export(counted, tmp_path / "copy")
    assert solutions(tmp_path / "copy") == solutions(counted)
    assert "n=1..8, 12: in the tables, but no units are stored" in (tmp_path / "copy/CERTIFICATE.md").read_text()
