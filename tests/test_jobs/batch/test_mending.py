"""`run` lifts a doubt or says why it cannot. Q(12) and Q(16) are hidden, so that no published count does the work."""

import itertools
import logging
import re
import shutil

import pytest
import stored
from support import FIXTURES, QUEENS, remove, solutions, table

import jobs
from jobs.batch import mending, recounting
from jobs.batch.schedule import Shard, share
from jobs.certificate import check
from jobs.ledger.reading import Ledger
from jobs.verdict import checks
from jobs.workers.tasks import Task, code_fingerprint
from nqueens_core.counting.registry import plan_named, search_of

pytestmark = pytest.mark.slow

JOIN, LISTS = "color-split.1/n=12", "shared-lists.1/n=16"


@pytest.fixture(autouse=True)
def records(unpublished):
    unpublished(12)
    unpublished(16)


@pytest.fixture
def pool(pool):
    """Every search gives the counts of the unit's own, which spares these tests the slow ones."""
    real, known, ticks = pool.perform, {}, itertools.count()

    def perform(task):
        own = search_of(task.plan)
        key = Task(task.plan, task.unit, own)
        result = known[key] = known.get(key) or real(key)
        slide = result.slide if task.search == own else None
        return result._replace(search=task.search, slide=slide, code=code_fingerprint(), cpu_seconds=next(ticks))

    pool.perform = perform
    return pool


def miscount(pool, split, search, errors, host=None, once=False, slides=None):
    """From now on each of these units gets its error, in its count and in its slide part, unless `slides` has those."""

    def tamper(task, result):
        if (task.plan.split, task.search) != (split, search) or host not in (None, pool.host):
            return result
        error = errors.pop(task.unit, 0) if once else errors.get(task.unit, 0)
        slide_error = error if slides is None else slides.get(task.unit, 0)
        slide = None if result.slide is None else (result.slide + slide_error) % 2**64
        return result._replace(counts=(result.counts[0] + error, *result.counts[1:]), slide=slide)

    pool.tamper = tamper


def run(pool, out, host, n=12, **options):
    pool.host, pool.counted = host, []
    return jobs.count(n, min_n=n, out=out, **options)


def stuck(*arguments, **options):
    with pytest.raises(jobs.Failure, match="in doubt") as failure:
        run(*arguments, **options)
    assert re.findall(r"`(\w+)", str(failure.value).replace("`run`", "")) == []
    return str(failure.value)


def units_counted(pool):
    return [(task.unit, task.search) for task in pool.counted]


def test_a_unit_that_loses_its_slide_part_does_not_hide_the_failure_of_its_family(pool, tmp_path, monkeypatch):
    miscount(pool, LISTS, "lists", {1: 8, 2: 16})
    assert "fails in family 8" in stuck(pool, tmp_path, "a", 16, method="shared-lists")
    assert not jobs.verify(tmp_path, unit=1)
    assert "another machine" in stuck(pool, tmp_path, "a", 16)
    said = stuck(pool, tmp_path, "b", 16)
    assert "lists gave the same wrong result on two hosts" in said
    assert "fails in family 8" in said
    assert "another machine" not in said
    assert not (tmp_path / "queens.csv").exists()

    miscount(pool, LISTS, "lists", {})
    monkeypatch.setattr("jobs.workers.tasks.CODE_FINGERPRINT", "corrected")
    (row,) = run(pool, tmp_path, "c", 16).itertuples()
    assert (row.solutions, row.check) == (QUEENS[16], "estimate + slide check holds")


def test_another_methods_count_lifts_the_doubt_about_a_search_if_it_agrees(pool, tmp_path):
    miscount(pool, LISTS, "lists", {1: 8})
    stuck(pool, tmp_path, "a", 16, method="shared-lists")
    jobs.verify(tmp_path, unit=1)
    assert "another --method" in stuck(pool, tmp_path, "b", 16)
    assert run(pool, tmp_path, "b", 16, method="color-split").solutions[0] == QUEENS[16]


