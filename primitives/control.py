"""Primitives for continuations, threads, interruptions and weak references.

The *rest* is the part of the present continuation that has been captured. A continuation is opaque,
but the integer 0 is one with nothing in it. The VM has these in vm/interpreter/continuations.pyx.
For other back ends, ir/control/frames.py writes those on continuations in other terms.
"""

from __future__ import annotations

from gvm.primitives.entry import ALLOWED, MANY_TIMES, ONCE, READS, WRITES, Entry

REPLACE = "control_replace"
IS_NESTED = "control_is_nested"
POLL_WITH = "control_poll_with"

ENTRIES = [
    # Each gives a function, which must at once be applied to some `f`. That makes the whole
    # continuation the rest, and applies `f` to it. The result goes to whatever the rest then is.
    # The exception is for a continuation that leaves the declaration or the call that it began in.
    Entry(
        "control_capture", "exn", "'a", WRITES, raises=False, captures=MANY_TIMES, sandbox=ALLOWED
    ),
    Entry("control_suspend", "exn", "'a", WRITES, raises=False, captures=ONCE, sandbox=ALLOWED),
    # Sets the rest.
    Entry(REPLACE, "'a", "unit", WRITES, raises=False, collects=False, sandbox=ALLOWED),
    # Is this a callback from C or Python, with other ML code waiting beneath it?
    Entry(IS_NESTED, "", "bool", READS, collects=False, sandbox=ALLOWED),
    # It does nothing. But in a program that has it, the user's code counts down the ref as it runs,
    # and calls the function at zero. Both must be top-level values. See ir/control/polling.py.
    Entry(POLL_WITH, "int ref, 'a", "unit", WRITES, raises=False, collects=False, sandbox=ALLOWED),
    Entry("weak_new", "'a", "int ref", WRITES, feature="weak references", sandbox=ALLOWED),
    # The value; or, once that has died, the weak reference itself.
    Entry(
        "weak_get",
        "int ref",
        "'a",
        READS,
        collects=False,
        feature="weak references",
        sandbox=ALLOWED,
    ),
]
NAMES = frozenset(entry.name for entry in ENTRIES)
