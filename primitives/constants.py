"""The operating system's constants. The Basis names one as `_primitive "O_APPEND"`, an `int`.

They are those of the system on which gvm was built, and cost nothing at run time.
"""

from __future__ import annotations

import errno
import fcntl
import os
import resource
import signal
import socket
import stat
import termios


def system_constant(name: str) -> int | None:
    for module in (errno, os, fcntl, stat, signal, socket, termios, resource):
        if hasattr(module, name):
            return int(getattr(module, name))
    return (os.sysconf_names | os.pathconf_names).get(name)