@pytest.fixture
def outlived(pool, tmp_path):
    """The right row without its ledger, and then units with two slips, of which one has been settled."""
    out = tmp_path / "out"
    run(pool, out, "a", method="color-split")
    moved = shutil.move(out, tmp_path / "first")
    miscount(pool, JOIN, "join", {0: 8, 1: 16}, once=True)
    run(pool, out, "b", method="color-split")
    stored.forge(out, JOIN, 0, host="c")
    pool.host = "d"
    for quick in (False, True):
        jobs.verify(out, unit=0, quick=quick, again=True)
    remove(out, "queens.*")
    for path in moved.glob("queens.*"):
        shutil.copy(path, out)
    return out


def test_a_right_row_is_not_replaced_by_a_total_whose_settled_slips_explain_only_part_of_the_difference(outlived, pool):
    assert f"is {QUEENS[12] + 16} in the count by color-split, but {QUEENS[12]}" in str(jobs.verify(outlived, sample=0))
    assert run(pool, outlived, "d").solutions[0] == QUEENS[12]
    assert jobs.verify(outlived, sample=0)


@pytest.mark.parametrize("copy", [lambda out, to: jobs.merge([out], to), jobs.export], ids=["merge", "export"])
def test_a_row_that_contradicts_the_units_travels_with_them(copy, outlived, pool, tmp_path):
    assert not copy(outlived, tmp_path / "copy")
    assert jobs.verify(tmp_path / "copy", sample=0).problems == jobs.verify(outlived, sample=0).problems != []
    assert run(pool, tmp_path / "copy", "d").solutions[0] == QUEENS[12]


def test_a_copied_row_that_contradicts_the_copys_own_is_kept_beside_it(outlived, pool, tmp_path):
    shutil.copytree(outlived / "ledger", tmp_path / "copy/ledger")
    assert run(pool, tmp_path / "copy", "d").solutions[0] == QUEENS[12] + 16  # nothing there shows the second slip
    assert not jobs.merge([outlived], tmp_path / "copy")
    assert re.search(rf"but {QUEENS[12]} in queens.other-\w+.csv", str(jobs.verify(tmp_path / "copy", sample=0)))
    assert run(pool, tmp_path / "copy", "d").solutions[0] == QUEENS[12]


def test_a_row_without_its_units_is_in_doubt_once_a_recount_of_it_has_met_a_slip(pool, tmp_path):
    miscount(pool, JOIN, "join", dict.fromkeys(range(5), 8), host="faulty")
    run(pool, tmp_path, "faulty", method="color-split")
    remove(tmp_path, "ledger/*")
    run(pool, tmp_path, "faulty", method="color-split", fresh=True, shard="0/2")
    assert not jobs.verify(tmp_path, sample="all")
    assert "`run` for the units that are missing" in stuck(pool, tmp_path, "sound", shard="0/2")


def test_once_a_host_is_overruled_its_other_units_need_another_host(pool, tmp_path, caplog):
    miscount(pool, JOIN, "join", {0: 8, 1: 16, 2: 32}, host="faulty")
    run(pool, tmp_path, "faulty", method="color-split")
    assert not jobs.verify(tmp_path, unit=0)
    assert "`run` on another machine" in stuck(pool, tmp_path, "faulty")
    assert {task.unit for task in pool.counted} == {0}
    assert jobs.status(tmp_path).in_doubt[0]
    assert "faulty was overruled 1 time at n=12" in caplog.text
    assert run(pool, tmp_path, "sound").solutions[0] == QUEENS[12]


def test_a_lone_machine_that_corrects_its_slip_may_confirm_its_other_units(pool, tmp_path):
    miscount(pool, JOIN, "join", {0: 8, 3: 16}, once=True)
    run(pool, tmp_path, "alone", method="color-split")
    assert not jobs.verify(tmp_path, unit=0)
    assert run(pool, tmp_path, "alone").solutions[0] == QUEENS[12]
    assert {unit for unit, search in units_counted(pool) if search == "join"} == {0, 1, 2, 3, 4}


