import os
import shutil
import socket
from contextlib import closing
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")
os.environ.setdefault("NQUEENS_CACHE_DIR", str(Path(__file__).parent.parent / ".pytest_cache" / "kernels"))


@pytest.fixture(scope="session")
def counted_once(tmp_path_factory):
    from support import nqueens

    folder = tmp_path_factory.mktemp("counted")
    nqueens("run", "--max-n", 8, "--out", folder)
    nqueens("run", "--min-n", 12, "--max-n", 12, "--method", "color-split", "--out", folder)
    return folder


@pytest.fixture
def counted(counted_once, tmp_path):
    """A folder with n = 1..8 by first-row and n = 12 by color-split."""
    return shutil.copytree(counted_once, tmp_path / "counted")


class PoolOfThisProcess:
    """Counts for real, without the second that new processes take. Thousands of runs then fit in a test."""

    slots = 1

    def __init__(self):
        self.counted, self._waiting = [], []
        self.host = socket.gethostname()
        self.tamper = lambda task, result: result

    @property
    def hosts(self):
        return {self.host}

    def submit(self, task):
        self._waiting.append(task)

    def perform(self, task):
        from jobs.workers.tasks import code_fingerprint, perform

        return perform(task, code_fingerprint())

    def collect(self):
        self.counted.append(task := self._waiting.pop(0))
        result = self.perform(task)
        return [(task, self.tamper(task, result._replace(origin=result.origin._replace(host=self.host))))]

    def close(self):
        self._waiting.clear()


@pytest.fixture
def pool(monkeypatch):
    """The pool that the functions of `jobs` then use."""
    pool = PoolOfThisProcess()
    for module in ("jobs.api", "jobs.batch.driver"):
        monkeypatch.setattr(f"{module}.open_pool", lambda *_: closing(pool))
    return pool


@pytest.fixture
def unpublished(monkeypatch):
    """Call it with n to make Q(n) a record: it is not published, and its estimate is too rough to show an error.

    `check.py` keeps its counts in a plain list, so it loses those of larger boards too.
    """
    from jobs.certificate import check
    from jobs.verdict import checks
    from nqueens_core import published

    def hide(n):
        monkeypatch.setitem(check.OEIS, "solutions", " ".join(check.OEIS["solutions"].split()[:n]))
        monkeypatch.delitem(published.QUEENS_FIRST_ROW, n, raising=False)
        for count in ("solutions", "fundamental"):
            source, values = checks.REFERENCES["queen"][count]  # the searches' self-tests keep theirs
            rest = {size: value for size, value in values.items() if size != n}
            monkeypatch.setitem(checks.REFERENCES["queen"], count, published.Published(source, rest))

    monkeypatch.setattr(checks, "_estimate", lambda n: (1.0, 1e300))
    return hide
