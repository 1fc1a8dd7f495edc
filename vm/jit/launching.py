"""Starts the helper process, and reads its answers."""

from __future__ import annotations

import fcntl
import marshal
import os
import select
import sys

from gvm.vm.jit import LENGTH_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.vm.jit.interface import Job, Piece

# Programs choose low descriptors for themselves, as with `dup2`.
_LEAST_DESCRIPTOR = 128
# It first closes what it has inherited, so that it keeps none of the program's pipes open.
_HELPER = """
import os, sys
os.closerange(3, os.sysconf("SC_OPEN_MAX"))
sys.path[:] = sys.argv[1:]
from gvm.vm.jit.helper import main
main()
"""


class Helper:
    """After its last piece, it writes a length of 0."""

    def __init__(self, job: Job) -> None:
        self.output = -1
        self.has_finished = self.has_failed = False
        self._unread = b""
        self.output = _start(marshal.dumps(job))

    def __del__(self) -> None:
        """The helper ends when nothing can read its output."""
        if self.output >= 0:
            os.close(self.output)

    def receive(self, seconds: float | None) -> list[tuple[int, Piece]]:
        """Each whole piece that has come, after the number of its unit in the job."""
        waiter = select.poll()
        waiter.register(self.output, select.POLLIN)
        pieces = []
        milliseconds = None if seconds is None else seconds * 1000
        while not (self.has_finished or self.has_failed) and waiter.poll(milliseconds):
            self.has_failed = True  # So it stays, if bytes are lost for want of memory.
            try:
                data = os.read(self.output, 1 << 16)
            except OSError:  # The program has closed the descriptor.
                data, self.output = b"", -1
            self._unread += data
            self.has_failed, milliseconds = not data, 0
            while len(self._unread) >= LENGTH_BYTES and not self.has_finished:
                end = LENGTH_BYTES + int.from_bytes(self._unread[:LENGTH_BYTES], "little")
                self.has_finished = end == LENGTH_BYTES
                if self.has_finished or end > len(self._unread):
                    break
                pieces.append(marshal.loads(self._unread[LENGTH_BYTES:end]))
                self._unread = self._unread[end:]
        return pieces


def _moved_up(descriptor: int) -> int:
    try:
        return fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, _LEAST_DESCRIPTOR)
    finally:
        os.close(descriptor)


def _nameless_file() -> int:
    """`tempfile` is slow to import, and conda's Python has no `memfd_create`."""
    path = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"gvm-jit-{os.urandom(12).hex()}")
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink(path)
    return descriptor


def _start(job: bytes) -> int:
    """Gives the descriptor of its output.

    A shell starts it and ends, so it is no child of ours, for which the program might wait.
    In a process group of its own, it gets no signals from the terminal.
    """
    with open(_moved_up(_nameless_file()), "w+b") as given:
        given.write(job)
        given.seek(0)
        reading, writing = os.pipe()
        try:
            output = _moved_up(reading)
            # A rebuild of a checkout is for the program's own process to make.
            environment = {**os.environ, "GVM_REBUILD": "no"}
            python = [sys.executable, "-I", "-S", "-c", _HELPER, *map(os.path.abspath, sys.path)]
            actions: list[tuple[int, int, int]] = [
                (os.POSIX_SPAWN_DUP2, writing, 1),
                (os.POSIX_SPAWN_DUP2, given.fileno(), 3),
            ]
            quiet = "" if os.environ.get("GVM_VERIFY_IR") else "2>/dev/null"
            command = ["sh", "-c", f'"$@" <&3 {quiet} &', "sh", *python]
            shell = os.posix_spawn(
                "/bin/sh", command, environment, file_actions=actions, setpgroup=0
            )
        finally:
            os.close(writing)
    try:
        os.waitpid(shell, 0)
    except ChildProcessError:  # The program ignores SIGCHLD.
        pass
    return output