def test_a_total_that_is_confirmed_costs_only_the_unit_that_was_wrong(pool, tmp_path):
    run(pool, tmp_path, "a", method="first-row")
    run(pool, tmp_path, "b", method="color-split")
    stored.miscount(tmp_path, JOIN, 2)
    pool.host = "a"
    assert not jobs.verify(tmp_path, unit=2)
    run(pool, tmp_path, "a")
    assert units_counted(pool) == [(2, "join")]


def test_a_wrong_half_turn_count_costs_only_its_own_units_by_the_search_that_counted(pool, tmp_path, caplog):
    run(pool, tmp_path, "a", method="color-split")
    remove(tmp_path, "queens.*")
    stored.miscount(tmp_path, "half-turn.1/n=12", 0, host="c")
    assert run(pool, tmp_path, "b").half_turn[0] == 80
    assert {task.plan.split for task in pool.counted} == {"half-turn.1/n=12"}
    assert units_counted(pool)[0] == (0, "stack")
    assert re.search(r"Counting units 0, 1.* of half-turn.1/n=12 again by stack.* may take .* of CPU time", caplog.text)


def test_a_failed_slide_check_recounts_only_its_family_and_stops_at_the_slip(pool, tmp_path):
    run(pool, tmp_path, "a", 16, method="shared-lists")
    stored.forge(tmp_path, LISTS, 0, slide=1, host="c")
    assert run(pool, tmp_path, "b", 16).check[0].endswith("slide check holds")
    assert {0} <= {task.unit for task in pool.counted} < set(range(5))


def test_a_repeat_on_the_faulty_machine_leaves_the_family_open_to_another(pool, tmp_path):
    miscount(pool, LISTS, "lists", {3: 8}, host="faulty")
    stuck(pool, tmp_path, "faulty", 16, method="shared-lists")
    audit = {"n": 16, "sample": "all", "quick": True, "family": 8}
    assert "recounted 0 of" in str(jobs.verify(tmp_path, **audit))
    assert "can add no more evidence" in stuck(pool, tmp_path, "faulty", 16)
    assert pool.counted == []
    pool.host = "sound"
    assert f"unit 3 of {LISTS} is disputed" in str(jobs.verify(tmp_path, **audit))
    assert run(pool, tmp_path, "sound", 16).solutions[0] == QUEENS[16]


def test_a_damaged_job_line_hides_no_dispute_and_is_mended_by_the_same_run(pool, tmp_path):
    miscount(pool, JOIN, "join", {0: 8}, once=True)
    run(pool, tmp_path, "a", method="color-split")
    assert not jobs.verify(tmp_path, unit=0)
    path = stored.files(tmp_path)[0]
    path.write_bytes(path.read_bytes().replace(b"job\tqueen", b"job\tqueeN"))
    assert "is disputed" in str(jobs.verify(tmp_path, sample=0))
    assert run(pool, tmp_path, "a").solutions[0] == QUEENS[12]
    assert jobs.verify(tmp_path, sample=0)


def test_a_settled_row_by_first_row_is_corrected_whichever_method_the_main_row_names(pool, tmp_path):
    miscount(pool, "first-row.1/n=12", "stack", {0: 16}, once=True)
    run(pool, tmp_path, "a", method="first-row")
    main_row = (tmp_path / "queens.csv").read_text().replace("first-row", "color-split")
    (tmp_path / "queens.csv").write_text(main_row.replace("14216,1789", "14200,1787"))
    remove(tmp_path, "queens.parquet")
    jobs.verify(tmp_path, unit=0)
    assert run(pool, tmp_path, "a", method="color-split").solutions[0] == QUEENS[12]
    assert [int(row["solutions"]) for row in table(tmp_path, "queens_first_row")][:2] == [500, 806]


