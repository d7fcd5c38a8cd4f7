"""Adds records to a ledger. Lines are only ever appended, or the whole file is replaced in one step."""

import logging
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path

from jobs.errors import Failure
from jobs.ledger import lines
from jobs.ledger.lines import FRESH, FRESH_UNIT, UNIT
from jobs.ledger.reading import Ledger
from jobs.result import Result
from jobs.workers import interrupts
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.locking import Lock

log = logging.getLogger(__name__)

COMMIT_SECONDS = 1.0


def write_draft(path: Path, contents: Iterable[bytes]) -> Path:
    """A whole file on the disk, ready to take the place of `path`."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.writelines(contents)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    return draft


def unused_name(path: Path, suffix: str) -> Path:
    names = (path.with_name(f"{path.name}.{suffix}" + f"-{number}" * (number > 1)) for number in count(1))
    return next(name for name in names if not name.exists())


class WritableLedger(Ledger):
    """What is not committed when it is closed is dropped."""

    def __init__(self, path: Path, lock: Lock) -> None:
        self.path, self._lock = path, lock
        self._uncommitted = bytearray()
        self._committed_at = time.monotonic()
        self._open()

    def _open(self) -> None:
        self.path.touch()
        file = self.path.open("rb")
        try:
            self._read(file)
        except BaseException:
            file.close()
            raise
        if not self.size:
            self.append(lines.HEADER)

    def close(self) -> None:
        self._file.close()

    def salvage(self) -> None:
        """Go on with the sound records, and keep the damaged file beside them."""
        if self.damaged:
            kept = shutil.copyfile(self.path, unused_name(self.path, "damaged"))
            log.warning("Found %s. Counting again what is lost; the file is kept as %s", self.describe_damage(), kept)
            self._replace_with(line for _, line in self.sound_lines())

    def _replace_with(self, records: Iterable[bytes]) -> None:
        self.commit()
        draft = write_draft(self.path, chain([lines.HEADER], records))
        self.commit()
        self._file.close()
        draft.replace(self.path)
        self._open()

    def append(self, line: bytes) -> None:
        self._uncommitted += line
        self._take(line)

    def line_at(self, place: int) -> bytes:
        start = place - 1 - (self.size - len(self._uncommitted))
        if self._uncommitted and start >= 0:
            return bytes(self._uncommitted[start : self._uncommitted.index(b"\n", start) + 1])
        return super().line_at(place)

    def begin_run(self) -> None:
        """The jobs that are added from here on are the ones that it is counting."""
        self.append(lines.encode((lines.RUN, f"{time.time():.3f}")))

    def add_job(self, job: Job, shard: str) -> None:
        self.append(lines.job_line(job, shard))

    def add(self, plan: Plan, unit: int, result: Result, kind: str = UNIT) -> None:
        self.append(lines.result_line(kind, plan.split, unit, result, time.time()))

    def begin_fresh(self, plans: list[Plan], shard: str) -> set[Plan]:
        """The plans still to count afresh: all of them, unless the same request was begun and not finished.

        Either way, a plan goes on from the units that any unfinished fresh count has saved.
        """
        request = f"{' '.join(plan.split for plan in plans)} shard {shard}"
        if request in self.fresh_requests.values():
            return set(filter(self.is_being_counted_afresh, plans))
        for plan in plans:
            self.append(lines.encode((FRESH, plan.split, request)))
        return set(plans)

    def adopt_fresh(self, plan: Plan) -> None:
        """Use an unfinished fresh count's units where there are no others."""
        for unit in self.total(plan, FRESH_UNIT).places:
            if unit not in self.total(plan).places and (fields := self.fields(plan, unit, FRESH_UNIT)):
                self.append(lines.encode(fields._replace(kind=UNIT)))

    def changed_by_fresh(self, plan: Plan) -> list[int]:
        both = (unit for unit in self.total(plan, FRESH_UNIT).places if unit in self.total(plan).places)
        return [unit for unit in both if self.counts(plan, unit) != self.counts(plan, unit, FRESH_UNIT)]

    def finish_fresh(self, plans: list[Plan]) -> None:
        """Put the fresh units in the old ones' place. Those are left out of the file, so damage cannot revive them."""
        fresh = {plan.split: self.total(plan, FRESH_UNIT).places for plan in plans}

        def records() -> Iterator[bytes]:
            for fields, line in self.sound_lines():
                if fields[0] not in (UNIT, FRESH_UNIT, FRESH) or fields[1] not in fresh:
                    yield line
                elif fields[0] == FRESH_UNIT:
                    yield lines.encode((UNIT, *fields[1:]))
                elif fields[0] == UNIT and int(fields[2]) not in fresh[fields[1]]:
                    yield line

        self._replace_with(records())

    def drop_fresh(self, plans: list[Plan], kinds: tuple[str, ...] = (FRESH_UNIT, FRESH)) -> None:
        """Forget a fresh count, but for its units that have no old one."""
        for plan in plans:
            self.adopt_fresh(plan)
        dropped = {(kind, plan.split) for plan in plans for kind in kinds}
        self._replace_with(line for fields, line in self.sound_lines() if tuple(fields[:2]) not in dropped)

    def commit(self) -> None:
        """Raises `Failure` if the folder is no longer this writer's, so that nothing else is written there either."""
        with interrupts.deferred():
            on_disk = self.size - len(self._uncommitted)
            self._check_ownership(on_disk)
            if self._uncommitted:
                with self.path.open("ab", buffering=0) as file:
                    try:
                        written = 0
                        while written < len(self._uncommitted):
                            written += file.write(self._uncommitted[written:])
                        os.fsync(file.fileno())
                    except OSError:
                        file.truncate(on_disk)
                        raise
                self._uncommitted.clear()
            self._committed_at = time.monotonic()

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed_at >= COMMIT_SECONDS:
            self.commit()

    def roll_back(self, size: int) -> None:
        """Drop every record since the ledger had this size. Nothing more can be added."""
        self._uncommitted.clear()
        os.truncate(self.path, size)

    def _check_ownership(self, on_disk: int) -> None:
        if not self._lock.is_held():
            raise Failure(f"another run has taken over {self.path.parent}, so this one has stopped")
        if not self.path.exists():
            log.warning("%s was deleted during the run; writing it again", self.path)
            self._file.seek(0)
            write_draft(self.path, self._file).replace(self.path)
            self._file.close()
            self._file = self.path.open("rb")
        status = self.path.stat()
        if status.st_size != on_disk or not os.path.samestat(status, os.fstat(self._file.fileno())):
            raise Failure(f"another program has changed {self.path}, so this run has stopped")
