"""Decides what to compile, starts the helper process that compiles it, and installs the result.

It runs on the program's thread, so it never waits for the helper, and imports little. If anything
fails, the machine goes on with the code that it has.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.vm.jit.interface import JitHost, LoadedUnit

    # The first ops of its functions; its code; what that links to; its entries, by op.
    Batch = tuple[list[int], bytes, list[int | str], dict[int, int]]


_FIRST_BATCH_OPS = 1500  # Each later batch may be twice as large, so some code comes soon.
_LARGEST_BATCH_OPS = 24_000
_RECOMPILED_OPS = 600  # So little earlier code is compiled again, to call the new code directly.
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


class _Progress:
    """How far one unit has come."""

    def __init__(self, unit: LoadedUnit) -> None:
        starts = sorted(unit.starts)
        ends = [*starts[1:], unit.op_count]
        self.sizes = {start: end - start for start, end in zip(starts, ends, strict=True)}
        self.batches: list[Batch] = []
        self.taken: dict[int, None] = {}  # The functions that have been given to a helper.


class Tier:
    def __init__(self) -> None:
        self._waiting: list[tuple[LoadedUnit, int]] = []  # Hot functions, the earliest first.
        self._compiling: list[LoadedUnit] = []
        self._output = -1  # The helper's.
        self._budget = _FIRST_BATCH_OPS
        self._has_failed = False

    def restore(self, machine: JitHost, unit: LoadedUnit, saved: bytes) -> None:
        offsets, batches = marshal.loads(saved)
        if offsets == machine.state_offsets():
            for batch in batches:
                self._install(machine, unit, batch)
            self._budget <<= len(batches)

    def compile_all(self, machine: JitHost, unit: LoadedUnit) -> None:
        """For `--jit=eager`, which waits."""
        self._waiting += [(unit, start) for start in unit.starts]
        self._budget = sys.maxsize
        self.attend(machine)
        self._collect(machine)

    def attend(self, machine: JitHost) -> None:
        """Called when the helper has finished, and soon after a function has become hot."""
        self._waiting += machine.take_hot_functions()
        try:
            if self._output >= 0 and _is_readable(self._output):
                self._collect(machine)
            if self._output < 0 and not self._has_failed:
                self._start(machine)
        except OSError:  # There are no descriptors or processes to be had just now.
            return
        if self._has_failed:
            self._waiting.clear()
        elif self._output >= 0:
            machine.attend_when_readable(self._output)

    def __del__(self) -> None:
        """The helper ends when nothing can read its output."""
        if self._output >= 0:
            os.close(self._output)
            self._output = -1

    def _start(self, machine: JitHost) -> None:
        chosen = self._choose()
        if not chosen:
            return
        units = [(unit.image, unit.shapes, starts) for unit, starts in chosen.items()]
        self._output = _start_helper(marshal.dumps((machine.state_offsets(), units)))
        self._compiling = list(chosen)
        self._budget *= 2

    def _choose(self) -> dict[LoadedUnit, list[int]]:
        chosen: dict[LoadedUnit, list[int]] = {}
        room = (
            self._budget if self._budget == sys.maxsize else min(self._budget, _LARGEST_BATCH_OPS)
        )
        while self._waiting and room > 0:
            unit, start = self._waiting.pop(0)
            progress = _progress_of(unit)
            if unit.is_loaded and start not in progress.taken:
                if unit not in chosen:
                    is_small = (
                        sum(map(progress.sizes.__getitem__, progress.taken)) < _RECOMPILED_OPS
                    )
                    chosen[unit] = list(progress.taken) if is_small else []
                chosen[unit].append(start)
                progress.taken[start] = None
                room -= progress.sizes[start]
        return chosen

    def _collect(self, machine: JitHost) -> None:
        if self._output < 0:
            return
        with open(self._output, "rb") as output:
            self._output = -1
            data = output.read()
        try:
            batches: list[Batch] = marshal.loads(data)
        except (EOFError, ValueError):
            self._has_failed = True
            return
        for unit, batch in zip(self._compiling, batches, strict=True):
            if unit.is_loaded and self._install(machine, unit, batch) and unit.cache is not None:
                saved = (machine.state_offsets(), _progress_of(unit).batches)
                unit.cache.save(marshal.dumps(saved))
        self._compiling = []

    def _install(self, machine: JitHost, unit: LoadedUnit, batch: Batch) -> bool:
        starts, code, links, entries = batch
        if self._has_failed or not machine.install(unit, code, links, entries):
            self._has_failed = True  # Executable memory may be banned.
            return False
        progress = _progress_of(unit)
        progress.taken.update(dict.fromkeys(starts))
        kept = [old for old in progress.batches if not set(old[0]) <= set(starts)]
        progress.batches = [*kept, batch]
        return True


def _progress_of(unit: LoadedUnit) -> _Progress:
    if not isinstance(unit.progress, _Progress):
        unit.progress = _Progress(unit)
    return unit.progress


def _is_readable(descriptor: int) -> bool:
    import select

    waiter = select.poll()
    waiter.register(descriptor, select.POLLIN)
    return bool(waiter.poll(0))


def _moved_up(descriptor: int) -> int:
    import fcntl

    try:
        return fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, _LEAST_DESCRIPTOR)
    finally:
        os.close(descriptor)


def _start_helper(job: bytes) -> int:
    """Gives the descriptor of its output.

    A shell starts it and ends, so it is no child of ours, for which the program might wait.
    """
    with open(_moved_up(os.memfd_create("gvm-jit")), "w+b") as given:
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
                "/bin/sh", command, environment, file_actions=actions, setsid=True
            )
        finally:
            os.close(writing)
    try:
        os.waitpid(shell, 0)
    except ChildProcessError:  # The program ignores SIGCHLD.
        pass
    return output
