"""Reads Linux's limit on this process's CPU time. loky reads only the root group's, which misses systemd's."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MEMBERSHIPS = Path("/proc/self/cgroup")
ROOT = Path("/sys/fs/cgroup")


def cpu_quotas() -> Iterator[int]:
    """The CPUs allowed by each control group that has a quota and holds this process, at any depth."""
    for folder, files in _groups():
        with suppress(OSError, ValueError):  # it is hidden from a container, or its quota is "max"
            quota, period = (int(word) for file in files for word in (folder / file).read_bytes().split())
            if quota > 0:
                yield math.ceil(quota / period)


def _groups() -> Iterator[tuple[Path, list[str]]]:
    """Each group's folder, and the files there that give its quota and its period."""
    with suppress(OSError):
        for line in MEMBERSHIPS.read_text("utf-8", "surrogateescape").splitlines():
            _, controllers, path = line.split(":", 2)
            group = Path(path.lstrip("/"))
            for level in (group, *group.parents):
                if not controllers:  # version 2
                    yield ROOT / level, ["cpu.max"]
                elif "cpu" in controllers.split(","):
                    yield ROOT / "cpu" / level, ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
