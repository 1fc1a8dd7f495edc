"""Runs, steps and stops a program, for the terminal and for the Debug Adapter Protocol alike.

One thread runs the program, and does all that is done at a stop. It must not be the main one, where
Ctrl-C would end the run. Other threads may call only `pause` and `ask_for_attention`.
"""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count, islice
from typing import NamedTuple, Protocol

from gvm.backends.settings import Settings
from gvm.debugger.breakpoints import Breakpoint, compile_condition
from gvm.debugger.frames import EvaluationError, Frame, describe_failed_evaluation
from gvm.debugger.program import Program
from gvm.debugger.sites import Site
from gvm.debugger.values import TypedValue
from gvm.ffi import pausing
from gvm.ffi.host import Handle
from gvm.frontend.diagnostics import StaticError
from gvm.frontend.statics import builtin
from gvm.program import Request
from gvm.vm import outcome as outcomes

# Why basis/extensions/debug.sml stops.
_AT_SITE, _AT_RETURN, _AT_RAISE, _AT_FAILED_CONDITION, _AT_CONDITION = range(5)
_NO_FRAME, _EVERY_FRAME = -1, (1 << 62) - 1
_SECONDS_BETWEEN_TRAPS = 0.02
_LONGEST_TRACE = 1000


class Motion(NamedTuple):
    """How to go on. Frames that are no deeper than these stop at a line, and after a call."""

    line_depth: int = _NO_FRAME
    return_depth: int = _NO_FRAME

    @staticmethod
    def step(depth: int) -> Motion:
        return Motion(_EVERY_FRAME, depth - 1)

    @staticmethod
    def next(depth: int) -> Motion:
        return Motion(depth, depth - 1)

    @staticmethod
    def finish(depth: int) -> Motion:
        return Motion(depth - 1, depth - 1)


@dataclass
class Stop:
    reason: str  # step, return, breakpoint, pause, raise or uncaught
    frame: Frame
    value: TypedValue | None = None  # What was returned or raised.
    breakpoints: list[Breakpoint] = field(default_factory=list)
    complaint: str = ""  # Why a condition gave no answer.


class Listener(Protocol):
    def stopped(self, stop: Stop) -> Motion: ...
    def attend(self) -> None:
        """After `ask_for_attention`. It may change the breakpoints."""

    def result(self, text: str) -> None: ...
    def report(self, message: str) -> None: ...


class Abandoned(BaseException):
    """A listener raises it to end the run."""


