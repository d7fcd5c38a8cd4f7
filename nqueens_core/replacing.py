"""Replaces files in one step, so that no reader sees half of one."""

import os
import secrets
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

# Windows replaces no file while a reader has it open. A program that only reads it lets go within these seconds.
PAUSES_FOR_A_READER = (0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()
ACL_ATTRIBUTE = "system.posix_acl_access"


def replace_files(contents: dict[Path, bytes], models: dict[Path, Path] | None = None) -> None:
    """All are written before any is replaced, so that a full disk changes nothing.

    Each keeps its owner, its group, its permissions and its ACL as far as it may, or takes those of its file in
    `models`. A symbolic link stays, and its target changes.
    """
    targets = {path: Path(os.path.realpath(path)) for path in contents}
    drafts = {path: to.with_name(f".{to.name}.{secrets.token_hex(8)}.draft") for path, to in targets.items()}
    try:
        for path, draft in drafts.items():
            _write_like((models or {}).get(path, path), draft, contents[path])
        for path, draft in drafts.items():
            _replace(draft, targets[path])
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    for folder in {target.parent for target in targets.values()}:
        sync_folder(folder)


def _write_like(model: Path, path: Path, data: bytes) -> None:
    try:
        like = model.stat()
    except FileNotFoundError:
        like = None
    mode = stat.S_IMODE(like.st_mode) if like else 0o666
    acl = _acl_of(model)
    if acl:  # The group's bits are then the most that the ACL gives anyone, and may be more than the group has.
        mode &= ~stat.S_IRWXG
    # The mode is also given here, so that a private file stays private where it cannot be changed afterwards.
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode | stat.S_IWUSR)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if like and sys.platform != "win32":
        for owner, group in ((-1, like.st_gid), (like.st_uid, -1)):  # only root may give a file away
            with suppress(OSError):
                os.chown(path, owner, group)
        with suppress(OSError):  # SMB shares refuse it
            path.chmod(mode)
        _set_acl(path, acl)


def _acl_of(path: Path) -> bytes:
    """Its POSIX access control list, or nothing."""
    if sys.platform == "linux":
        with suppress(OSError):  # it has none, or its file system knows of none
            return os.getxattr(path, ACL_ATTRIBUTE)
    return b""


def _set_acl(path: Path, acl: bytes) -> None:
    """Without one, the file loses any that it has taken over from its folder."""
    if sys.platform == "linux":
        with suppress(OSError):
            if acl:
                os.setxattr(path, ACL_ATTRIBUTE, acl)
            else:
                os.removexattr(path, ACL_ATTRIBUTE)


def _replace(draft: Path, path: Path) -> None:
    for seconds in PAUSES_FOR_A_READER:
        try:
            return os.replace(draft, path)
        except PermissionError:
            time.sleep(seconds)
    return os.replace(draft, path)


def sync_folder(folder: Path) -> None:
    """A new name survives a power cut only once its folder is synced too."""
    with suppress(OSError):  # Windows opens no folder, and some shared file systems sync none
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
