"""Opens a folder's ledger: for one writer, and for any number of readers beside it."""

import errno
import io
import logging
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from jobs.errors import Failure
from jobs.ledger import lines
from jobs.ledger.reading import Ledger
from jobs.ledger.writing import WritableLedger, unused_name, write_draft
from nqueens_core.errors import InputError
from nqueens_core.locking import Holder, InUse, Lock, live_holder

log = logging.getLogger(__name__)

FILE_NAME, LOCK_NAME, FORMAT_1_NAME = "ledger.txt", "ledger.lock", "ledger.sqlite"


def has_ledger(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file() or (folder / FORMAT_1_NAME).is_file()


def require_ledger(folder: Path) -> None:
    if not has_ledger(folder):
        raise InputError(f"{folder} has no ledger")


def writer_of(folder: Path) -> Holder | None:
    """The process that is writing to the folder now, if any."""
    return live_holder(folder / LOCK_NAME)


def open_or_empty(path: Path) -> BinaryIO:
    return path.open("rb") if path.exists() else io.BytesIO()


def _with_format_1(folder: Path) -> Iterator[bytes]:
    """Both files are there if a migration was killed, or release 0.1.0 has run in the folder since."""
    from jobs.ledger import format1  # it loads SQLite

    yield lines.HEADER
    yield from format1.records(folder / FORMAT_1_NAME)
    with open_or_empty(folder / FILE_NAME) as file:
        yield from file


@contextmanager
def read_ledger(folder: Path) -> Iterator[Ledger]:
    """Changes nothing in the folder, whatever its format."""
    if not (folder / FORMAT_1_NAME).is_file():
        with open_or_empty(folder / FILE_NAME) as file:
            yield Ledger(folder / FILE_NAME, file, is_live=writer_of(folder) is not None)
        return
    with tempfile.TemporaryFile() as file:
        file.writelines(_with_format_1(folder))
        yield Ledger(folder / FORMAT_1_NAME, file)


def _migrate(folder: Path) -> None:
    """The old file is renamed only once the new one is whole, so a kill at any moment loses nothing."""
    old, new = folder / FORMAT_1_NAME, folder / FILE_NAME
    write_draft(new, _with_format_1(folder)).replace(new)
    kept = old.replace(unused_name(old, "migrated"))
    log.info("Moved the units of %s to %s; the old file is kept as %s", old, new, kept.name)


@contextmanager
def write_ledger(folder: Path) -> Iterator[WritableLedger]:
    folder = folder.absolute()  # the caller may change directory during a run
    try:
        with Lock(folder / LOCK_NAME) as lock:
            if (folder / FORMAT_1_NAME).is_file():
                _migrate(folder)
            with closing(WritableLedger(folder / FILE_NAME, lock)) as ledger:
                ledger.salvage()
                yield ledger
    except InUse as holder:
        raise Failure(
            f"another run is using {folder} ({holder}); wait for it, or give this one its own folder"
        ) from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise Failure(
            f"cannot write {folder / FILE_NAME} ({error.strerror}). "
            "If the disk is full, free some space and run again: saved units are kept"
        ) from error