class Debugger:
    def __init__(self, listener: Listener) -> None:
        self.breakpoints: list[Breakpoint] = []
        self.stops_at_uncaught = True
        self.stops_at_raise: Callable[[str], bool] | None = None  # Given the exception's name.
        self._listener = listener
        self._program: Program | None = None
        self._numbers = count(1)
        self._at_sites: dict[Site, list[Breakpoint]] = {}
        self._motion = Motion()
        self._failure: Exception | None = None
        self._changed = threading.Condition()  # Guards the rest.
        self._activity = ""  # "running" or "evaluating"
        self._wants_pause = self._wants_attention = self._has_trapped = False
        threading.Thread(target=self._set_traps, daemon=True).start()

    @property
    def program(self) -> Program:
        assert self._program is not None
        return self._program

    def load(self, request: Request, settings: Settings) -> None:
        """For one run. Raises StaticError. It drops the breakpoints that no longer fit."""
        program = Program(request, settings, self._enter)
        previous, self._program, self._at_sites = self._program, program, {}
        if previous is not None:
            previous.close()
            del previous
            gc.collect()  # The command has turned off automatic collections.
        for each in list(self.breakpoints):
            try:
                each.place(program)
            except StaticError as failure:
                self.breakpoints.remove(each)
                self._listener.report(f"{failure}\nbreakpoint {each.number} is deleted")
        self._index_breakpoints()

    def add_breakpoint(
        self, function: str = "", file: str = "", line: int = 0, condition: str = ""
    ) -> Breakpoint:
        """Raises StaticError."""
        added = Breakpoint(0, function, file, line, condition)
        added.place(self.program)
        added.number = next(self._numbers)
        self.breakpoints.append(added)
        self._index_breakpoints()
        return added

    def remove_breakpoints(self, unwanted: list[Breakpoint]) -> None:
        self.breakpoints = [each for each in self.breakpoints if each not in unwanted]
        self._index_breakpoints()

    def _index_breakpoints(self) -> None:
        """The machine tests a condition by itself if it is the only one at its site."""
        for site in self._at_sites:
            self.program.helpers.setCondition(site.number, None)
        self._at_sites = {}
        for each in self.breakpoints:
            for site, test in each.sites.items():
                others = self._at_sites.setdefault(site, [])
                self.program.helpers.setCondition(site.number, None if others else test)
                others.append(each)

    def run(self, motion: Motion) -> int:
        """Gives the exit status. Raises Abandoned."""
        outcome = self._running(motion, self.program.run)
        if outcome.result is not None:
            self._listener.result(outcome.result.decode(errors="surrogateescape"))
        status = self._status(outcome)
        if outcome.kind in ("finished", "uncaught"):
            status = self._status(self._running(Motion(), self.program.run_exit_actions)) or status
        return status

    def evaluate(self, frame: Frame, text: str) -> TypedValue:
        """`pause` interrupts it. Raises StaticError or EvaluationError."""
        self._wants_pause = False
        self._begin("evaluating")
        try:
            return frame.evaluate(text)
        finally:
            self._begin("")
            self._wants_pause = False

    def pause(self) -> bool:
        """False if the last request has had no effect yet, as when the program waits for input."""
        with self._changed:
            is_new, self._wants_pause = not self._wants_pause, True
            self._changed.notify()
        return is_new

    def ask_for_attention(self) -> None:
        with self._changed:
            self._wants_attention = True
            self._changed.notify()

    def _set_traps(self) -> None:
        def is_needed() -> bool:
            wants_attention = self._wants_attention and self._activity == "running"
            return wants_attention or (self._wants_pause and bool(self._activity))

        while True:
            with self._changed:
                self._changed.wait_for(is_needed)
                self._has_trapped = True
                pausing.fill_soon(self.program.levels, _EVERY_FRAME)
            time.sleep(_SECONDS_BETWEEN_TRAPS)

    def _begin(self, activity: str) -> None:
        with self._changed:
            if self._has_trapped:
                self._has_trapped = False
                self._arm()
            self._activity = activity
            self._changed.notify()

    def _arm(self) -> None:
        sites = [site.number for site in self._at_sites]
        self.program.helpers.arm(*self._motion, sites, self.stops_at_raise is not None)

    def _running(self, motion: Motion, run: Callable[[], outcomes.Outcome]) -> outcomes.Outcome:
        self._motion = motion
        self._arm()
        self._begin("running")
        try:
            return run()
        except Abandoned:
            failure, self._failure = self._failure, None
            if failure is not None:
                raise failure from None
            raise
        finally:
            self._begin("")
            self._wants_pause = False

    def _enter(self, reason: int, frame: Handle, value: Handle) -> None:
        """The machine calls it."""
        try:
            self._begin("")
            stop = self._stop_for(reason, Frame(self.program, frame), value)
            if stop is not None:
                self._wants_pause = False
                self._motion = self._listener.stopped(stop)
            if stop is not None or self._wants_attention:
                self._wants_attention = False
                self._listener.attend()
                self._arm()
            self._begin("running")
        except Exception as failure:  # The program would see it as `Fail`.
            self._failure = failure
            raise Abandoned from None

    def _stop_for(self, reason: int, frame: Frame, value: Handle) -> Stop | None:
        if reason == _AT_RETURN:
            return Stop("return", frame, frame.value(value, frame.site.phrase.type))
        if reason == _AT_RAISE:
            name = self.program.helpers.nameOfException(value)
            is_wanted = self.stops_at_raise is not None and self.stops_at_raise(name)
            return Stop("raise", frame, frame.value(value, builtin.EXN)) if is_wanted else None
        stop = Stop("breakpoint", frame)
        if reason == _AT_FAILED_CONDITION:
            stop.complaint = describe_failed_evaluation(self.program, value)
        for each in self._at_sites.get(frame.site, []):
            if reason != _AT_SITE or not each.condition or self._holds(each.condition, stop):
                stop.breakpoints.append(each)
        if stop.breakpoints:
            return stop
        if self._wants_pause:
            return Stop("pause", frame)
        return Stop("step", frame) if frame.depth <= self._motion.line_depth else None

    def _holds(self, condition: str, stop: Stop) -> bool:
        """One that fails counts as true."""
        frame = stop.frame
        if self._wants_pause:
            return False
        try:
            compile_condition(self.program, condition, frame.site, frame.tokens)
            self._begin("evaluating")
            return bool(self.program.helpers.number(frame.evaluate(condition).handle))
        except (StaticError, EvaluationError) as failure:
            stop.complaint = str(failure)
            return not self._wants_pause
        finally:
            self._begin("")

    def _status(self, outcome: outcomes.Outcome) -> int:
        if outcome.kind not in outcomes.FAILURE_STATUSES:
            return outcome.exit_code
        stop = self._last_raise(outcome)
        if stop is not None:
            frames = islice(stop.frame.outwards(), _LONGEST_TRACE)
            outcome.trace = [
                outcomes.Frame(each.site.file, each.site.span.start, each.site.function_name, 0)
                for each in frames
            ]
            outcome.omitted_frames = stop.frame.depth - len(outcome.trace)
        shown = stop.value.text() if stop and stop.value else None
        self._listener.report(self.program.describe(outcome, shown))
        if stop is not None and self.stops_at_uncaught:
            self._listener.stopped(stop)
        return outcomes.FAILURE_STATUSES[outcome.kind]

    def _last_raise(self, outcome: outcomes.Outcome) -> Stop | None:
        """Frames never change, so those of an uncaught exception can still be read."""
        helpers = self.program.helpers
        handle, exception = helpers.lastRaise()
        is_known = outcome.kind == "uncaught" and helpers.number(exception) is None
        if not (is_known and helpers.nameOfException(exception) == outcome.exception_name):
            return None
        frame = Frame(self.program, handle)
        return Stop("uncaught", frame, frame.value(exception, builtin.EXN))
