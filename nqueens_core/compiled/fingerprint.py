"""Names the searches' code by its content."""

import hashlib
from pathlib import Path

_FOLDERS = "compiled", "counting", "solving"


def _hash_sources() -> str:
    digest, package = hashlib.sha256(), Path(__file__).parent.parent
    # Only names that Python can import: a tar file made on macOS leaves a binary `._x.py` beside each `x.py`.
    sources = (path for folder in _FOLDERS for path in (package / folder).rglob("*.py") if path.stem.isidentifier())
    for source in sorted(sources, key=Path.as_posix):
        digest.update(source.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


# Taken at import, so that it describes the code that is loaded and not a later edit on disk.
CODE_FINGERPRINT = _hash_sources()
