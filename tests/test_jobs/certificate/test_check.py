"""check.py, on honest exports and on those that a claimant has tampered with."""

import hashlib
import random
import re
import shutil
import subprocess
import sys

import pytest
import stored
from support import FIXTURES, QUEENS, remove

import jobs
from jobs.certificate import check
from nqueens_core import published
from nqueens_core.counting.job import Job
from nqueens_core.counting.registry import plan_named, search_of

SPLIT, COUNT, PAGE = "shared-lists.1/n=16", QUEENS[16], "CERTIFICATE.md"
FALSE_Q30 = "337768081243291840000"


@pytest.fixture(scope="module")
def exported_once(tmp_path_factory):
    out = shutil.copytree(FIXTURES / "format-3", tmp_path_factory.mktemp("counted") / "out")
    stored.append(out, *stored.records(FIXTURES / "format-3-disputed")[:-2])
    mended = stored.units(out)[SPLIT, 3]._replace(counts=2955072, host="node-1", code=stored.units(out)[SPLIT, 0].code)
    stored.edit(out, lambda r: mended if (r.split, r.unit) == (SPLIT, "3") else r)
    assert jobs.export(out, out.with_name("export"))
    return out.with_name("export")


@pytest.fixture
def folder(exported_once, tmp_path):
    """Queens n=8, 9, 10 and 16, and rooks n=5 and 25."""
    return shutil.copytree(exported_once, tmp_path / "export")


@pytest.fixture
def unpublished_16(unpublished):
    """Then n=16 stands for a record, which no published count protects."""
    unpublished(16)


def renew_facts(folder):
    """As a claimant would. Otherwise the page would hide every other check."""
    (folder / PAGE).write_text(f"# Counts\n\n{check.add_up(folder)[1]}", encoding="utf-8")


def passes(folder):
    renew_facts(folder)
    return check.check(folder)


def fails(folder):
    renew_facts(folder)
    with pytest.raises(ValueError, match=r"\w") as raised:
        check.check(folder)
    return str(raised.value)


def replace(path, pattern, new):
    text, times = re.subn(pattern, new, path.read_text(encoding="utf-8"))
    assert times
    path.write_text(text, encoding="utf-8")


def add_line(path, line):
    with path.open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")


def claim(folder, count):
    """Change the count of n=16 in the table, and its classes too."""
    replace(folder / "queens.csv", f"{COUNT},1846955", f"{count},{1846955 + (count - COUNT) // 8}")


def again(folder, unit, change=0, **changes):
    """Another result for a unit of n=16. Only the search `lists` gives a slide part."""
    first = stored.units(folder)[SPLIT, unit]
    result = first._replace(counts=stored.plus(first.counts, change), time=len(stored.files(folder)), **changes)
    stored.append(folder, result if result.search == "lists" else result._replace(slide=""))


# Honest folders.


def test_an_honest_export_passes_and_says_what_was_not_checked(folder, unpublished_16):
    said = check.check(folder)
    assert f"CONFIRMED: all the units of queens n=16 add up to {COUNT}" in said
    assert re.findall(r"CONFIRMED: all the units of (\w+ n=\d+)", said) == [
        *(f"queens n={n}" for n in (8, 10, 16)),
        "rooks n=5",
    ]
    for unchecked in ("the units of queens n=9", "the units of rooks n=25", "the rest of .* 'queens.parquet'"):
        assert re.search(f"NOT CHECKED: {unchecked}", said)


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.glob("format-*")))
def test_check_py_and_export_agree_on_each_stored_folder(name, tmp_path):
    report = jobs.export(shutil.copytree(FIXTURES / name, tmp_path / "out"), tmp_path / "export")
    assert report.ok == (name != "format-3-disputed")
    assert any("check.py fails" in problem for problem in report.problems) != report.ok


def made_up_count(n):
    """The records of a default run, with each published total in one unit."""
    job = Job.choose("queen", n)
    totals = published.QUEENS, published.QUEENS_HALF_TURN, published.QUEENS_QUARTER_TURN
    yield "job", "queen", n, job.method, int(job.by_first_row), " ".join(map(":".join, job.splits)), "0/1"
    for plan, total in zip(job.plans.values(), totals, strict=True):
        for unit in range(plan.units):
            count = total.values[n] if unit == 0 else 0
            yield stored.made_up(plan.split, unit, count, search_of(plan), slide=0 if plan.families else "")