def test_shards_share_the_mending_and_a_healthy_one_says_whose_the_unit_is(pool, tmp_path, caplog):
    caplog.set_level(logging.INFO, "jobs")
    miscount(pool, JOIN, "join", {0: 8}, once=True)
    for shard in range(2):
        run(pool, tmp_path, "a", method="color-split", shard=(shard, 2))
        if (JOIN, 0) in {(task.plan.split, task.unit) for task in pool.counted}:
            owner = shard
    assert caplog.text.count(f"queens n=12: {QUEENS[12] + 8} solutions") == 1
    jobs.verify(tmp_path, unit=0)
    said = stuck(pool, tmp_path, "a", shard=(1 - owner, 2))
    assert f"The share of shard {1 - owner}/2 is stored" in said
    assert f"belong to shard {owner} of 2" in said
    assert pool.counted == []
    stuck(pool, tmp_path, "a", shard=(owner, 2))
    run(pool, tmp_path, "a", shard=(1 - owner, 2))
    assert solutions(tmp_path) == {12: QUEENS[12]}


def test_a_typed_row_that_the_units_contradict_is_named_once_two_machines_agree(pool, tmp_path):
    run(pool, tmp_path, "a", method="color-split")
    remove(tmp_path, "queens.parquet")
    (tmp_path / "queens.csv").write_text((tmp_path / "queens.csv").read_text().replace("14200,1787", "14208,1788"))
    assert "another machine" in stuck(pool, tmp_path, "a")
    said = stuck(pool, tmp_path, "b")
    assert "deleting the row from queens.csv along with queens.parquet" in said
    assert "another machine" not in said
    stuck(pool, tmp_path, "c")
    assert pool.counted == []


def test_a_run_goes_on_to_larger_boards_once_it_has_explained_a_wrong_count(pool, tmp_path):
    miscount(pool, "first-row.1/n=4", "stack", {0: 8}, once=True)
    assert jobs.count(8, min_n=4, out=tmp_path).solutions.tolist() == [2, 10, 4, 40, 92]


def test_corrected_code_does_not_clear_the_code_that_slipped(pool, tmp_path, monkeypatch):
    miscount(pool, JOIN, "join", {0: 8, 1: 16})
    run(pool, tmp_path, "a", method="color-split")
    stored.edit(tmp_path, lambda r: r._replace(host="b") if r.unit == "1" else r)
    assert not jobs.verify(tmp_path, unit=0)
    miscount(pool, JOIN, "join", {})
    monkeypatch.setattr("jobs.workers.tasks.CODE_FINGERPRINT", "corrected")
    assert run(pool, tmp_path, "c").solutions[0] == QUEENS[12]


def test_a_slip_during_the_mending_does_not_explain_a_row_away(pool, tmp_path):
    run(pool, tmp_path, "a", method="color-split")
    remove(tmp_path, "ledger/*")
    miscount(pool, JOIN, "join", {4: 8}, host="a")
    stuck(pool, tmp_path, "a", method="color-split", fresh=True)
    miscount(pool, JOIN, "join", {0: -8}, once=True)
    assert run(pool, tmp_path, "b").solutions[0] == QUEENS[12]


def test_a_wrong_number_of_classes_in_a_row_is_a_problem_that_run_mends(pool, tmp_path):
    run(pool, tmp_path, "a")
    remove(tmp_path, "queens.parquet")
    (tmp_path / "queens.csv").write_text((tmp_path / "queens.csv").read_text().replace("1787", "1799"))
    assert "fundamental is 1799" in jobs.verify(tmp_path, sample=0).problems[0]
    assert run(pool, tmp_path, "a").fundamental[0] == 1787


def test_a_copied_row_that_is_then_overruled_is_no_problem_for_ever(pool, tmp_path):
    right, wrong = tmp_path / "right", tmp_path / "wrong"
    run(pool, right, "a", method="color-split")
    remove(right, "ledger/*")
    miscount(pool, JOIN, "join", {0: 8}, once=True)
    run(pool, wrong, "b", method="color-split")
    stored.drop(wrong, JOIN, 1)
    assert not jobs.merge([wrong], right)
    assert run(pool, right, "a").solutions[0] == QUEENS[12]
    assert list(right.glob("queens.other-*"))
    assert jobs.verify(right, sample=0)


