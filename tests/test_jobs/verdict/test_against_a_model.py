"""Random commands on faulty machines, with the published counts hidden, judged by a model that knows every error.

Each error adds a power of two of its own, so a wrong row shows exactly which errors it rests on.
"""

import random
import shutil
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache

import pytest
import stored
from support import QUEENS, contents, remove

import jobs
from jobs.batch import mending, recounting
from jobs.certificate import check
from jobs.folders.status import status_rows
from jobs.workers import tasks
from nqueens_core.counting.registry import plan_named, search_of

pytestmark = pytest.mark.slow

METHODS = {12: ("first-row", "color-split", "shared-lists"), 16: ("color-split", "shared-lists")}
# "erratic" slips now and then, and "stuck" always in the same places. "ageing" is sound, until it becomes like "stuck".
# So is "loose" from the start, but the slide part beside each of its errors is wrong at one time and right at another.
SOUND, FAULTY = ("sound-1", "sound-2"), ("erratic", "stuck", "ageing", "loose")
STEPS = 30
FEW_SEEDS = [*range(6), 16, 35]  # in the last two, "ageing" and "loose" give a wrong row unless rule 2 is whole


@cache
def truth(plan, unit):
    """The model is of the judging, so one real result of each unit stands for every search."""
    return tasks.perform(tasks.Task(plan, unit, search_of(plan)), tasks.code_fingerprint())


def total_of(result):
    return sum(map(int, result.counts.split(",")))


def rows_in(folder, patterns="queens.csv queens.other-*"):
    paths = (path for pattern in patterns.split() for path in folder.glob(pattern))
    return {int(row.solutions) for path in paths for row in jobs.read_table(path).itertuples()}


def claimed_in(folder):
    """A row beside the table is evidence and no claim, and stays there once it is overruled."""
    return rows_in(folder, "queens.csv")


def is_in_doubt(folder):
    return bool(status_rows([folder])[1].doubts)


def fresh_requests(folder):
    return {fields for fields in stored.records(folder) if fields[0] == "request"}


@dataclass
class Held:
    """What a folder has held, and the folders that it was copied from, since a user last destroyed anything there."""

    results: set = field(default_factory=set)
    rows: set = field(default_factory=set)

    def note(self, folder):
        self.results.update(stored.results(folder))
        self.rows.update(rows_in(folder))


