"""Random sequences of commands and faults, judged by a model that reads only the ledger's lines."""

import random
from collections import Counter, defaultdict

import pytest
import stored
from support import contents, remove, table

import jobs
from jobs.tables import rows
from nqueens_core import published
from nqueens_core.counting.registry import plan_named

TRUE = {9: 352, 10: 724}  # the product is not told the second
METHODS = "first-row", "color-split", "shared-lists"
STEPS = 30


def winner(votes):
    (best, most), *others = Counter(votes).most_common()
    return None if others and others[0][1] == most else best


def sizes_in_doubt(folder):
    results, doubts, whole_counts = defaultdict(lambda: defaultdict(set)), set(), defaultdict(set)
    jobs_lines = [fields for fields in stored.records(folder) if fields[0] == "job"]
    for result in stored.results(folder):
        if any(f":{result.split} " in f"{fields[5]} " for fields in jobs_lines):
            results[result.split][int(result.unit)].add(result)
    for split, units in results.items():
        plan, counts, slides = plan_named(split), {}, {}
        for unit, found in units.items():
            counts[unit] = winner(counts for counts, _ in {(r.counts, r.search) for r in found})
            if parts := [r.slide for r in found if r.counts == counts[unit] and r.slide]:
                slides[unit] = winner(parts)
        if None in [*counts.values(), *slides.values()]:
            doubts.add(plan.n)
            continue
        for family in plan.families.values():
            if all(unit in slides for unit in family) and sum(int(slides[unit]) for unit in family) % 2**64:
                doubts.add(plan.n)
        if len(counts) == plan.units and split.startswith(METHODS):
            whole_counts[plan.n].add(sum(int(part) for text in counts.values() for part in text.split(",")))
    whole_counts[9].add(TRUE[9])
    return doubts | {n for n, counts in whole_counts.items() if len(counts) > 1}


def counts_in_the_table(folder):
    return {int(row["n"]): row["solutions"] for row in table(folder)} if (folder / "queens.csv").exists() else {}


def succeeds(call):
    try:
        outcome = call()
    except jobs.Failure:
        return False
    return outcome.ok if isinstance(outcome, jobs.Report) else not any(outcome.get("in_doubt", []))


class World:
    def __init__(self, root, pool, rng):
        self.folders, self.rng, self.faults, self.is_faulty = [root / "a", root / "b"], rng, 0, False
        pool.tamper = self.tamper
        for folder in self.folders:
            jobs.count(10, min_n=9, out=folder, shard="0/2")

    def tamper(self, task, result):
        """No two miscounts are alike, as with faulty memory."""
        if not self.is_faulty or not task.plan.split.startswith(METHODS) or self.rng.random() < 0.7:
            return result
        self.faults += 1
        if result.slide is not None and self.rng.random() < 0.5:
            return result._replace(slide=self.faults)
        return result._replace(counts=(result.counts[0] + 8 * self.faults, *result.counts[1:]))

    def damage(self, folder):
        path = self.rng.choice(stored.files(folder))
        data = bytearray(path.read_bytes())
        data[self.rng.randrange(len(data))] ^= 1 << self.rng.randrange(8)
        path.write_bytes(data)
        self.faults += 1

    def any_command(self, folder, other):
        """A call, and the folder whose verdict it must give."""
        rng = self.rng
        n, method = rng.choice(list(TRUE)), rng.choice(["auto", *METHODS])
        count = {"min_n": n, "out": folder, "method": method}
        return rng.choice(
            [
                (lambda: jobs.count(n, **count), folder),
                (lambda: jobs.count(n, **count, shard=(rng.randrange(2), rng.choice([2, 3]))), folder),
                (lambda: jobs.count(n, **count, fresh=True, shard=rng.choice([None, "0/2"])), folder),
                (lambda: jobs.verify(folder, sample=rng.choice([0, 3, "all"]), quick=rng.random() < 0.5), folder),
                (lambda: jobs.status(folder), folder),
                (lambda: jobs.merge([folder], other), other),
                (lambda: jobs.export(folder, other), other),
            ]
        )

    def step(self):
        folder, other = self.rng.sample(self.folders, 2)
        if self.rng.random() < 0.05:
            return self.damage(folder)
        self.is_faulty = self.rng.random() < 0.2
        call, judged = self.any_command(folder, other)
        files, rows_before = {f: contents(f / "ledger") for f in self.folders}, counts_in_the_table(judged)
        doubts_before, is_ok = sizes_in_doubt(judged), succeeds(call)
        doubts = sizes_in_doubt(judged)
        assert not (is_ok and doubts)
        assert all(counts_in_the_table(judged).get(n) == rows_before.get(n) for n in doubts & doubts_before)
        assert all(before.items() <= contents(f / "ledger").items() for f, before in files.items())
        assert self.faults or jobs.verify(judged, sample=0)
        return bool(doubts)

    def mend(self, folder):
        """On a sound machine, the documented remedies reach the true counts."""
        self.is_faulty = False
        remove(folder, "queens*")
        for call in (
            *(lambda method=method: jobs.count(10, min_n=9, out=folder, method=method) for method in METHODS * 2),
            lambda: jobs.verify(folder, sample="all", again=True),
            lambda: jobs.verify(folder, sample="all", again=True, quick=True),
        ):
            succeeds(call)
        remove(folder, "queens*")
        assert jobs.count(10, min_n=9, out=folder).solutions.tolist() == list(TRUE.values())
        assert jobs.verify(folder, sample=0)


@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(4, 150), marks=pytest.mark.soak)], ids=str)
def test_no_command_succeeds_on_a_row_in_doubt_and_no_stored_byte_changes(seeds, tmp_path, pool, monkeypatch):
    for values in (published.QUEENS.values, published.QUEENS_FUNDAMENTAL.values, published.QUEENS_FIRST_ROW):
        monkeypatch.delitem(values, 10)
    monkeypatch.setattr(rows, "_estimate", lambda n: (724, 10**6))
    steps_in_doubt = 0
    for seed in seeds:
        world = World(tmp_path / str(seed), pool, random.Random(seed))
        steps_in_doubt += sum(bool(world.step()) for _ in range(STEPS))
        world.mend(world.folders[0])
    assert steps_in_doubt > len(seeds)
    print(f"{steps_in_doubt} of {STEPS * len(seeds)} steps ended in doubt")