@pytest.mark.slow
def test_an_export_up_to_n_24_passes_until_any_b_file_is_changed(tmp_path, pool):
    out, to = tmp_path / "out", tmp_path / "export"
    jobs.count(12, min_n=0, out=out)
    jobs.count(5, min_n=0, piece="rook", out=out)
    stored.append(out, *(record for n in range(13, 25) for record in made_up_count(n)))
    assert jobs.export(out, to)
    assert "CONFIRMED: all the units of queens n=24" in passes(to)
    assert {path.name for path in to.glob("b*.txt")} == check.B_FILES.keys()
    for name in check.B_FILES:
        honest = (to / name).read_bytes()
        replace(to / name, r"\n5 \d+", r"\n5 999")
        assert fails(to).startswith(f"{name} gives '999'")
        (to / name).write_bytes(honest)


@pytest.mark.slow
@pytest.mark.parametrize("mender", ["node-1", "node-2"])
def test_a_new_count_passes_once_run_has_mended_a_slip(mender, tmp_path, pool, unpublished_16):
    out, pool.host = tmp_path / "out", "node-1"
    jobs.count(16, min_n=16, out=out, method="shared-lists")
    stored.edit(out, lambda r: r._replace(slide=1) if (r.split, r.unit) == (SPLIT, "0") else r)
    pool.host = mender
    jobs.count(16, min_n=16, out=out)
    assert jobs.export(out, tmp_path / "export")
    assert "CONFIRMED: all the units of queens n=16" in passes(tmp_path / "export")


@pytest.mark.slow
def test_the_exported_script_runs_alone_and_exits_by_its_verdict(folder, tmp_path):
    def run(script, *arguments):
        return subprocess.run([sys.executable, "-I", "-S", script, *arguments], capture_output=True, text=True)

    assert run(folder / "check.py").returncode == 0
    claim(folder, COUNT + 8)
    assert run(folder / "check.py").returncode == 1
    add_line(folder / "queens.csv", "30,1")
    ended = run(shutil.copy(folder / "check.py", tmp_path), folder)
    assert "CONFIRMED" not in ended.stdout
    assert (ended.returncode, "PROBLEM: queens.csv has a malformed row" in ended.stdout) == (1, True)


@pytest.mark.parametrize(
    ("file", "true", "false", "problem"),
    [
        ("queens.csv", "724,92", "732,93", "queens.csv gives '93' as fundamental for queens n=10, and not 92"),
        ("queens.csv", "1846955", "1846956", "queens.csv gives '1846956' as fundamental for queens n=16"),
        ("queens.csv", str(COUNT), str(COUNT + 2), "the counts of queens n=16 give no whole number of classes"),
        ("queens_first_row.csv", "8,7,4", "8,7,5", "the columns of queens n=8 do not add up"),
    ],
)
def test_a_row_that_outlived_its_units_is_not_checked_and_fails_only_if_false(
    file, true, false, problem, folder, unpublished_16
):
    remove(folder, "ledger/*.txt")
    said = passes(folder)
    assert "CONFIRMED" not in said
    assert "NOT CHECKED: queens n=16 in queens.csv" in said
    assert "NOT CHECKED: queens n=8 in queens_first_row.csv" in said
    replace(folder / file, true, false)
    assert fails(folder).startswith(problem)


# False counts.


