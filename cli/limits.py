"""Applies `--sandbox`, `--timeout` and `--max-output` to a command."""

from __future__ import annotations

import _thread
import time

from gvm import built
from gvm.backends.settings import format_size
from gvm.cli import terminal
from gvm.cli.options import Options
from gvm.cli.run import run_prepared
from gvm.ffi.errors import Denied
from gvm.session.runner import ImageRunner, compiled
from gvm.vm import guarding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.sandbox.guard import Guard
    from gvm.vm.machine import Machine
    from gvm.vm.outcome import Outcome

LIMIT_STATUS = 3
DENIED_STATUS = 1
# After the timeout, how long a program has to write its buffers before the process is ended.
_GRACE_SECONDS = 0.25
_RETRY_SECONDS = 0.01


class Stopped(Exception):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Deadline:
    """It starts at once. The compiler never looks at a clock, so only exiting can stop that."""

    def __init__(self, seconds: float) -> None:
        self.message = f"timed out: the time is up (limit {seconds:g} s)"
        self._end = time.monotonic() + seconds
        started = _thread.allocate_lock()
        started.acquire()
        report = f"error: {self.message}\n".encode()
        last_resort = (seconds + _GRACE_SECONDS, report, LIMIT_STATUS, started)
        _thread.start_new_thread(guarding.exit_after, last_resort)
        started.acquire()

    def has_passed(self) -> bool:
        return time.monotonic() >= self._end

    def watch(self, machine: Machine) -> None:
        def stop() -> None:
            time.sleep(max(0, self._end - time.monotonic()))
            while True:  # The machine may be between two runs.
                machine.interrupt()
                time.sleep(_RETRY_SECONDS)

        _thread.start_new_thread(stop, ())


class LimitedRunner(ImageRunner):
    """Raises Stopped in place of an outcome that a limit or a refusal has brought about."""

    def __init__(self, options: Options) -> None:
        self._deadline = Deadline(options.timeout) if options.timeout else None
        self._max_output = options.max_output
        self._guard: Guard | None = None
        sandbox = options.compiling.sandbox
        # What is cached was compiled with more rights, perhaps.
        program = compiled(options.request(), options.use_cache and sandbox is None, in_units=True)
        for warning in program.warnings:
            terminal.report(warning)
        super().__init__(program, options.settings)
        if self._deadline is not None:
            self._deadline.watch(self.machine)
        if self._max_output:
            guarding.limit_output(self.machine, self._max_output)
        if sandbox is not None:
            from gvm.sandbox import guard, kernel

            # A checkout could not build these once it is confined.
            __import__("gvm.session.failures")
            built.path("reporter")
            for image in program.images:
                guard.check_image(image)
            self._guard = guard.Guard(sandbox)
            guarding.set_guard(self.machine, self._guard)
            kernel.confine(sandbox)

    def run_image(self, image: bytes) -> Outcome:
        outcome = super().run_image(image)
        if self._guard is not None and self._guard.failure is not None:
            raise self._guard.failure
        if guarding.has_excess_output(self.machine):
            limit = format_size(self._max_output)
            raise Stopped(f"too much output (limit {limit})", LIMIT_STATUS)
        if outcome.kind == "interrupted" and self._deadline and self._deadline.has_passed():
            raise Stopped(self._deadline.message, LIMIT_STATUS)
        return outcome


def run_limited(options: Options) -> int:
    try:
        return run_prepared(LimitedRunner(options), options)
    except (Denied, Stopped) as error:
        terminal.report(f"error: {error}")
        return error.status if isinstance(error, Stopped) else DENIED_STATUS
