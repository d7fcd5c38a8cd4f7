import errno
import fcntl
import os
import sys
import threading
import time

import pytest
from support import Running

from nqueens_core.locks import try_lock

HOLDER = """
import pathlib, sys, time
from nqueens_core.locks import try_lock

with try_lock(pathlib.Path(sys.argv[1]), wait=False) as is_ours:
    print("held:", is_ours, file=sys.stderr, flush=True)
    time.sleep(200)
"""


def is_free(path, wait=False):
    with try_lock(path, wait) as is_ours:
        return is_ours


def test_a_lock_lasts_until_its_holder_is_killed(tmp_path):
    path, waited = tmp_path / "lock", []
    with Running([sys.executable, "-c", HOLDER, path]) as holder:
        holder.until("held: True")
        waiter = threading.Thread(target=lambda: waited.append(is_free(path, wait=True)))
        waiter.start()
        assert not is_free(path)
        assert not waited
    waiter.join()
    assert waited == [True]
    assert is_free(path)


def test_a_file_dated_in_the_future_that_cannot_be_changed_or_deleted_still_locks(tmp_path):
    path = tmp_path / "lock"
    path.write_text("left by another program")
    os.utime(path, (future := int(time.time()) + 86_400, future))
    path.chmod(0o444)
    tmp_path.chmod(0o555)
    with Running([sys.executable, "-c", HOLDER, path]) as holder:
        holder.until("held: True")
        assert not is_free(path)
    assert is_free(path, wait=True)
    assert (path.read_text(), path.stat().st_mtime) == ("left by another program", future)
    tmp_path.chmod(0o755)


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS], ids=["NFS", "Lustre"])
def test_where_there_are_no_locks_everyone_goes_ahead(code, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", refuse)
    with try_lock(tmp_path / "lock", wait=True) as is_ours:
        assert is_ours
        assert is_free(tmp_path / "lock")


def test_and_so_where_the_file_cannot_be_made(tmp_path):
    assert is_free(tmp_path / "missing" / "lock")


def test_an_error_within_is_the_callers_and_frees_the_lock(tmp_path):
    with pytest.raises(OSError, match="planted"), try_lock(tmp_path / "lock", wait=False):
        raise OSError("planted")
    assert is_free(tmp_path / "lock")


def test_reading_is_enough_to_lock(tmp_path):
    """A folder stands in for a read-only file, since not even root can open one for writing."""
    with try_lock(tmp_path, wait=False):
        assert not is_free(tmp_path)