class World:
    def __init__(self, root, pool, seed, seen):
        """`seen` tallies what happens, to show that the histories reach it."""
        self.pool, self.rng = pool, random.Random(seed)
        self.n = self.rng.choice(list(METHODS))
        self.held = {root / name: Held() for name in "abc"}
        self.buggy_search = self.rng.choice([None, None, "lists", "join", "stack"])
        self.stuck_hosts = {"stuck", "loose"}
        # Some faults show only if one host does nearly all the work.
        self.hosts = [*SOUND, *FAULTY, *self.rng.choice([[], ["ageing"] * 30, [self.rng.choice(FAULTY)] * 30])]
        self.lasting_errors, self.culprits, self.slide_errors = {}, [], set()
        self.loses_files, self.chance_of_stopping = self.rng.random() < 0.7, 0.03
        self.seen = seen
        pool.perform = self.perform

    def new_error(self, culprit):
        """What it adds to the count and to the slide part."""
        self.culprits.append(culprit)
        error = 8 << len(self.culprits)
        return self.rng.choice([(error, error), (error, error), (error, 0), (0, error)])

    def error_of(self, task, host):
        for culprit in (task.search, host):
            if culprit in (self.buggy_search, *self.stuck_hosts) and task.plan.name.startswith(METHODS[12]):
                if (culprit, task) not in self.lasting_errors:
                    self.lasting_errors[culprit, task] = self.new_error(culprit) if self.rng.random() < 0.25 else None
                if error := self.lasting_errors[culprit, task]:
                    return (error[0], self.rng.choice([0, 1])) if culprit == "loose" else error
        return self.new_error(host) if host == "erratic" and self.rng.random() < 0.1 else (0, 0)

    def perform(self, task):
        result, (count, slide) = truth(task.plan, task.unit), self.error_of(task, self.pool.host)
        has_slide = result.slide is not None and task.search == result.search
        if has_slide:
            self.slide_errors.add(slide)
        return result._replace(
            counts=(result.counts[0] + count, *result.counts[1:]),
            slide=(result.slide + slide) % 2**64 if has_slide else None,
            search=task.search,
            code=tasks.code_fingerprint(),
            cpu_seconds=self.rng.random(),
        )

    def recount(self, *arguments):
        """Stands in for the mending's, and now and then stops the run."""
        for results in recounting.recount(*arguments):
            if self.rng.random() < self.chance_of_stopping:
                raise KeyboardInterrupt
            yield results

    def errors_in(self, excess):
        return {8 << number: culprit for number, culprit in enumerate(self.culprits, 1) if excess & 8 << number}

    def errors_of(self, result):
        return self.errors_in(total_of(result) - sum(truth(plan_named(result.split), int(result.unit)).counts))

    def evidence_against(self, row, held):
        errors, results = self.errors_in(row - QUEENS[self.n]), defaultdict(lambda: defaultdict(list))
        for result in held.results:
            results[result.split][result.unit].append(result)
        # A row names no host, so only its stored units tie it to one.
        culprits = {errors[error] for result in held.results for error in self.errors_of(result) if error in errors}
        if QUEENS[self.n] in held.rows:
            yield "the right row"
        if errors.keys() & self.slide_errors:
            yield "the slide check"
        for split, units in results.items():
            values = {unit: set(map(total_of, found)) for unit, found in units.items()}
            for unit, found in units.items():
                caught = {culprit for result in found for culprit in self.errors_of(result).values()}
                slides = {result.slide for result in found if result.slide}
                if (len(values[unit]) > 1 or len(slides) > 1) and caught & culprits:
                    yield f"{caught}, caught at unit {unit} of {split}"
            is_whole = len(units) == plan_named(split).units and all(len(found) == 1 for found in values.values())
            if is_whole and split.startswith(METHODS[12]) and sum(map(min, values.values())) != row:
                yield f"the count of {split}"

    def attempt(self, call, folder):
        """Gives the complaint, if the command would not exit 0."""
        before = {one: contents(one / "ledger") for one in self.held}
        try:
            outcome = call()
            complaint = "; ".join(outcome.problems) if hasattr(outcome, "problems") else ""
        except jobs.Failure as failure:
            complaint = str(failure)
        self.held[folder].note(folder)
        for row in set() if complaint else claimed_in(folder) - {QUEENS[self.n]}:
            assert list(self.evidence_against(row, self.held[folder])) == []
        assert all(files.items() <= contents(one / "ledger").items() for one, files in before.items())
        assert not any(f"`{command}" in complaint for command in ("verify", "nqueens", "merge", "export", "status"))
        return complaint

    def run(self, folder, **options):
        try:
            return self.attempt(lambda: jobs.count(self.n, min_n=self.n, out=folder, **options), folder)
        except KeyboardInterrupt:
            self.seen["stops"] += 1
            self.held[folder].note(folder)
        if self.rng.random() < 0.3:
            return "stopped"
        was_in_doubt, requests = is_in_doubt(folder), fresh_requests(folder)
        complaint = self.run_to_the_end(folder, **options)
        assert not was_in_doubt or fresh_requests(folder) == requests, "the same command began another count"
        return complaint

    def run_to_the_end(self, folder, **options):
        chance, self.chance_of_stopping = self.chance_of_stopping, 0
        complaint = self.run(folder, **options)
        self.chance_of_stopping = chance
        return complaint

    def destroy(self, folder):
        path, chance = self.rng.choice(stored.files(folder)), self.rng.random()
        if chance < 0.3:
            shutil.rmtree(folder / "ledger")
        elif chance < 0.75:
            self.seen["lost files"] += 1
            path.unlink()
        else:
            data = bytearray(path.read_bytes())
            data[self.rng.randrange(len(data))] ^= 1 << self.rng.randrange(7)
            path.write_bytes(data)
        self.held[folder] = Held()
        self.held[folder].note(folder)

    def copy(self, call, sources, to):
        for source in sources:
            self.held[to].results |= self.held[source].results
            self.held[to].rows |= self.held[source].rows
        return self.attempt(call, to)

    def merge(self, to):
        sources = [folder for folder in self.held if stored.files(folder)]
        sources = self.rng.sample(sources, self.rng.randint(1, len(sources)))
        self.seen["merges of several"] += len(set(sources) - {to}) > 1
        return self.copy(lambda: jobs.merge(sources, to), sources, to)

    def export(self, source, to):
        complaint = self.copy(lambda: jobs.export(source, to), [source], to)
        if "move it away" in complaint:  # a lost ledger file had the record that an export wrote it
            assert self.loses_files, complaint
            remove(to, "*.md *.py b*.txt")
            complaint = self.attempt(lambda: jobs.export(source, to), to)
        try:
            check.check(to)
            problem = ""
        except ValueError as error:
            problem = str(error)
        assert bool(problem) == is_in_doubt(to), problem
        assert problem in complaint
        self.seen["certificates that fail" if problem else "certificates that pass"] += 1
        return complaint

    def step(self):
        rng = self.rng
        folder, other = rng.sample(list(self.held), 2)
        self.pool.host, method = rng.choice(self.hosts), rng.choice(["auto", *METHODS[self.n]])
        if rng.random() < 0.15:
            self.stuck_hosts.add("ageing")
        runs = [
            lambda: self.run(folder, method=method),
            lambda: self.run(folder, method=method, shard=(rng.randrange(2), rng.choice([2, 3]))),
            lambda: self.run(folder, method=method, fresh=True, shard=rng.choice([None, "0/2"])),
        ]
        audit = {"sample": rng.choice([0, 3, 8, "all"]), "quick": rng.random() < 0.5}
        others = [
            lambda: self.attempt(lambda: jobs.verify(folder, **audit), folder),
            lambda: self.attempt(lambda: jobs.verify(folder, **audit), folder),
            lambda: self.attempt(lambda: status_rows([folder])[1], folder),
            lambda: self.merge(other),
            lambda: self.export(folder, other),
            *([lambda: self.destroy(folder)] if self.loses_files else []),
        ]
        return rng.choice(runs + others if stored.files(folder) else runs)()

    def run_on_sound_machines(self, folder):
        """Each is new. They must come to the end of what another machine can do."""
        for _ in range(10):
            self.pool.host = f"new-{self.rng.random()}"
            complaint = self.run_to_the_end(folder)
            if "another machine" not in complaint and "`run` again" not in complaint:
                return complaint
        raise AssertionError(f"it never ends: {complaint}")

    def finish(self, folder, monkeypatch):
        """What the last message asks for is needed, and is enough. Gives what it took."""
        took = ["run"]
        if (complaint := self.run_on_sound_machines(folder)) and "a corrected search" in complaint:
            culprits = {culprit for result in stored.results(folder) for culprit in self.errors_of(result).values()}
            has_a_bug = self.buggy_search in {*culprits, "lists"}  # whose errors may be in its slide parts alone
            assert has_a_bug or "deleting the row" in complaint, complaint
            self.buggy_search = None
            monkeypatch.setattr(tasks, "CODE_FINGERPRINT", f"corrected-{self.rng.random()}")
            complaint = self.run_on_sound_machines(folder)
            took += ["a corrected search"] if has_a_bug else []
        if complaint:
            assert "deleting the row" in complaint
            assert self.loses_files, f"a row that never lost its units is evidence against them: {complaint}"
            assert rows_in(folder) - {QUEENS[self.n]} or list(folder.glob("queens_first_row.*")), complaint
            remove(folder, "queens*")
            self.held[folder].rows.clear()
            assert self.run_on_sound_machines(folder) == ""
            took.append("deleting a row")
        is_right = claimed_in(folder) == {QUEENS[self.n]}
        return " + ".join(took) + ("" if is_right else ", with an error that nothing showed")


