import os
import stat
import struct
import sys
import threading

import pytest
from support import posix_only

from nqueens_core import replacing
from nqueens_core.replacing import replace_files


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "table").write_bytes(b"old")
    return path


def refuse(*_, **__):
    raise PermissionError


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root may choose any owner and group")
def test_a_file_keeps_its_owner_group_and_permissions(file):
    os.chown(file, 1234, 4321)
    file.chmod(0o460)
    replace_files({file: b"new"})
    after = file.stat()
    assert (after.st_uid, after.st_gid, stat.S_IMODE(after.st_mode), file.read_bytes()) == (1234, 4321, 0o460, b"new")


@posix_only("Windows has no such permissions")
def test_where_permissions_cannot_be_set_a_private_file_is_replaced_and_stays_private(file, monkeypatch):
    file.chmod(0o600)
    monkeypatch.setattr(os, "chmod", refuse)
    monkeypatch.setattr(os, "chown", refuse)
    replace_files({file: b"new"})
    assert (stat.S_IMODE(file.stat().st_mode), file.read_bytes()) == (0o600, b"new")


# As Linux stores it: the owner and the user 1234 may read and write, and the group and others nothing.
ENTRIES = [(0x01, 6, -1), (0x02, 6, 1234), (0x04, 0, -1), (0x10, 6, -1), (0x20, 0, -1)]
ACL = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in ENTRIES)


def give_acl(path, kind):
    try:
        os.setxattr(path, f"system.posix_acl_{kind}", ACL)
    except (AttributeError, OSError):
        pytest.skip("needs a file system with POSIX ACLs")


def test_a_file_keeps_its_acl(file):
    give_acl(file, "access")
    replace_files({file: b"new"})
    assert os.getxattr(file, "system.posix_acl_access") == ACL


def test_where_an_acl_cannot_be_set_the_group_gains_nothing(file, monkeypatch):
    give_acl(file, "access")
    monkeypatch.setattr(os, "setxattr", refuse)
    replace_files({file: b"new"})
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_file_with_no_acl_gains_none_from_its_folder(file):
    give_acl(file.parent, "default")
    replace_files({file: b"new"})
    assert "system.posix_acl_access" not in os.listxattr(file)


def test_a_reader_that_lets_go_does_not_stop_a_save(file):
    """Only on Windows does a reader stand in the way."""
    with file.open("rb") as reader:
        threading.Timer(0.1, reader.close).start()
        replace_files({file: b"new"})
    assert file.read_bytes() == b"new"


def test_a_refusal_is_tried_again_and_then_raised_with_nothing_changed(file, monkeypatch):
    tries = []
    monkeypatch.setattr(replacing, "PAUSES_FOR_A_READER", (0, 0))
    monkeypatch.setattr(os, "replace", lambda *paths: refuse(tries.append(paths)))
    with pytest.raises(PermissionError):
        replace_files({file: b"new"})
    assert (len(tries), list(file.parent.iterdir()), file.read_bytes()) == (3, [file], b"old")
