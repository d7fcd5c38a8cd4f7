"""What a driver may know of compiled code without loading Numba: its settings, and its source's fingerprint."""

import hashlib
import os
from pathlib import Path

from nqueens_core.errors import InputError

REGISTER_BITS = (128, 256, 512)
# A race of the widths compiles them all, at some ten seconds each, to save a fraction of the job.
SECONDS_THAT_REPAY_A_RACE = 600
_FOLDERS = "compiled", "counting", "solving"


def chosen_register_bits() -> int | None:
    chosen = os.environ.get("NQUEENS_VECTOR_BITS", "").strip()
    if chosen and chosen not in map(str, REGISTER_BITS):
        raise InputError(f"NQUEENS_VECTOR_BITS must be 128, 256 or 512, not {chosen!r}")
    return int(chosen) if chosen else None


def is_compiler_disabled() -> bool:
    """Numba reads the variable as a whole number, and ignores anything else."""
    try:
        return bool(int(os.environ.get("NUMBA_DISABLE_JIT", "0")))
    except ValueError:
        return False


def needs_the_compiler(method: str) -> InputError:
    return InputError(f"{method} needs the compiler: unset NUMBA_DISABLE_JIT, or count by first-row")


def _hash_sources() -> str:
    digest, package = hashlib.sha256(), Path(__file__).parent.parent
    # Only names that Python can import: a tar file made on macOS leaves a binary `._x.py` beside each `x.py`.
    sources = (path for folder in _FOLDERS for path in (package / folder).rglob("*.py") if path.stem.isidentifier())
    for source in sorted(sources, key=Path.as_posix):
        digest.update(source.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


# Taken at import, so that it describes the code that is loaded and not a later edit on disk.
CODE_FINGERPRINT = _hash_sources()