@pytest.mark.parametrize(
    ("file", "true", "false"),
    [
        ("queens.csv", f"16,{COUNT}", f"16,{COUNT + 8}"),
        ("queens.csv", "1846955", "1846956"),
        ("queens.csv", "1846955,3000", "1846955,3008"),
        ("queens.csv", "3000,64", "3000,68"),
        ("queens.csv", "9,352", "9,360"),
        ("queens_first_row.csv", "8,7,4", "8,7,5"),
        ("queens_first_row.csv", "9,4,54", "9,4,55"),
        ("rooks.csv", "120,23", "120,24"),
        ("rooks.csv", "25,155", "25,255"),
    ],
)
def test_a_count_that_was_changed_in_one_file_fails(file, true, false, folder, unpublished_16):
    replace(folder / file, true, false)
    assert fails(folder).startswith(f"{file} gives '")


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (f"n=16 . {COUNT}", f"n=16 | {COUNT + 8}"),
        (f"queens n=16 . {COUNT}", f"Q(16) | {COUNT + 8}"),
        (r"(n=8 . 92 .) none", r"\1 holds"),
        (r"\| \d+ \| `shared-lists", "| 10 | `shared-lists"),
        (r"\d+( \| \d+ \| `shared-lists)", r"10\1"),
        (r"(?m)^. rooks n=5.*\n", ""),
        (r"(?m)^(. rooks n=5.*\n)", rf"\1| Q(30) | {FALSE_Q30} |\n"),
        (r"\Z", f"\n| Board | Solutions |\n|---|---|\n| Q(30) | {FALSE_Q30} |\n"),
        (r"sha256:\w+", ""),
        (r"\Z", "    sha256:0123\n"),
    ],
    ids=["count", "label", "slide", "audit", "hosts", "lost row", "new row", "new table", "no digest", "two digests"],
)
def test_a_page_that_was_changed_fails(true, false, folder, unpublished_16):
    check.check(folder)
    replace(folder / PAGE, true, false)
    with pytest.raises(ValueError, match=f"^{PAGE} "):
        check.check(folder)


@pytest.mark.parametrize(("file", "line"), [("queens_first_row.csv", "30,0,{}"), ("b000170.txt", "30 {}")])
@pytest.mark.parametrize("split", ["color-split.1", "color-split-by-first-row.1", "half-turn.1"])
def test_a_new_count_is_not_confirmed_without_all_its_units(file, line, split, folder):
    stored.append(folder, stored.made_up(f"{split}/n=30", 0, FALSE_Q30, search_of(plan_named(f"{split}/n=30"))))
    add_line(folder / file, line.format(FALSE_Q30))
    said = passes(folder)
    assert f"NOT CHECKED: the units of queens n=30\nNOT CHECKED: queens n=30 in {file}" in said


def test_a_number_of_classes_that_nothing_backs_is_named(folder):
    add_line(folder / "b002562.txt", "30 8")
    assert "NOT CHECKED: queens n=30 in b002562.txt" in passes(folder)


def test_a_deleted_family_is_not_confirmed_though_every_count_was_adjusted(folder, unpublished_16):
    claim(folder, COUNT - stored.count(folder, SPLIT, 9))
    stored.drop(folder, SPLIT, 9)  # the whole of family 12
    said = passes(folder)
    assert "| zero in 2 of 3 families | 9 of 10 |" in said
    assert "NOT CHECKED: the units of queens n=16\nNOT CHECKED: queens n=16 in queens.csv" in said


def test_a_unit_that_has_only_an_audit_is_not_there(folder, unpublished_16):
    stored.forge(folder, SPLIT, 5, search="scalar", slide="")
    assert "NOT CHECKED: the units of queens n=16" in passes(folder)


def test_a_total_that_gives_no_whole_number_of_classes_fails(folder, unpublished_16):
    stored.miscount(folder, SPLIT, 5, change=2)
    claim(folder, COUNT + 2)
    assert fails(folder) == "the counts of queens n=16 give no whole number of classes"


@pytest.mark.parametrize("split", [SPLIT, "half-turn.1/n=16", "rook-first-row.1/n=5"])
def test_units_that_contradict_a_published_count_fail(split, folder):
    stored.miscount(folder, split, 0)
    assert f"{split} adds up to" in fails(folder)


def test_units_of_color_split_back_their_columns_only_if_they_add_up_to_the_published_count(folder):
    unbacked = "NOT CHECKED: queens n=9 in queens_first_row.csv"
    assert unbacked not in passes(folder)
    stored.miscount(folder, "color-split-by-first-row.1/n=9", 0)
    assert unbacked in passes(folder)
    assert not jobs.export(folder, folder.with_name("copy"))
    with pytest.raises(ValueError, match="shows a count that is in doubt"):
        check.check(folder.with_name("copy"))


