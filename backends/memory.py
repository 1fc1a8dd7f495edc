"""How much memory this process may have, which decides the default limits."""

from __future__ import annotations

import os


def available_memory(root: str = "") -> int:
    """The machine's, or the least limit of a Linux control group that holds this process."""
    size = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for line in _read(f"{root}/proc/self/cgroup").splitlines():
        _, controllers, group = line.split(b":", 2)
        if not controllers:  # Version 2.
            folder, name = b"", b"memory.max"
        elif b"memory" in controllers.split(b","):
            folder, name = b"/memory", b"memory.limit_in_bytes"
        else:
            continue
        arcs = group.rstrip(b"/").split(b"/")
        for depth in range(1, len(arcs) + 1):  # A container may see only the top of the path.
            path = os.fsdecode(b"/sys/fs/cgroup%s%s/%s" % (folder, b"/".join(arcs[:depth]), name))
            limit = _read(root + path).strip()
            if limit.isdigit():
                size = min(size, int(limit))
    return size


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""
