"""The files that together are a folder's ledger, and the lines in them."""

import re
import secrets
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

from jobs.ledger import lines
from nqueens_core.errors import InputError
from nqueens_core.locks import try_lock

FOLDER_NAME = "ledger"
OLD_NAMES = "ledger.sqlite", "ledger.txt", "recounts.txt"  # of formats 1 and 2
BYTES_AT_A_TIME = 1 << 20


def old_files(folder: Path) -> list[Path]:
    return [folder / name for name in OLD_NAMES if (folder / name).is_file()]


def writers_files(folder: Path) -> list[Path]:
    """Each comes after all that were there when it was made."""
    return sorted((folder / FOLDER_NAME).glob("[!.]*.txt"))


def ledger_files(*folders: Path) -> list[Path]:
    return [path for folder in folders for path in old_files(folder) + writers_files(folder)]


def require_ledger(folder: Path) -> None:
    if not ledger_files(folder):
        raise InputError(f"{folder} has no ledger")


def new_file_name(folder: Path) -> Path:
    """A number gives the order, since clocks differ. Writers that start together share one, but not the rest."""
    numbers = (int(match[1]) for path in writers_files(folder) if (match := re.match(r"(\d{8})-", path.name)))
    return folder / FOLDER_NAME / f"{max(numbers, default=0) + 1:08}-{secrets.token_hex(8)}.txt"


def lock_of(path: Path) -> Path:
    """A run holds it for as long as it writes that file. It guards nothing, and only shows that the run is alive."""
    return path.with_suffix(".lock")


def is_live(path: Path) -> bool:
    if not lock_of(path).exists():
        return False
    with try_lock(lock_of(path), wait=False) as is_free:
        return not is_free


def lines_in(path: Path, offsets: dict[Path, int]) -> Iterator[bytes]:
    """Those from the file's offset on, which is then moved past them. A line that is half written is left for later."""
    if path.suffix == ".sqlite":
        from jobs.ledger import format1  # it loads SQLite

        yield from () if path in offsets else format1.records(path)
        offsets[path] = 0
        return
    with path.open("rb") as file:
        offsets[path] = file.seek(offsets.get(path, 0))
        while text := (file.read(BYTES_AT_A_TIME) + file.readline()):
            *ended, last = text.replace(BOM_UTF8, b"").replace(b"\r", b"\n").split(b"\n")
            yield from filter(None, map(bytes.strip, ended))
            if lines.decode(last.strip()):
                yield last.strip()
            if not text.endswith(b"\n"):
                offsets[path] += text.rfind(b"\n") + 1
                return
            offsets[path] += len(text)
