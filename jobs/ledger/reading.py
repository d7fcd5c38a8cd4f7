"""Reads a file of records. This alone decides which are sound, and adds up each plan's."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from jobs.errors import Failure
from jobs.ledger import lines
from jobs.ledger.lines import FRESH_UNIT, UNIT, ResultFields
from jobs.ledger.totals import MOST_NAMED, Total
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Counts, Plan
from nqueens_core.counting.registry import UnknownSplit, plan_named
from nqueens_core.limits import MOST_COUNTED

RECENT_UNITS = 1000  # kept for working out the rate


class Ledger:
    """What a file held when it was opened. A writer may go on adding to it."""

    def __init__(self, path: Path, file: IO[bytes], is_live: bool = False) -> None:
        """In a live file, a last line with no end is one that is being written, and so is no damage."""
        self.path = path
        self._read(file, is_live)

    def _read(self, file: IO[bytes], is_live: bool = False) -> None:
        self._file = file
        self.shards: dict[Job, list[str]] = {}  # every job, and the shards that it was asked for, the latest last
        self.fresh_requests: dict[str, str] = {}  # by split
        self.recent: deque[tuple[Plan, int, str]] = deque(maxlen=RECENT_UNITS)  # with the times that they finished
        self.run_began, self.jobs_of_run = 0.0, set[Job]()  # of the latest run
        self.damaged = 0  # records
        self._damage_named: list[str] = []
        self._totals: dict[tuple[str, str], Total] = {}  # by kind and split
        self._senseless: set[int] = set()  # the places of lines whose checksums hold, but which no release wrote
        self._disputed: set[tuple[str, str, int]] = set()
        self.unknown_splits: Counter[str] = Counter()
        self.size = file.seek(0)
        for line in file:
            if is_live and not line.endswith(b"\n"):
                break
            self._take(line)

    def _take(self, line: bytes) -> None:
        """Account for the file's next line."""
        place, self.size = self.size + 1, self.size + len(line)
        fields = lines.decode(line)
        try:
            if fields is None:
                self._note_damage(line, place)
            elif fields[0] in lines.RESULT_KINDS:
                self._take_result(ResultFields(*fields), line, place)
            elif fields[0] == lines.JOB:
                self._take_job(*lines.job_of(fields))
            elif fields[0] == lines.RUN:
                self.run_began, self.jobs_of_run = float(fields[1]), set()
            elif fields[0] == lines.FRESH:
                _, split, self.fresh_requests[split] = fields
            elif fields[0] == lines.FORMAT and int(fields[1]) > lines.FORMAT_VERSION:
                raise Failure(f"{self.path} has format {fields[1]}, from a newer version of nqueens-batch; upgrade")
        except (ValueError, TypeError, IndexError):
            self._senseless.add(place)
            self._note_damage(line, place)

    def _take_job(self, job: Job, shard: str) -> None:
        if not 0 <= job.n <= MOST_COUNTED.get(job.piece, -1) or not re.fullmatch(r"\d+/[1-9]\d*", shard):
            raise ValueError(job)
        self.jobs_of_run.add(job)
        self.shards[job] = [*(known for known in self.shards.get(job, []) if known != shard), shard]

    def _take_result(self, fields: ResultFields, line: bytes, place: int) -> None:
        try:
            total = self._totals.get((fields.kind, fields.split)) or self.total(plan_named(fields.split), fields.kind)
        except UnknownSplit:
            self.unknown_splits[fields.split] += 1
            return
        unit, counts = int(fields.unit), lines.counts_of(fields.counts)
        if not 0 <= unit < total.units or (fields.kind, fields.split, unit) in self._disputed:
            raise IndexError(unit)
        if unit not in total.places:
            total.add(counts, int(fields.cpu_microseconds), fields.code)
            total.places.put(unit, place)
            self.recent.append((total.plan, unit, fields.finished))
            return
        # Ledgers that were joined by hand hold some units twice. Where the two differ, neither is believed.
        first = lines.result_of(self._fields_at(total.places.get(unit)))
        if first.counts != counts:
            total.add(first.counts, round(first.cpu_seconds * 1e6), first.code, times=-1)
            total.places.put(unit, 0)
            self._disputed.add((fields.kind, fields.split, unit))
            self._note_damage(line, place)

    def _note_damage(self, line: bytes, place: int) -> None:
        self.damaged += 1
        if len(self._damage_named) < MOST_NAMED:
            looks_like = re.search(rb"\t([\w.-]+/n=\d+)\t(\d+)\t", line[:200])
            name = f"unit {looks_like[2].decode()} of {looks_like[1].decode()}" if looks_like else "a record"
            self._damage_named.append(f"{name} at byte {place - 1:,}")

    def describe_damage(self) -> str:
        more = f" and {self.damaged - MOST_NAMED:,} more" if self.damaged > MOST_NAMED else ""
        return f"bad checksum or contents in {self.path}: {', '.join(self._damage_named)}{more}"

    def line_at(self, place: int) -> bytes:
        position = self._file.tell()
        self._file.seek(place - 1)
        line = self._file.readline()
        self._file.seek(position)
        return line

    def _fields_at(self, place: int) -> ResultFields:
        if (fields := lines.decode(self.line_at(place))) is None:
            raise Failure(f"{self.path} changed while it was being read; try again")
        return ResultFields(*fields)

    def jobs(self) -> list[Job]:
        """The stored jobs whose splits this version knows. `describe_strays` reports the units of any others."""
        return sorted(job for job in self.shards if job.is_known)

    def plans(self) -> list[Plan]:
        """The plans of those jobs, once each."""
        return list(dict.fromkeys(plan for job in self.jobs() for plan in job.plans.values()))

    def total(self, plan: Plan, kind: str = UNIT) -> Total:
        if (kind, plan.split) not in self._totals:
            self._totals[kind, plan.split] = Total(plan)
        return self._totals[kind, plan.split]

    def totals_of(self, job: Job) -> dict[str, Total]:
        """By count, as `job.plans` is."""
        return {count: self.total(plan) for count, plan in job.plans.items()}

    def is_being_counted_afresh(self, plan: Plan) -> bool:
        return plan.split in self.fresh_requests or self.total(plan, FRESH_UNIT).present > 0

    def fields(self, plan: Plan, unit: int, kind: str = UNIT) -> ResultFields | None:
        """None if the unit is missing or damaged."""
        place = self.total(plan, kind).places.get(unit)
        return self._fields_at(place) if place else None

    def counts(self, plan: Plan, unit: int, kind: str = UNIT) -> Counts | None:
        fields = self.fields(plan, unit, kind)
        return lines.counts_of(fields.counts) if fields else None

    def stored_counts(self, fields: list[str]) -> Counts | None:
        """What this file has for the unit of another's result."""
        return self.counts(plan_named(fields[1]), int(fields[2]), fields[0])

    def sound_lines(self) -> Iterator[tuple[list[str], bytes]]:
        """Each with its fields, in the file's order, but for the header. A unit that is stored twice comes once."""
        place = self._file.seek(0) + 1
        while place <= self.size and (line := self._file.readline()):
            if (fields := lines.decode(line)) and place not in self._senseless and self._is_in_use(fields, place):
                yield fields, line
            place += len(line)

    def _is_in_use(self, fields: list[str], place: int) -> bool:
        if fields[0] not in lines.RESULT_KINDS or fields[1] in self.unknown_splits:
            return fields[0] != lines.FORMAT
        return self._totals[fields[0], fields[1]].places.get(int(fields[2])) == place

    def describe_unfinished(self) -> list[str]:
        return [total.describe_progress() for total in map(self.total, self.plans()) if not total.is_whole]

    def describe_fresh(self) -> list[str]:
        pending = filter(self.is_being_counted_afresh, self.plans())
        return [f"a fresh count has {self.total(plan, FRESH_UNIT).describe_progress()}" for plan in pending]

    def describe_strays(self) -> list[str]:
        """A line for each split with stored units that can go into no row."""
        accounted_for = {plan.split for plan in self.plans()}
        stored = {split: total.present for (kind, split), total in self._totals.items() if kind == UNIT}
        return [
            f"{units:,} stored unit{'s' * (units != 1)} of {split}, a split that no job known to this version uses"
            for split, units in (stored | self.unknown_splits).items()
            if units and split not in accounted_for
        ]

    def describe_mixed_code(self) -> list[str]:
        """A line for each split whose units were not all counted by the same code."""
        versions = {plan.split: +self.total(plan).codes for plan in self.plans()}
        return [
            f"{split} was counted by {len(codes)} versions of the code: "
            + ", ".join(f"{code} ({units:,} unit{'s' * (units != 1)})" for code, units in codes.most_common())
            for split, codes in versions.items()
            if len(codes) > 1
        ]