def test_a_slip_between_columns_is_mended_though_the_sum_is_right(pool, tmp_path):
    run(pool, tmp_path, "a", 8)
    stored.forge(tmp_path, "first-row.1/n=8", 0, "0,8,0,0", host="b")
    remove(tmp_path, "queens*")
    run(pool, tmp_path, "a", 8)
    assert table(tmp_path, "queens_first_row")[0]["solutions"] == "4"


def test_a_shard_does_not_give_up_while_another_can_go_on_on_the_same_machine(pool, tmp_path):
    run(pool, tmp_path, "a", method="color-split")
    stored.miscount(tmp_path, JOIN, 0)
    (other,) = (shard for shard in range(2) if 0 not in share(plan_named(JOIN), Shard(shard, 2)))
    assert f"belong to shard {1 - other} of 2" in stuck(pool, tmp_path, "a", shard=(other, 2))


def test_disputes_that_would_cost_many_times_the_count_are_left_alone(pool, tmp_path):
    run(pool, tmp_path, "a", method="color-split")
    stored.edit(tmp_path, lambda r: r._replace(cpu=10**9))
    stored.append(tmp_path, *(stored.made_up(JOIN, unit, 8, "join", host="b") for unit in range(5)))
    assert "another --method" in stuck(pool, tmp_path, "c")
    assert pool.counted == []


@pytest.mark.parametrize(("n", "is_affordable"), [(24, True), (30, False)])
def test_the_price_of_a_recount_by_the_other_search_grows_with_the_board(n, is_affordable, tmp_path):
    """A quarter of the units cost about one count at n=24, and about six at n=30."""
    plan = plan_named(f"shared-lists.1/n={n}")
    stored.append(tmp_path, stored.made_up(plan.split, 0, 8, "lists", cpu=round(1e6 * plan.total_work / plan.units)))
    total = Ledger(stored.files(tmp_path)).total(plan)
    assert mending._is_affordable(total, list(range(0, plan.units, 4)), "join") == is_affordable


def test_a_shard_stops_hunting_for_a_slip_that_another_has_found(pool, tmp_path, monkeypatch):
    def another_shard_finds_it(task, result):
        if len(pool.counted) == 1:
            stored.append(tmp_path, right._replace(host="c"), right._replace(host="c", search="join", slide=""))
        return result

    run(pool, tmp_path, "a", 17, method="shared-lists")
    split, plan = "shared-lists.1/n=17", plan_named("shared-lists.1/n=17")
    family = max(plan.families.values(), key=len)
    own_units = [unit for unit in share(plan, Shard(0, 2)) if unit in family]
    wrong_unit = min(set(family) - set(own_units))
    right = stored.units(tmp_path)[split, wrong_unit]
    stored.miscount(tmp_path, split, wrong_unit, slide=1)
    monkeypatch.setattr(recounting, "SECONDS_BETWEEN_LOOKS", 0)
    pool.tamper = another_shard_finds_it
    run(pool, tmp_path, "b", 17, shard="0/2")
    assert len(pool.counted) <= 3 < len(own_units)


# A machine that has gone bad.


@pytest.mark.parametrize("times_right", [1, 2])
def test_a_right_result_from_before_a_slip_does_not_correct_it(times_right, pool, tmp_path):
    run(pool, tmp_path, "a", 16, method="shared-lists", shard="0/2")
    for _ in range(times_right - 1):
        jobs.verify(tmp_path, unit=1, quick=True)
    miscount(pool, LISTS, "lists", {0: 8, 1: 8}, host="a", slides={})
    assert not jobs.verify(tmp_path, unit=1, quick=True)
    assert "`run` on another machine" in stuck(pool, tmp_path, "a", 16)
    assert units_counted(pool)[-1] == (1, "lists")
    assert not (tmp_path / "queens.csv").exists()
    assert run(pool, tmp_path, "b", 16).solutions[0] == QUEENS[16]


