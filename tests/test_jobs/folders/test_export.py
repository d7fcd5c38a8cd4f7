import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import pytest
import stored
from support import FIXTURES, QUEENS, contents, nqueens, solutions

import jobs
from jobs.certificate import check
from jobs.commands.batch import export

SPLIT = "shared-lists.1/n=16"


def check_script(folder):
    """Isolated, and without the site packages, so that it can import nothing of the project."""
    return subprocess.run([sys.executable, "-I", "-S", folder / "check.py"], capture_output=True, text=True)


@pytest.mark.slow
def test_an_export_is_a_certificate(counted, tmp_path):
    to, before = tmp_path / "export", contents(counted)
    assert json.loads(nqueens("export", "--out", counted, "--to", to, "--json").stdout)["ok"]
    assert contents(counted) == before
    assert (stored.units(to), solutions(to)) == (stored.units(counted), solutions(counted))
    page = (to / "CERTIFICATE.md").read_text(encoding="utf-8")
    assert "| queens n=8 | 92 | none | 4 of 4 | 0 | 0 | `first-row.1/n=8` |\n" in page
    assert "queens n=1..8, 12: matches OEIS" in page
    recipe = next(line for line in page.splitlines() if "--unit" in line).split()[1:]
    assert "recounted 1 of" in nqueens(*recipe, "--workers", 1, cwd=to).stdout
    assert jobs.export(counted, to).ok
    assert "1 of" in jobs.verify(to, sample=0).checked[-1]
    with pytest.raises(ValueError, match="name another"):
        jobs.export(counted, os.path.join(counted, "."))


@pytest.mark.slow
def test_a_certificates_first_screen_and_its_script_show_a_dispute_and_its_end(tmp_path, pool):
    out, to = shutil.copytree(FIXTURES / "format-3-disputed", tmp_path / "out"), tmp_path / "export"
    assert not jobs.export(out, to)
    first_screen = "\n".join((to / "CERTIFICATE.md").read_text(encoding="utf-8").splitlines()[:10])
    assert f"unit 3 of {SPLIT} is disputed" in first_screen
    assert "**IN DOUBT**" in first_screen
    assert "PROBLEM: CERTIFICATE.md shows a count that is in doubt" in check_script(to).stdout

    jobs.count(16, min_n=16, out=out)
    jobs.verify(out, n=16, unit=0, quick=True)
    assert jobs.export(out, to)
    row = f"| queens n=16 | {QUEENS[16]} | zero in 3 of 3 families | 10 of 10 | 2 | 1 | `{SPLIT}` |"
    assert row in (to / "CERTIFICATE.md").read_text(encoding="utf-8")
    ended = check_script(to)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert f"CONFIRMED: all the units of queens n=16 add up to {QUEENS[16]}" in ended.stdout


def test_an_export_fails_if_check_py_fails_on_what_it_wrote(counted, tmp_path, monkeypatch):
    monkeypatch.setitem(check.OEIS, "solutions", check.OEIS["solutions"].replace(" 92 ", " 100 "))
    with pytest.raises(jobs.Failure, match="there are problems"):
        export.execute(Namespace(out=counted, to=tmp_path / "export", json=False, quiet=True))
    (problem,) = jobs.export(counted, tmp_path / "export").problems
    assert problem.startswith("check.py fails on the copy: first-row.1/n=8 adds up to 92")


def test_exporting_again_brings_a_certificate_of_release_0_4_0_up_to_date(tmp_path, unpublished):
    unpublished(16)
    out, to = (shutil.copytree(FIXTURES / "certificate-0.4.0", tmp_path / name) for name in ("out", "export"))
    digest = re.search(r"sha256:\w+", (to / "CERTIFICATE.md").read_text(encoding="utf-8"))[0]
    assert jobs.verify(out, sample=0)
    assert jobs.export(out, to)
    assert (stored.results(to), solutions(to)) == (stored.results(out), {8: QUEENS[8], 16: QUEENS[16]})
    assert (to / "check.py").read_text(encoding="utf-8") == Path(check.__file__).read_text(encoding="utf-8")
    said = check.check(to)
    assert digest in said
    assert "CONFIRMED: all the units of queens n=16" in said


