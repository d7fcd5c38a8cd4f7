"""The ledger: every finished unit, in one SQLite file. docs/long-runs.md gives its format."""

import hashlib
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from jobs.errors import Failure
from jobs.ledger.format1_jobs import stored_job
from jobs.workers.tasks import Result
from nqueens_core.counting.job import Job
from nqueens_core.counting.plan import Plan
from nqueens_core.errors import InputError

FILE_NAME = "ledger.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"NQns")
COMMIT_SECONDS = 1.0

# Counts are text because SQLite's integers end at 2^63.
_UNIT_COLUMNS = """(
    split TEXT NOT NULL, unit INTEGER NOT NULL, counts TEXT NOT NULL, cpu_microseconds INTEGER NOT NULL,
    code TEXT NOT NULL, checksum TEXT NOT NULL, PRIMARY KEY (split, unit)) WITHOUT ROWID"""
_SCHEMA = (
    """CREATE TABLE jobs (
    piece TEXT NOT NULL, n INTEGER NOT NULL, method TEXT NOT NULL, by_first_row INTEGER NOT NULL,
    PRIMARY KEY (piece, n, method, by_first_row)) WITHOUT ROWID""",
    f"CREATE TABLE units {_UNIT_COLUMNS}",
    f"CREATE TABLE fresh_units {_UNIT_COLUMNS}",
    "CREATE TABLE fresh_splits (split TEXT PRIMARY KEY, request TEXT NOT NULL) WITHOUT ROWID",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


def checksum(*fields: object) -> str:
    return hashlib.sha256("|".join(map(str, fields)).encode()).hexdigest()[:16]


class Record(NamedTuple):
    unit: Any  # of a damaged record, it may be anything
    result: Result | None  # None if the record is damaged


def _classify(plan: Plan, row: tuple[Any, ...]) -> Record:
    """A record is sound if its checksum holds and its plan has such a unit. Nothing else decides that."""
    *fields, stored_checksum = row
    _, unit, counts, microseconds, code = fields
    if checksum(*fields) != stored_checksum or not (isinstance(unit, int) and 0 <= unit < plan.units):
        return Record(unit, None)
    return Record(unit, Result(tuple(map(int, counts.split(","))), microseconds / 1e6, code))


def _table(fresh: bool) -> str:
    return "fresh_units" if fresh else "units"


class Ledger:
    """`fresh` selects the units of a fresh count, which are kept apart from the old ones until it is whole."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._committed = time.monotonic()

    def jobs(self) -> list[Job]:
        """The stored jobs whose splits this version knows. `describe_strays` reports the units of any others."""
        jobs = []
        for row in self._database.execute("SELECT * FROM jobs"):
            try:
                jobs.append(stored_job(*row))
            except LookupError:
                raise sqlite3.DatabaseError(f"it lists an impossible job: {row}") from None
        return [job for job in jobs if job.is_known]

    def plans(self) -> list[Plan]:
        """The plans of those jobs, once each."""
        return list(dict.fromkeys(plan for job in self.jobs() for plan in job.plans.values()))

    def add_jobs(self, jobs: Iterable[Job]) -> list[Job]:
        """Returns the jobs as they are stored, with the splits that a run must go on with."""
        rows = [(job.piece, job.n, job.method, job.by_first_row) for job in jobs]
        stored = [stored_job(*row) for row in rows]
        self._database.executemany("INSERT OR IGNORE INTO jobs VALUES (?, ?, ?, ?)", rows)
        return stored

    def records(self, plan: Plan, fresh: bool = False) -> Iterator[Record]:
        """In order of unit."""
        query = f"SELECT * FROM {_table(fresh)} WHERE split = ? ORDER BY unit"
        return (_classify(plan, row) for row in self._database.execute(query, (plan.split,)))

    def result(self, plan: Plan, unit: int, fresh: bool = False) -> Result | None:
        """None if the unit is missing or damaged."""
        query = f"SELECT * FROM {_table(fresh)} WHERE split = ? AND unit = ?"
        row = self._database.execute(query, (plan.split, unit)).fetchone()
        return _classify(plan, row).result if row else None

    def size(self, plan: Plan, fresh: bool = False) -> int:
        """How many records the plan has, sound or not."""
        query = f"SELECT count(*) FROM {_table(fresh)} WHERE split = ?"
        return int(self._database.execute(query, (plan.split,)).fetchone()[0])

    def sizes(self) -> dict[str, int]:
        """How many records each split has, whether or not a job uses it."""
        return dict(self._database.execute("SELECT split, count(*) FROM units GROUP BY split"))

    def add(self, plan: Plan, unit: int, result: Result, fresh: bool = False) -> None:
        fields = plan.split, unit, ",".join(map(str, result.counts)), round(result.cpu_seconds * 1e6), result.code
        query = f"INSERT OR REPLACE INTO {_table(fresh)} VALUES (?, ?, ?, ?, ?, ?)"
        self._database.execute(query, (*fields, checksum(*fields)))

    def discard(self, plan: Plan, unit: Any, fresh: bool = False) -> None:
        self._database.execute(f"DELETE FROM {_table(fresh)} WHERE split = ? AND unit = ?", (plan.split, unit))

    def begin_fresh(self, plans: list[Plan], shard: str) -> set[Plan]:
        """The plans still to count afresh: all of them, unless the same request was begun and not finished."""
        request = f"{' '.join(plan.split for plan in plans)} shard {shard}"
        query = "SELECT split FROM fresh_splits WHERE request = ?"
        begun = {split for (split,) in self._database.execute(query, (request,))}
        if unfinished := {plan for plan in plans if plan.split in begun}:
            return unfinished
        for plan in plans:
            self.adopt_fresh(plan)
            self._database.execute("DELETE FROM fresh_units WHERE split = ?", (plan.split,))
            self.abandon_fresh(plan)
        self._database.executemany("INSERT INTO fresh_splits VALUES (?, ?)", [(plan.split, request) for plan in plans])
        return set(plans)

    def abandon_fresh(self, plan: Plan) -> None:
        """Forget the request that is counting this plan afresh, if any."""
        query = "DELETE FROM fresh_splits WHERE request IN (SELECT request FROM fresh_splits WHERE split = ?)"
        self._database.execute(query, (plan.split,))

    def adopt_fresh(self, plan: Plan) -> None:
        """Use an unfinished fresh count's units where there are no others."""
        self._database.execute("INSERT OR IGNORE INTO units SELECT * FROM fresh_units WHERE split = ?", (plan.split,))

    def finish_fresh(self, plan: Plan) -> list[int]:
        """Put a whole fresh count in the old units' place, and return the units on which the two differ."""
        query = """SELECT unit FROM units JOIN fresh_units USING (split, unit)
                   WHERE split = ? AND units.counts != fresh_units.counts"""
        split = (plan.split,)
        changed = [unit for (unit,) in self._database.execute(query, split)]
        self._database.execute("INSERT OR REPLACE INTO units SELECT * FROM fresh_units WHERE split = ?", split)
        self._database.execute("DELETE FROM fresh_units WHERE split = ?", split)
        self._database.execute("DELETE FROM fresh_splits WHERE split = ?", split)
        return changed

    def commit(self) -> None:
        self._database.commit()
        self._committed = time.monotonic()

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed >= COMMIT_SECONDS:
            self.commit()


def _check_format(database: sqlite3.Connection, path: Path) -> bool:
    """False for a file that holds nothing yet."""
    application, version, tables = (
        database.execute(query).fetchone()[0]
        for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
    )
    if (application, version, tables) == (0, 0, 0):
        return False
    if application == APPLICATION_ID and version > FORMAT_VERSION:
        raise Failure(f"{path} has format {version}, from a newer version of nqueens-batch; upgrade to open it")
    if (application, version) != (APPLICATION_ID, FORMAT_VERSION):
        raise sqlite3.DatabaseError("it is not marked as a ledger")
    if (verdict := database.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(verdict)
    return True


def _explain(path: Path, error: sqlite3.Error) -> str:
    kind = getattr(error, "sqlite_errorname", "")
    if kind.startswith("SQLITE_BUSY"):
        return f"another run is using {path.parent}; wait for it, or give this one its own folder"
    if kind.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return (
            f"cannot write {path} ({error}). If the disk is full, free some space and run again: saved units are kept"
        )
    return f"{path} is damaged ({error}). Restore a copy, or move it away to count afresh: the tables keep their rows"


def has_ledger(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def require_ledger(folder: Path) -> None:
    if not has_ledger(folder):
        raise InputError(f"{folder} has no {FILE_NAME}")


@contextmanager
def open_ledger(folder: Path, *, write: bool) -> Iterator[Ledger]:
    """Lock the folder's ledger, for one writer or any number of readers. The lock ends with the process.

    What is not committed on leaving is dropped.
    """
    path = folder / FILE_NAME
    # A reader too may need to write, to roll back what a killed run left half done.
    address = f"{path.absolute().as_uri()}?mode={'rwc' if write else 'rw'}"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=1)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")  # damage is the checksum's to find
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            database.execute("BEGIN EXCLUSIVE" if write else "BEGIN")
            if not _check_format(database, path):
                if not write:
                    raise Failure(f"{path} is empty")
                for statement in _SCHEMA:
                    database.execute(statement)
            database.commit()
            yield Ledger(database)
    except sqlite3.Error as error:
        raise Failure(_explain(path, error)) from error
