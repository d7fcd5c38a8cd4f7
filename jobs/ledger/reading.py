"""Reads the records of any number of files into one ledger."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jobs.ledger import lines
from jobs.ledger.files import lines_in
from jobs.ledger.lines import NOT_FRESH
from jobs.ledger.totals import Total
from nqueens_core.counting.job import FORMULA, Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import METHODS, UnknownSplit, plan_named
from nqueens_core.errors import Failure, InputError
from nqueens_core.limits import MOST_COUNTED, PIECES


class StoredRun(NamedTuple):
    began: float
    shard_of: dict[Job, str]


def _jobs_that_count(plan: Plan) -> Iterator[Job]:
    """The job whose solutions this plan counts, if there is one."""
    for piece in PIECES:
        for method in METHODS:
            for by_first_row in (False, True):
                with suppress(InputError):  # not every method can do everything
                    job = Job.choose(piece, plan.n, method, by_first_row)
                    if ("solutions", plan.split) in job.splits:
                        yield job


class Ledger:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.shards: dict[Job, dict[str, None]] = {}  # each stored job, and the shards asked for, the latest last
        self.runs: dict[Path, StoredRun] = {}  # by file
        self.totals: dict[str, Total] = {}  # by split
        self.exported: set[str] = set()  # the checksums of the files that `export` has written
        self.unknown_splits: Counter[str] = Counter()
        self._damaged_lines: dict[Path, list[bytes]] = defaultdict(list)
        self._damage_seen: set[tuple[str, int]] = set()  # files' names, each with its damaged lines at the time
        self._offsets: dict[Path, int] = {}
        self.read(paths)

    def read(self, paths: Iterable[Path]) -> None:
        for path in paths:
            for _ in self.news_in(path):
                pass

    def news_in(self, path: Path) -> Iterator[list[str]]:
        """Read on in a file, and give the jobs, fresh counts, results and exported files that were not known before."""
        for line in lines_in(path, self._offsets):
            try:
                if (fields := lines.decode(line)) is None:
                    raise ValueError(line)
                fields = lines.from_format_2(fields)
                if self._take(fields, path):
                    yield fields
            except UnknownSplit as unknown:
                self.unknown_splits[unknown.args[0]] += 1
            except (ValueError, TypeError, IndexError):  # also for a line that no release wrote, whatever its checksum
                self._damaged_lines[path].append(line)
                self._mark_damaged_unit(line)

    def _take(self, fields: list[str], path: Path) -> bool:
        kind = fields[0]
        if kind == lines.RESULT:
            split, unit, result = lines.result_of(fields)
            return (self.totals.get(split) or self.total(plan_named(split))).add(unit, result)
        if kind == lines.JOB:
            return self._take_job(*lines.job_of(fields), path)
        if kind == lines.REQUEST:
            total = self.total(plan_named(fields[1]))
            before, total.latest_fresh = total.latest_fresh, max(total.latest_fresh, int(fields[2]))
            return total.latest_fresh > before
        if kind == lines.WROTE:
            is_new = fields[2] not in self.exported
            self.exported.add(fields[2])
            return is_new
        if kind == lines.RUN:
            self.runs[path] = StoredRun(float(fields[1]), {})
        elif kind == lines.SEEN:
            self._take_seen(fields[1], int(fields[2]))
        elif kind != lines.FORMAT:
            raise ValueError(kind)
        elif int(fields[1]) > lines.FORMAT_VERSION:
            raise Failure(f"{path} has format {fields[1]}, from a newer version of nqueens-batch; upgrade")
        return False

    def _take_job(self, job: Job, shard: str, path: Path) -> bool:
        number, of = map(int, shard.split("/"))
        has_a_count = "solutions" in dict(job.splits) or (job.piece, job.method) == ("rook", FORMULA)
        if not (0 <= job.n <= MOST_COUNTED.get(job.piece, -1) and 0 <= number < of and has_a_count):
            raise ValueError(job)
        if path in self.runs:
            self.runs[path].shard_of[job] = shard
        shards = self.shards.setdefault(job, {})
        is_new = shard not in shards
        shards[shard] = shards.pop(shard, None)  # which makes it the latest
        return is_new

    def _take_seen(self, name: str, count: int) -> None:
        """A result from before the damage was seen may be the very one that the damaged line contradicted."""
        for path in self.new_damage():
            if path.name == name:
                for line in self._damaged_lines[path]:
                    self._mark_damaged_unit(line)
        self._damage_seen.add((name, count))

    def _mark_damaged_unit(self, line: bytes) -> None:
        """The line may have been the one that disagreed, so the unit that it seems to name is counted again."""
        for split, unit in re.findall(rb"\t([\w.-]+/n=\d+)\t(\d{1,18})\t\S+\t", line):
            with suppress(UnknownSplit):
                total = self.total(plan_named(split.decode()))
                if int(unit) < total.units:
                    total.damaged.add(int(unit))

    def new_damage(self) -> dict[Path, int]:
        """The files with damage that no run has seen yet, and how many damaged lines each has."""
        counts = {path: len(damaged) for path, damaged in self._damaged_lines.items()}
        return {path: count for path, count in counts.items() if (path.name, count) not in self._damage_seen}

    def jobs(self) -> list[Job]:
        """Those whose splits this version knows. If a job's own line is lost, its units still show what it was."""
        jobs = {job for job in self.shards if job.is_known}
        in_use = {split for job in jobs for _, split in job.splits}
        for split, total in self.totals.items():
            if total.present and split not in in_use:
                jobs.update(_jobs_that_count(total.plan))
        return sorted(jobs)

    def plans(self) -> list[Plan]:
        """The plans of those jobs, once each."""
        return list(dict.fromkeys(plan for job in self.jobs() for plan in job.plans.values()))

    def total(self, plan: Plan) -> Total:
        if plan.split not in self.totals:
            self.totals[plan.split] = Total(plan)
        return self.totals[plan.split]

    def totals_of(self, job: Job) -> dict[str, Total]:
        """By count, as `job.plans` is."""
        return {count: self.total(plan) for count, plan in job.plans.items()}

    def latest_fresh(self, job: Job) -> int:
        """The number of the job's latest fresh count."""
        return self.total(job.plans["solutions"]).latest_fresh if job.splits else NOT_FRESH

    def pending_fresh(self, job: Job) -> int:
        """The same, while it is unfinished."""
        fresh = self.latest_fresh(job)
        is_pending = any(total.done[fresh] < total.units for total in self.totals_of(job).values())
        return fresh if is_pending else NOT_FRESH