@pytest.mark.parametrize("times_right", [1, 2])
def test_a_lone_machine_is_asked_first_to_correct_a_slip_that_follows_its_right_results(times_right, pool, tmp_path):
    run(pool, tmp_path, "a", method="color-split")
    for _ in range(times_right - 1):
        jobs.verify(tmp_path, unit=1, quick=True)
    miscount(pool, JOIN, "join", {1: 8}, once=True)
    assert not jobs.verify(tmp_path, unit=1, quick=True)
    assert run(pool, tmp_path, "a").solutions[0] == QUEENS[12]
    assert units_counted(pool)[:2] == [(1, "scalar"), (1, "join")]


def test_a_slide_part_that_fits_does_not_vouch_for_the_count_beside_it(pool, tmp_path):
    miscount(pool, LISTS, "lists", {1: 8}, host="a", slides={1: 12345})
    stuck(pool, tmp_path, "a", 16, method="shared-lists")
    miscount(pool, LISTS, "lists", {1: 8}, host="a", slides={})
    assert not jobs.verify(tmp_path, unit=1, quick=True)
    assert run(pool, tmp_path, "b", 16).solutions[0] == QUEENS[16]


def test_a_lone_machine_needs_another_search_for_the_unit_in_which_it_was_overruled(pool, tmp_path):
    miscount(pool, LISTS, "lists", {1: 8}, host="a", slides={})
    run(pool, tmp_path, "a", 16, method="shared-lists")
    stored.edit(tmp_path, lambda r: r._replace(slide=1) if (r.split, r.unit) == (LISTS, "1") else r)
    assert "`run` on another machine" in stuck(pool, tmp_path, "a", 16)
    assert (1, "scalar") in units_counted(pool)


@pytest.mark.parametrize("history", ["goes-bad", "fitting-part"])
def test_a_wrong_row_that_release_0_5_0_wrote_is_in_doubt_until_a_sound_machine_corrects_it(history, pool, tmp_path):
    out = shutil.copytree(FIXTURES / f"wrong-row-0.5.0-{history}", tmp_path / "out")
    assert solutions(out) == {16: QUEENS[16] + 8}
    assert jobs.status(out).in_doubt[0]
    assert not jobs.export(out, tmp_path / "copy")
    assert run(pool, out, "sound", 16).solutions[0] == QUEENS[16]
    assert f"CONFIRMED: all the units of queens n=16 add up to {QUEENS[16]}" in certify(out)


# An audit's result is evidence, and no more.


def test_a_unit_that_has_only_an_audit_is_counted_again_so_that_its_family_is_checked(pool, tmp_path):
    run(pool, tmp_path, "a", 16, method="shared-lists", shard="0/2")
    (lost,) = stored.files(tmp_path)
    assert jobs.verify(tmp_path, sample="all")
    lost.unlink()
    run(pool, tmp_path, "a", 16, method="shared-lists", shard="0/2")
    miscount(pool, LISTS, "lists", {min(share(plan_named(LISTS), Shard(1, 2))): 8}, host="b")
    assert "the slide check of shared-lists.1/n=16 fails" in stuck(pool, tmp_path, "b", 16, shard="1/2")
    assert not (tmp_path / "queens.csv").exists()
    assert run(pool, tmp_path, "c", 16).solutions[0] == QUEENS[16]


def test_audits_whose_count_is_lost_still_contradict_its_row(pool, tmp_path):
    miscount(pool, JOIN, "join", {0: 8}, once=True)
    run(pool, tmp_path, "a", method="color-split")
    (lost,) = stored.files(tmp_path)
    assert not jobs.verify(tmp_path, sample="all")
    lost.unlink()
    assert f"but {QUEENS[12] + 8} in the table queens" in jobs.verify(tmp_path, sample=0).problems[0]
    assert "deleting the row" in stuck(pool, tmp_path, "b")


