import json
import os
import subprocess
import sys
import threading
import time

import pytest

from nqueens_core import locking
from nqueens_core.locking import InUse, Lock, live_holder


def held_elsewhere(path):
    path.touch()
    path.write_text(json.dumps(["another-node", 1, 0, 0, path.stat().st_ino]))


def test_a_holder_turns_others_away_until_it_is_killed(tmp_path):
    path = tmp_path / "lock"
    program = (
        "import pathlib; from nqueens_core.locking import *; Lock(pathlib.Path('lock')).__enter__(); print(); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", program], cwd=tmp_path, **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(InUse, match=f"process {holder.pid} on"), Lock(path):
            pass
        holder.kill()
    with Lock(path):
        assert live_holder(path).pid == os.getpid()
    assert not path.exists()


def test_a_holder_on_another_machine_lives_while_it_beats(tmp_path, monkeypatch):
    path = tmp_path / "lock"
    held_elsewhere(path)
    threading.Timer(0.2, os.utime, [path, (time.time() + 1,) * 2]).start()
    with pytest.raises(InUse, match="another-node"), Lock(path):
        pass
    held_elsewhere(path)
    monkeypatch.setattr(locking, "SECONDS_UNTIL_STALE", 0.2)
    with Lock(path) as lock:
        assert lock.is_held()
        held_elsewhere(path)
        assert not lock.is_held()
    assert path.exists()


def test_a_lock_that_was_never_signed_is_taken_over(tmp_path):
    (tmp_path / "lock").touch()
    os.utime(tmp_path / "lock", (0, 0))
    with Lock(tmp_path / "lock") as lock:
        assert lock.is_held()
