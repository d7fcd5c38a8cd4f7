"""Names the counting code by its content."""

import hashlib
from pathlib import Path


def _hash_sources() -> str:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


# Taken at import, so that it describes the code that is loaded and not a later edit on disk.
CODE_FINGERPRINT = _hash_sources()
