"""A lock that works on any file system: a file that names its holder, who keeps touching it.

Locks of the operating system are missing on many shared file systems, and tell a reader nothing of who holds them.
"""

import json
import os
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SECONDS_BETWEEN_BEATS = 2
SECONDS_UNTIL_STALE = 60  # for a holder on another machine, whose process cannot be looked up
SECONDS_TO_SIGN = 2  # between making the file and writing in it
POLL_SECONDS = 0.05


class Holder(NamedTuple):
    host: str
    pid: int
    born: float  # when that process started, since its number may be used again
    since: float
    inode: int  # so that a copy of the file locks nothing


class InUse(Exception):
    """Its message names the holder."""


def _is_running(holder: Holder, is_beating: bool) -> bool:
    try:
        process = psutil.Process(holder.pid)
        return process.status() != psutil.STATUS_ZOMBIE and (is_beating or abs(process.create_time() - holder.born) < 1)
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return is_beating


def _look(path: Path) -> tuple[Holder | None, float]:
    """The live holder if there is one, and when the file was last touched."""
    try:
        with path.open("rb") as file:
            text, status = file.read(), os.fstat(file.fileno())
    except FileNotFoundError:
        return None, 0
    age = time.time() - status.st_mtime
    try:
        holder = Holder(*json.loads(text))
    except (ValueError, TypeError):
        return Holder("", 0, 0, status.st_mtime, 0) if age < SECONDS_TO_SIGN else None, status.st_mtime
    is_beating = age < SECONDS_UNTIL_STALE
    is_live = _is_running(holder, is_beating) if holder.host == socket.gethostname() else is_beating
    return holder if is_live and holder.inode == status.st_ino else None, status.st_mtime


def live_holder(path: Path) -> Holder | None:
    return _look(path)[0]


class Lock:
    """Held within a `with`. A dead holder's lock is taken over. A live one's raises `InUse`, or with `wait` is awaited.

    Two processes can take over at the same moment, so a holder that must be alone asks `is_held` before it writes.
    """

    def __init__(self, path: Path, wait: bool = False) -> None:
        self._path, self._wait = path, wait
        self._signature = b""
        self._released = threading.Event()

    def __enter__(self) -> "Lock":
        first_beat = None
        while not self._create():
            holder, beat = _look(self._path)
            if holder is None:
                self._path.unlink(missing_ok=True)
                continue
            # A holder elsewhere shows that it lives by its next beat.
            first_beat = first_beat or beat
            if not self._wait and (holder.host == socket.gethostname() or (holder.host and beat != first_beat)):
                raise InUse(f"process {holder.pid} on {holder.host}")
            time.sleep(POLL_SECONDS)
        threading.Thread(target=self._beat, name="lock", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._released.set()
        with suppress(OSError):
            if self._path.read_bytes() == self._signature:
                self._path.unlink()

    def is_held(self) -> bool:
        """A lock that was only deleted is made again."""
        try:
            return self._path.read_bytes() == self._signature
        except FileNotFoundError:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            return self._create()

    def _create(self) -> bool:
        try:
            with self._path.open("xb") as file:
                born, inode = psutil.Process().create_time(), os.fstat(file.fileno()).st_ino
                self._signature = json.dumps(
                    Holder(socket.gethostname(), os.getpid(), born, time.time(), inode)
                ).encode()
                file.write(self._signature)
        except FileExistsError:
            return False
        return True

    def _beat(self) -> None:
        while not self._released.wait(SECONDS_BETWEEN_BEATS):
            with suppress(OSError):
                os.utime(self._path)