@pytest.mark.parametrize(
    "seeds",
    [FEW_SEEDS, pytest.param(range(400), marks=[pytest.mark.soak, pytest.mark.timeout(3600)])],
    ids=["few", "400"],
)
def test_no_command_passes_a_wrong_row_against_evidence_and_run_always_ends(
    seeds, tmp_path, pool, unpublished, monkeypatch
):
    monkeypatch.setattr("os.fsync", lambda _: None)  # thousands would take most of the time
    for n in METHODS:
        unpublished(n)
    seen, endings = Counter(), Counter()
    for seed in seeds:
        print("seed", seed)
        world = World(tmp_path / str(seed), pool, seed, seen)
        monkeypatch.setattr(mending, "recount", world.recount)
        seen["complaints"] += sum(bool(world.step()) for _ in range(STEPS))
        mended = tmp_path / str(seed) / "a"
        endings[world.finish(mended, monkeypatch)] += 1
        if stored.files(mended):
            world.held[certificate := mended.with_name("certificate")] = Held()
            world.export(mended, certificate)
    # The ledger holds times and process numbers, so a seed's history varies, and may miss the rarer events.
    assert seen["complaints"] > len(seeds)
    assert all(seen[event] for event in ("certificates that pass", "certificates that fail")), seen
    print(f"In {STEPS * len(seeds)} steps: {dict(seen)}. The endings took: {dict(endings)}")
