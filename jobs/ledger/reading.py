"""Reads the records of any number of files into one ledger."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from jobs.errors import Failure
from jobs.ledger import lines
from jobs.ledger.files import lines_in
from jobs.ledger.lines import NOT_FRESH, ResultFields
from jobs.ledger.totals import Total
from nqueens_core.counting.job import FORMULA, Job
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import UnknownSplit, plan_named
from nqueens_core.limits import MOST_COUNTED


class StoredRun(NamedTuple):
    began: float
    shard_of: dict[Job, str]


class Ledger:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.shards: dict[Job, list[str]] = {}  # every job, and the shards that it was asked for, the latest last
        self.runs: dict[Path, StoredRun] = {}  # by file
        self.exported: set[str] = set()  # the checksums of the files that `export` has written here
        self.unknown_splits: Counter[str] = Counter()
        self._damaged_lines: Counter[Path] = Counter()
        self._damage_seen: set[tuple[str, int]] = set()  # files' names, each with its damaged lines at the time
        self.totals: dict[str, Total] = {}  # by split
        self._offsets: dict[Path, int] = {}
        self.read(paths)

    def read(self, paths: Iterable[Path]) -> None:
        for path in paths:
            for _ in self.news_in(path):
                pass

    def news_in(self, path: Path) -> Iterator[list[str]]:
        """Read on in a file, and give the jobs, requests and results that were not known before."""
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
                self._note_damage(line, path)

    def _take(self, fields: list[str], path: Path) -> bool:
        kind = fields[0]
        if kind == lines.RESULT:
            return (self.totals.get(fields[1]) or self.total(plan_named(fields[1]))).add(ResultFields(*fields))
        if kind == lines.JOB:
            return self._take_job(*lines.job_of(fields), path)
        if kind == lines.REQUEST:
            total = self.total(plan_named(fields[1]))
            before, total.latest_request = total.latest_request, max(total.latest_request, int(fields[2]))
            return total.latest_request > before
        if kind == lines.RUN:
            self.runs[path] = StoredRun(float(fields[1]), {})
        elif kind == lines.SEEN:
            self._damage_seen.add((fields[1], int(fields[2])))
        elif kind == lines.WROTE:
            self.exported.add(fields[2])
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
        if job.is_known:
            self.totals_of(job)  # so that damage to their very first results is put down to them
        known = self.shards.setdefault(job, [])
        if not (is_new := shard not in known):
            known.remove(shard)
        known.append(shard)
        return is_new

    def _note_damage(self, line: bytes, path: Path) -> None:
        """The line may have been the one that disagreed, so the unit that it seems to name is counted again."""
        self._damaged_lines[path] += 1
        for split, unit in re.findall(rb"\t([\w.-]+/n=\d+)\t(\d{1,18})\t\S+\t", line):
            if (total := self.totals.get(split.decode())) and int(unit) < total.units:
                total.damaged.add(int(unit))

    def new_damage(self) -> dict[Path, int]:
        """The files with damage that no run has seen yet, and their damaged lines."""
        return {
            path: count for path, count in self._damaged_lines.items() if (path.name, count) not in self._damage_seen
        }

    def jobs(self) -> list[Job]:
        """The stored jobs whose splits this version knows."""
        return sorted(job for job in self.shards if job.is_known)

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

    def latest_request(self, job: Job) -> int:
        """The number of the job's latest fresh count."""
        return self.total(job.plans["solutions"]).latest_request if job.splits else NOT_FRESH

    def pending_request(self, job: Job) -> int:
        """The same, while it is unfinished."""
        request = self.latest_request(job)
        return (
            request if any(total.done[request] < total.units for total in self.totals_of(job).values()) else NOT_FRESH
        )