def test_two_whole_counts_that_differ_by_column_fail(folder):
    stored.append(folder, stored.made_up("color-split-by-first-row.1/n=8", 0, "16,8,32,36", "join"))
    assert "adds up to 4 for solutions in column 0, but another count gives 8" in fails(folder)


def test_columns_that_do_not_add_up_to_their_count_fail(folder):
    stored.forge(folder, "first-row.1/n=8", 0, "0,0,0,0,8")
    remove(folder, "queens_first_row.*")
    assert "the columns of queens n=8 do not add up" in fails(folder)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("n,solutions,solutions\n8,93,92\n", "more than one column solutions"),
        ("n,solutions\n8,92,93\n", "a malformed row"),
        ("n,solutions\n8,9.2E+01\n", "'9.2E+01' as solutions, which is not plain digits"),
        ("size,solutions\n8,93\n", "no line that names the columns n and solutions"),
        ("n,solutions\n33,92\n", "n=33, which cannot be counted"),
        ("n,solutions\n-20,92\n", "n=-20, which cannot be counted"),
    ],
)
def test_a_table_that_could_be_misread_fails(text, problem, folder):
    (folder / "queens.csv").write_text(text, encoding="utf-8")
    assert fails(folder) == f"queens.csv has {problem}"


@pytest.mark.parametrize("line", ["30", "30 1 2", "30 many"])
def test_a_b_file_that_cannot_be_read_is_named(line, folder):
    add_line(folder / "b000170.txt", line)
    assert fails(folder).startswith("b000170.txt has ")


def as_a_user_saves_it(text, rng):
    header, *rows = (line.split(",") for line in text.splitlines())
    header = [rng.choice([name, name.upper(), f" {name.replace('_', ' ')}"]) for name in header]
    for name in rng.sample(["note", "", "ratio", "column"], rng.randrange(4)):
        place = rng.randrange(len(header) + 1)
        header.insert(place, name)
        for row in rows:
            row.insert(place, rng.choice(["checked", "", "0.5", "7", '"a, b; c"']))
    lines = [rng.choice(["Counts of 2027", ""]), *map(rng.choice(",;\t|").join, [header, *rows, [""] * len(header)])]
    return rng.choice(["\n", "\r\n"]).join(lines)


@pytest.mark.parametrize("seed", range(12))
def test_a_table_that_status_reads_is_read_alike_and_stops_no_export(seed, folder, exported_once):
    saved = as_a_user_saves_it((folder / "queens.csv").read_text(encoding="utf-8"), random.Random(seed))
    (folder / "queens.csv").write_bytes(saved.encode())
    assert jobs.export(exported_once.with_name("out"), folder)
    assert (folder / "queens.csv").read_bytes() == saved.encode()
    replace(folder / "queens.csv", str(COUNT), str(COUNT + 8))
    assert fails(folder).startswith(f"queens.csv gives '{COUNT + 8}' as solutions")


# The ledger.


def test_a_count_below_zero_never_stands(folder, unpublished_16):
    claim(folder, COUNT - stored.count(folder, SPLIT, 5) - 8)
    stored.forge(folder, SPLIT, 5, -8)
    assert fails(folder) == f"unit 5 of {SPLIT} is disputed"


@pytest.mark.parametrize(("unit", "problem"), [(10, "does not exist"), (5, "is disputed")])
def test_a_result_that_cannot_stand_fails(unit, problem, folder):
    stored.append(folder, stored.made_up(SPLIT, unit, 8, "join"))
    assert fails(folder) == f"unit {unit} of {SPLIT} {problem}"


