"""Continuations that are entered at most once. Each is a Python thread that waits for its value.

A capture starts a thread for its function, and waits. So just one thread runs at a time. Nothing
polls, so the program is interrupted only where it waits for the system.
"""

from __future__ import annotations

import threading
from queue import SimpleQueue

from gvm.backends.reference.evaluator import INTERRUPTIONS, TailCall, as_unwinding
from gvm.backends.reference.primitives import numbers
from gvm.backends.reference.values import UNIT, Raised, Stop, Unit, Unwinding, Value

_ENTERED_TWICE = b"the reference interpreter cannot enter a continuation twice"


class _Abandoned(BaseException):
    """Ends a thread whose continuation can never be entered."""


class _Continuation:
    def __init__(self, rest: Value, mailbox: SimpleQueue[Value]) -> None:
        self.rest = rest
        self.mailbox: SimpleQueue[Value] | None = mailbox

    def __del__(self) -> None:
        if self.mailbox is not None:
            self.mailbox.put(None)


class Control:
    def __init__(self) -> None:
        self._rest: Value = 0
        self._first: SimpleQueue[Value] | None = None  # Where the run's own thread waits.

    def control_suspend(self, stray: Value) -> Value:
        return lambda function: self._suspend(function, stray)

    control_capture = control_suspend

    def control_replace(self, rest: Value) -> Unit:
        self._rest = rest
        return UNIT

    def control_is_nested(self) -> bool:
        return False

    def control_poll_with(self, fuel: Value, tick: Value) -> Unit:
        return UNIT

    def weak_new(self, value: Value) -> Value:
        return [value]  # Python's lists and tuples cannot be held weakly, so the value never dies.

    def weak_get(self, reference: Value) -> Value:
        return reference[0]

    def _suspend(self, function: Value, stray: Value) -> Value:
        mailbox: SimpleQueue[Value] = SimpleQueue()
        is_first = self._first is None
        self._first = self._first or mailbox
        self._rest = _Continuation(self._rest, mailbox)
        try:
            threading.Thread(target=self._run, args=([function], stray), daemon=True).start()
        except RuntimeError:
            self._end_run(Stop("heap"))
        del function
        message = mailbox.get()
        while message is None:
            if not is_first:
                raise _Abandoned
            message = mailbox.get()
        if is_first:
            self._first = None
        outcome, rounding = message
        numbers.real_set_rounding(rounding)
        if isinstance(outcome, Unwinding):
            raise outcome
        return outcome

    def _run(self, pending: list[Value], stray: Value) -> None:
        """The function comes in a list, so that this frame need not keep it alive."""
        try:
            outcome = pending.pop()(self._rest)
            while type(outcome) is TailCall:
                outcome = outcome.function(outcome.argument)
        except _Abandoned:
            return
        except INTERRUPTIONS as error:
            outcome = as_unwinding(error)
        rest = self._rest
        if isinstance(outcome, Stop) or not isinstance(rest, _Continuation):
            self._end_run(outcome if isinstance(outcome, Unwinding) else Raised(stray))
        elif rest.mailbox is None:
            self._end_run(Raised((stray[0], _ENTERED_TWICE)))
        else:
            mailbox, rest.mailbox, self._rest = rest.mailbox, None, rest.rest
            mailbox.put((outcome, numbers.real_get_rounding()))

    def _end_run(self, reason: Unwinding) -> None:
        assert self._first is not None
        self._first.put((Escape(reason) if isinstance(reason, Raised) else reason, 0))


class Escape(Unwinding):
    """An exception from another continuation, which passes the handlers of this one."""

    def __init__(self, raised: Raised) -> None:
        super().__init__()
        self.raised = raised