# Merging loses no truth.


@pytest.fixture(params=["the right one is earlier", "the wrong one is earlier"])
def two_counts(request, pool, tmp_path):
    """Independent ones. The wrong one's error is in a cell that cannot slide."""
    miscount(pool, LISTS, "lists", {1: 8}, host="wrong", slides={})
    for name in sorted(["right", "wrong"], key=lambda name: name not in request.param):
        run(pool, tmp_path / name, name, 16, method="shared-lists")
    return tmp_path / "right", tmp_path / "wrong"


def rows_in(folder):
    paths = [*folder.glob("queens.csv"), *folder.glob("queens.other-*")]
    return [count for path in paths for count in jobs.read_table(path).solutions]


@pytest.mark.parametrize("order", [1, -1])
def test_a_merge_of_two_counts_that_differ_writes_neither_row_and_run_finds_the_right_one(order, two_counts, pool):
    both = two_counts[0].with_name("both")
    assert not jobs.merge(two_counts[::order], both)
    assert rows_in(both) == []
    run(pool, both, "c", 16)
    assert rows_in(both) == [QUEENS[16]]


@pytest.mark.parametrize("order", [1, -1])
def test_a_count_that_is_merged_into_another_again_and_again_leaves_the_right_row(order, two_counts, pool, tmp_path):
    source, out = two_counts[::order]
    assert not jobs.merge([source], out)
    run(pool, out, "c", 16)
    assert jobs.merge([source], out)
    assert jobs.export(out, tmp_path / "copy")
    assert rows_in(out) == rows_in(tmp_path / "copy") == [QUEENS[16]]


def test_a_row_that_is_kept_beside_the_table_stays_out_of_the_copys_table(two_counts, pool, tmp_path):
    right, wrong = two_counts
    shutil.copy(wrong / "queens.csv", right / "queens.other-0a1b2c3d.csv")
    assert not jobs.export(right, tmp_path / "copy")
    assert not (tmp_path / "copy/queens.csv").exists()
    assert rows_in(tmp_path / "copy") == [QUEENS[16] + 8]


def test_a_disputed_slip_that_cancels_an_error_does_not_keep_the_right_row_from_a_copy(pool, tmp_path):
    out, copy = tmp_path / "out", tmp_path / "copy"
    run(pool, out, "a", method="color-split")
    remove(out, "ledger/*")
    miscount(pool, JOIN, "join", {4: 8}, host="a")
    stuck(pool, out, "a", method="color-split", fresh=True)
    miscount(pool, JOIN, "join", {0: -8}, once=True)
    pool.host = "b"
    jobs.verify(out, unit=0, quick=True)
    assert not jobs.export(out, copy)
    assert run(pool, copy, "c").solutions[0] == QUEENS[12]


# A fresh count is not over while its board needs mending.


@pytest.mark.parametrize("units_mended", [0, 1], ids=["while disputed", "before the row is corrected"])
def test_a_fresh_count_that_is_stopped_while_it_mends_goes_on_mending(units_mended, pool, tmp_path, monkeypatch):
    def stop_early(*arguments, recount=mending.recount):
        yield from itertools.islice(recount(*arguments), units_mended)
        raise KeyboardInterrupt

    miscount(pool, LISTS, "lists", {1: 8}, once=True, slides={})
    run(pool, tmp_path, "a", 16, method="shared-lists")
    whole_count = len(pool.counted)
    with monkeypatch.context() as patch:
        patch.setattr(mending, "recount", stop_early)
        with pytest.raises(KeyboardInterrupt):
            run(pool, tmp_path, "a", 16, method="shared-lists", fresh=True)
    assert run(pool, tmp_path, "a", 16, method="shared-lists", fresh=True).solutions[0] == QUEENS[16]
    assert len(pool.counted) == 1 - units_mended
    run(pool, tmp_path, "a", 16, method="shared-lists", fresh=True)
    assert len(pool.counted) == whole_count