def test_the_page_gives_the_dates_the_hours_the_hosts_the_digest_and_what_the_audit_rules_out(tmp_path, pool):
    out, to, hosts = tmp_path / "out", tmp_path / "export", ["node-1", "<b>|#"]
    pool.tamper = lambda task, result: result._replace(cpu_seconds=3600)
    jobs.count(12, min_n=12, out=out, method="color-split")
    stored.edit(out, lambda r: r._replace(host=hosts[r.unit == "0"], time=1_700_000_000 + 86400 * int(r.unit)))
    split = "color-split.1/n=12"
    stored.append(
        out, *(stored.made_up(split, unit, stored.count(out, split, unit), "scalar", cpu=0) for unit in (1, 2))
    )
    assert jobs.export(out, to)
    page = (to / "CERTIFICATE.md").read_text(encoding="utf-8")
    assert f"{split}: 5.00 core-hours, 2023-11-14 to 2023-11-18\n" in page
    assert "\n        1 unit on <b>|#\n        4 units on node-1\n" in page
    assert "rules out a fault in more than 78% of the units, with 95% confidence" in page  # 0.22 ** 2 is 0.05
    lines = (line for path in stored.files(to) for line in path.read_bytes().splitlines(True))
    assert (
        f"sha256:{hashlib.sha256(b''.join(line for line in lines if line.startswith(b'result'))).hexdigest()}" in page
    )

    stored.append(out, stored.made_up(split, 1, 8, "lists", host="node-9"))
    assert jobs.export(out, to)
    page = (to / "CERTIFICATE.md").read_text(encoding="utf-8")
    assert f"Overruled in unit 1 of {split}: 8, by lists on 'node-9'\n" in page
    assert "rules out" not in page


@pytest.mark.parametrize("inside", ["ledger", "ledger/copy"])
def test_an_export_into_a_ledger_is_refused(inside, counted):
    before = contents(counted)
    with pytest.raises(ValueError, match="inside the ledger"):
        jobs.export(counted, counted / inside)
    assert contents(counted) == before


def test_a_b_file_starts_at_its_offset_has_no_gap_and_says_what_it_lacks(counted, tmp_path, pool):
    to = tmp_path / "export"
    said = str(jobs.export(counted, to))
    assert not (to / "b000170.txt").exists()
    assert "b000170.txt is not written, since it lacks n=0, 9..11" in said
    assert (to / "b002562.txt").read_text(encoding="utf-8") == "1 1\n2 0\n3 0\n4 1\n5 2\n6 1\n7 6\n8 12\n"
    assert "b002562.txt leaves out n=12, since it lacks n=9..11" in said

    jobs.count(11, min_n=0, out=counted)
    assert "lacks" not in str(jobs.export(counted, to))
    assert (to / "b000170.txt").read_text(encoding="utf-8").splitlines()[::12] == ["0 1", "12 14200"]

    stored.append(counted, stored.made_up("first-row.1/n=5", 0, "8,0,0", "stack-twin"))
    assert not jobs.export(counted, to)
    assert (to / "b000170.txt").read_text(encoding="utf-8").splitlines()[-1] == "4 2"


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


def test_an_export_of_an_export_can_be_brought_up_to_date_from_the_original(counted, tmp_path, pool):
    assert jobs.export(counted, tmp_path / "backup")
    assert jobs.export(tmp_path / "backup", tmp_path / "certificate")
    jobs.count(9, out=counted)
    assert jobs.export(counted, tmp_path / "certificate")


def test_an_export_keeps_the_fresh_count_of_its_copy(tmp_path, pool):
    to = shutil.copytree(FIXTURES / "format-2-unfinished", tmp_path / "copy")
    (out := tmp_path / "out").mkdir()
    old_lines = (to / "ledger.txt").read_text(encoding="utf-8").splitlines(keepends=True)
    (out / "ledger.txt").write_text("".join(line for line in old_lines if not line.startswith("fresh")))
    assert "a fresh count has 4 of 16 units" in str(jobs.export(out, to))
    assert jobs.count(17, min_n=17, fresh=True, out=to).solutions[0] == QUEENS[17]
    assert len(pool.counted) == 30


def test_rows_that_have_outlived_their_units_are_copied(counted, tmp_path, pool):
    shutil.rmtree(counted / "ledger")
    jobs.count(9, min_n=9, out=counted)
    assert jobs.export(counted, tmp_path / "copy")
    assert solutions(tmp_path / "copy") == solutions(counted)
    assert "NOT CHECKED: queens n=8 in queens_first_row.csv" in check.check(tmp_path / "copy")
    assert "n=1..8, 12: in the tables, but no units are stored" in (tmp_path / "copy/CERTIFICATE.md").read_text(
        encoding="utf-8"
    )
