"""Decides what to compile and when, and installs the result.

It runs on the program's thread, so it never waits for the helper while the program runs, and it
imports little. If anything fails, the machine goes on with the code that it has.
"""

from __future__ import annotations

import os
import time

from gvm.vm.jit.progress import Progress, progress_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.vm.jit.interface import JitHost, LoadedUnit, Piece
    from gvm.vm.jit.launching import Helper

_OPS_FOR_A_HELPER = 200  # Hot ones. The next helper knows more of which blocks have run.
_WARM_RUNS = 1000  # An op that has run this often by the end joins any hot ones that lack code.
_SECONDS_BETWEEN_SAVES = 2
# A program that ends before its helper would never get code. So the CPU time of such runs, times
# this, is how long a later run may wait at its end; within these bounds.
_PATIENCE = 2
_LEAST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.3, 3.0


class Tier:
    def __init__(self) -> None:
        self._unsettled: dict[Progress, None] = {}  # The units that may have ops to compile.
        self._cached: dict[Progress, None] = {}  # Those with a cache that have had some.
        self._helper: Helper | None = None
        self._compiling: list[Progress] = []
        self._has_failed = False
        self._process, self._began = os.getpid(), time.process_time()
        self._next_save = 0.0

    def restore(self, machine: JitHost, unit: LoadedUnit, saved: bytes) -> None:
        progress = progress_of(unit)
        for piece in progress.restore(saved, machine.layout()):
            self._install(machine, progress, piece)
        if not progress.is_complete():
            self._unsettled[progress] = self._cached[progress] = None
            machine.attend_when_readable(-1)  # So a run that ends at once starts no helper.

    def compile_all(self, machine: JitHost, unit: LoadedUnit) -> None:
        """For `--jit=eager`."""
        self.compile_now(machine, unit, unit.starts, b"")

    def compile_now(self, machine: JitHost, unit: LoadedUnit, hot: list[int], run: bytes) -> None:
        """`run` flags the ops to cover, or is empty for all."""
        self._start(machine, {progress_of(unit): (run, hot)}, spared_cores=0)
        while self._helper is not None:
            self._receive(machine, None)

    def attend(self, machine: JitHost) -> None:
        """Called when the helper has written, and soon after an op has become hot."""
        self._note(machine.take_hot_ops())
        self._receive(machine, 0)
        if self._helper is None or time.monotonic() >= self._next_save:
            self._save(machine, self._seconds(), has_ended=False)
        if self._helper is None:
            self._start(machine, self._choose(), spared_cores=1)
        if self._helper is not None:
            machine.attend_when_readable(self._helper.output)

    def finish(self, machine: JitHost, may_wait: bool) -> None:
        """The program has ended."""
        self._note(machine.take_hot_ops())
        if not self._cached or self._process != os.getpid():
            return
        seconds = self._seconds()
        patience = _PATIENCE * max(progress.earlier_seconds for progress in self._cached)
        may_wait = may_wait and patience >= _LEAST_WAIT_SECONDS
        end = time.monotonic() + may_wait * min(patience, _LONGEST_WAIT_SECONDS)
        self._receive(machine, 0)
        if not all(progress.is_complete() for progress in self._cached):
            self._note(machine.take_hot_ops(_WARM_RUNS))
        while time.monotonic() < end:
            if self._helper is None:
                self._start(machine, self._choose(), spared_cores=0)
            if self._helper is None:
                break
            self._receive(machine, max(0, end - time.monotonic()))
        self._save(machine, seconds, has_ended=True)

    def _seconds(self) -> float:
        return time.process_time() - self._began

    def _note(self, ops: list[tuple[LoadedUnit, int]]) -> None:
        for unit, op in ops:
            progress = progress_of(unit)
            if op not in progress.hot:
                progress.hot[op] = self._seconds()
                self._unsettled[progress] = None
                if unit.cache is not None:
                    self._cached[progress] = None

    def _save(self, machine: JitHost, seconds: float, has_ended: bool) -> None:
        for progress in self._cached:
            is_due = progress.has_changed or (has_ended and not progress.is_complete())
            if is_due and not self._has_failed:
                progress.save(machine.layout(), seconds)
                self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES

    def _choose(self) -> dict[Progress, tuple[bytes, list[int]]]:
        """What became hot first is likely to be hottest."""
        self._unsettled = {each: None for each in self._unsettled if each.unit.is_loaded}
        waiting = [(progress, op) for progress in self._unsettled for op in progress.waiting()]
        waiting.sort(key=lambda pair: pair[0].hot[pair[1]])
        self._unsettled = {progress: None for progress, _ in waiting}
        chosen: dict[Progress, list[int]] = {}
        for progress, op in waiting[:_OPS_FOR_A_HELPER]:
            chosen.setdefault(progress, []).append(op)
        return {each: (each.ops_run(), each.take(ops)) for each, ops in chosen.items()}

    def _start(
        self, machine: JitHost, chosen: dict[Progress, tuple[bytes, list[int]]], spared_cores: int
    ) -> None:
        if not chosen or self._has_failed:
            return
        from gvm.vm.jit.launching import Helper

        units = [(each.unit.image, each.unit.shapes, *work) for each, work in chosen.items()]
        try:
            self._helper = Helper((machine.layout(), spared_cores, units))
            self._compiling = list(chosen)
        except OSError:  # There are no descriptors or processes to be had just now.
            for progress, (_, ops) in chosen.items():
                progress.taken.difference_update(ops)

    def _receive(self, machine: JitHost, seconds: float | None) -> None:
        if self._helper is None:
            return
        for number, piece in self._helper.receive(seconds):
            if self._compiling[number].unit.is_loaded:
                self._install(machine, self._compiling[number], piece)
                self._compiling[number].has_changed = True
        self._has_failed |= self._helper.has_failed
        if self._helper.has_finished or self._has_failed:
            self._helper, self._compiling = None, []

    def _install(self, machine: JitHost, progress: Progress, piece: Piece) -> None:
        if not self._has_failed and machine.install(progress.unit, *piece[1:]):
            progress.add(piece)
        else:
            self._has_failed = True  # Executable memory may be banned.