# The slide part that fits.


@pytest.mark.parametrize("units", [[1], [1, 2]], ids=str)
def test_the_slide_parts_that_bring_a_family_to_zero_beat_a_host_that_repeats_itself(units, pool, tmp_path, caplog):
    miscount(pool, LISTS, "lists", {}, host="faulty", slides={unit: 12345 * unit for unit in units})
    stuck(pool, tmp_path, "faulty", 16, method="shared-lists")
    pool.host = "sound"
    jobs.verify(tmp_path, n=16, quick=True, sample="all", family=8)
    assert run(pool, tmp_path, "sound", 16).check[0].endswith("slide check holds")
    assert set(re.findall(r"the host (\w+) was overruled", caplog.text)) == {"faulty"}


# The certificate agrees with the verdict.


def certify(out):
    assert jobs.export(out, out.with_name("certificate"))
    return check.check(out.with_name("certificate"))


def test_a_count_that_a_second_method_has_confirmed_gets_its_certificate(pool, tmp_path):
    miscount(pool, LISTS, "lists", {1: 8}, host="a", slides={})
    run(pool, tmp_path / "out", "a", 16, method="shared-lists")
    run(pool, tmp_path / "out", "b", 16, method="color-split")
    said = certify(tmp_path / "out")
    assert f"CONFIRMED: all the units of queens n=16 add up to {QUEENS[16]}" in said
    assert re.search(r"by lists on 'a'\n.* rest on that host alone: [1-9]", said)


def test_a_count_by_a_corrected_search_gets_its_certificate(pool, tmp_path, monkeypatch):
    miscount(pool, LISTS, "lists", {1: 8})
    for host in "ab":
        stuck(pool, tmp_path / "out", host, 16, method="shared-lists")
    miscount(pool, LISTS, "lists", {})
    monkeypatch.setattr("jobs.workers.tasks.CODE_FINGERPRINT", "corrected")
    run(pool, tmp_path / "out", "c", 16)
    assert f"CONFIRMED: all the units of queens n=16 add up to {QUEENS[16]}" in certify(tmp_path / "out")


@pytest.mark.parametrize("n", [11, 12], ids=["published", "hidden"])
def test_an_abandoned_count_with_a_slip_fails_no_true_certificate(n, pool, tmp_path):
    out, split = tmp_path / "out", f"color-split.1/n={n}"
    miscount(pool, split, "join", dict.fromkeys(range(5), 2**20), host="a")
    run(pool, out, "a", n, method="color-split", shard="0/2")
    assert sum(int(result.counts) for result in stored.results(out, split)) > 2**20
    run(pool, out, "b", n, method="first-row")
    assert jobs.verify(out, sample=0)
    assert f"CONFIRMED: all the units of queens n={n}" in certify(out)


def test_a_count_below_zero_is_counted_again_and_the_certificate_names_its_host(pool, tmp_path):
    miscount(pool, JOIN, "join", {0: -8000}, host="a")
    assert "the host a gave a wrong result" in stuck(pool, tmp_path / "out", "a", method="color-split")
    assert run(pool, tmp_path / "out", "b").solutions[0] == QUEENS[12]
    said = certify(tmp_path / "out")
    assert re.search(rf"Overruled in unit 0 of {JOIN}: -\d+, by join on 'a'", said)
    assert "which are left out: 0" in said


def test_check_py_confirms_no_count_that_only_the_estimate_puts_in_doubt(pool, tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "_estimate", lambda n: (1.48e7, 1e5))
    miscount(pool, LISTS, "lists", {1: 3_000_000}, slides={})
    assert "Monte Carlo" in stuck(pool, tmp_path / "out", "a", 16, method="shared-lists")
    assert not jobs.export(tmp_path / "out", tmp_path / "certificate")
    with pytest.raises(ValueError, match="shows a count that is in doubt"):
        check.check(tmp_path / "certificate")