@pytest.mark.parametrize(
    "line",
    [
        "result\tjunk\n",
        stored.line_of(*stored.made_up(SPLIT, 5, 8, "join")).replace("\t8\t", "\t9\t"),
        stored.line_of(*stored.made_up(SPLIT, 5, 8, "invented")),
        stored.line_of(*stored.made_up("shared-lists.2/n=16", 0, 8, "lists")),
        stored.line_of(*stored.made_up("shared-lists.1/n=99", 0, 8, "lists")),
    ],
    ids=["junk", "checksum", "search", "split", "size"],
)
def test_a_damaged_or_unknown_line_is_left_out_and_the_page_must_say_so(line, folder):
    before = check.check(folder)
    (folder / "ledger/9.txt").write_text(line, encoding="utf-8")
    with pytest.raises(ValueError, match="lacks this ledger's facts"):
        check.check(folder)
    assert passes(folder) == before.replace("left out: 0", "left out: 1") != before


def test_the_slide_part_that_brings_its_family_to_zero_beats_any_vote(folder, unpublished_16):
    for host in ("node-2", "node-3"):
        again(folder, 5, slide=1, host=host)
    said = passes(folder)
    assert "zero in 3 of 3 families" in said
    assert re.findall(r"with the slide part 1, by lists on '(.*)'", said) == ["node-2", "node-3"]


def test_more_rival_slide_parts_than_can_be_tried_go_by_the_most_hosts(folder, unpublished_16):
    for unit in range(5):
        again(folder, unit, host="node-2")
        for part in range(6):
            again(folder, unit, slide=part, host="node-3")
    assert passes(folder).count("by lists on 'node-3'") == 30


def test_a_failed_slide_check_fails_until_its_sum_is_zero_again(folder, unpublished_16):
    right = stored.units(folder)[SPLIT, 5]
    stored.miscount(folder, SPLIT, 5, slide=1, host="node-2")
    assert "fails in family 10" in fails(folder)
    for search in ("join", "scalar"):
        again(folder, 5, -8, search=search)
    assert f"NOT CHECKED: the slide check of {SPLIT}" in passes(folder)
    stored.append(folder, right)
    assert "NOT CHECKED: the slide check" not in passes(folder)


def test_a_slide_part_that_was_removed_shows(folder, unpublished_16):
    stored.forge(folder, SPLIT, 5, slide="")
    said = passes(folder)
    assert "zero in 2 of 3 families" in said
    assert f"NOT CHECKED: the slide check of {SPLIT}" in said


@pytest.mark.parametrize(("second", "alone"), [({"host": "node-9"}, 1), ({"search": "join"}, 1), ({}, 2)], ids=str)
def test_an_overruled_result_is_named_with_the_units_that_rest_on_its_host_alone(second, alone, folder, unpublished_16):
    for split, unit in ((SPLIT, 7), ("half-turn.1/n=16", 7), ("first-row.1/n=10", 0)):  # the last is another board's
        stored.forge(folder, split, unit, host="node-7")
    again(folder, 5, 8, host="node-7")
    again(folder, 5, search="join", host="node-9")
    again(folder, 7, **second)
    wrong = stored.count(folder, SPLIT, 5) + 8
    told = rf"Overruled in unit 5 of {SPLIT}: {wrong} .* by lists on 'node-7'\n.* rest on that host alone: {alone}\n"
    assert re.search(told, passes(folder))


# The digest.


def test_the_digest_is_that_of_the_result_lines_whatever_their_ends(folder):
    results = "".join(stored.line_of(*result) for result in stored.results(folder))
    for path in [*folder.glob("*.csv"), *stored.files(folder), folder / PAGE]:
        path.write_bytes(b"\xef\xbb\xbf" + b"".join(line + b"\r\n" for line in path.read_bytes().splitlines()))
    (folder / "ledger/._made-by-macos.txt").write_text("result\tjunk\n", encoding="utf-8")
    assert f"sha256:{hashlib.sha256(results.encode()).hexdigest()}" in check.check(folder)


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: stored.forge(folder, SPLIT, 5, host="node-2"),
        lambda folder: again(folder, 5),
        lambda folder: replace(stored.files(folder)[0], r"\A", " " + stored.line_of(*stored.results(folder)[0])),
    ],
    ids=["an edited result", "an added file", "a result behind a space"],
)
def test_a_ledger_that_was_changed_no_longer_has_the_pages_digest(change, folder):
    change(folder)
    with pytest.raises(ValueError, match="lacks this ledger's facts"):
        check.check(folder)
