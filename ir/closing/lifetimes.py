# translate: cython
"""Finds when each top-level value of a whole program dies, so that its global can be emptied.

    val nats = from 0                       g = from 0
    val () = if test nats then a else b     x = take_global g;  if test x then a else b

A time is the order of a top-level statement. Code is *private* if it is such a statement, or a
function that private code mentions just once. Private code holds top-level values as it would local
ones, in variables, arguments and closures, so the last reader can empty the global as it reads.
All other code is *shared*, and reads globals: they are emptied after the last statement that can
lead to it, or never if a closure can.
"""

from __future__ import annotations

from gvm.ir.nodes import (
    BLOCK,
    BUILTIN_EXCEPTION,
    NEW_EXCEPTION,
    PRIMITIVE,
    Atom,
    Const,
    Let,
    TopLevel,
    Var,
    representation_of,
)
from gvm.primitives.entry import ANY

# Bits for the manner in which a statement mentions a variable.
AS_VALUE = 1  # Other than to call a function, read a `ref` or store a number in one.
NESTED = 2  # In a local function.
REPEATED = 4  # More than once, or in a loop.

_FOREVER = 1 << 60
_MAX_CHAIN = 4  # Of private functions. Each passes on the values of all those below it.


class Mentions:
    """What one top-level statement mentions of its own unit."""

    __slots__ = ("makes_closures", "manners")

    def __init__(self) -> None:
        self.manners: dict[Var, int] = {}
        self.makes_closures: bool = False  # Then its local functions may outlive it.


class Lifetimes:
    """Until `plan` is called, every value lives for good."""

    __slots__ = ("emptied_after", "mortal", "starts", "taken_at")

    def __init__(self) -> None:
        self.starts: dict[TopLevel, int] = {}  # When each private statement reads its globals.
        self.mortal: set[Var] = set()  # Each is in one of these two:
        self.taken_at: dict[Var, int] = {}
        self.emptied_after: dict[int, list[Var]] = {}

    def plan(
        self,
        tops: list[TopLevel],
        mentions: dict[TopLevel, Mentions],
        stored: set[Var],
        kept: set[Var],
    ) -> None:
        """`stored` are the values that have a global. Later units may use those in `kept`."""
        chains: dict[TopLevel, int] = {}  # How far each function is from a statement, if private.
        ends: dict[TopLevel, int] = {}  # The last time at which shared code can run or read it.
        for var in kept:
            if var.top is not None:
                chains[var.top], ends[var.top] = _MAX_CHAIN + 1, _FOREVER
        last_reads: dict[Var, int] = {}  # By private code.
        used_as_values: set[Var] = set()
        for top in reversed(tops):
            own: Mentions = mentions[top]
            if isinstance(top.statement, Let):
                start = end = self.starts[top] = top.order
                chain = 0
            else:
                start, end, chain = self.starts.get(top, -1), ends[top], chains[top]
                if chain > _MAX_CHAIN or [var for var in own.manners if var.top is top]:
                    start = self.starts[top] = -1
                if [var for var in own.manners if var.top is top and own.manners[var] & AS_VALUE]:
                    end = _FOREVER
            for var, manner in own.manners.items():
                other = var.top
                assert other is not None
                if manner & AS_VALUE:
                    used_as_values.add(var)
                until = _FOREVER if manner & NESTED and own.makes_closures else end
                if var.function is not None and other is not top:
                    is_private = start >= 0 and manner <= AS_VALUE and other not in chains
                    chains[other] = chain + 1 if is_private else _MAX_CHAIN + 1
                    self.starts[other] = start
                    ends[other] = max(ends.get(other, -1), _FOREVER if manner & AS_VALUE else until)
                elif start >= 0:
                    last_reads[var] = max(last_reads.get(var, -1), start)
                else:
                    ends[other] = max(ends.get(other, -1), until)
        small: set[Var] = set()
        for top in tops:
            let = top.statement
            if not isinstance(let, Let):
                continue
            if _is_small(let, small, let.var in used_as_values):
                small.add(let.var)
            elif let.var in stored:
                self._note_death(let.var, last_reads.get(let.var, -1), ends.get(top, -1), tops[-1])

    def _note_death(self, var: Var, last_read: int, shared_until: int, final: TopLevel) -> None:
        if last_read > shared_until:
            self.mortal.add(var)
            self.taken_at[var] = last_read
        elif shared_until < final.order:
            self.mortal.add(var)
            self.emptied_after.setdefault(shared_until, []).append(var)


def _is_small(let: Let, small: set[Var], is_used_as_value: bool) -> bool:
    """Does its value hold no more than the program's text shows? Then a global serves it best."""
    if let.op == PRIMITIVE and let.name == "ref_new":
        return not is_used_as_value and representation_of(let.args[0]) != ANY
    if let.op == BLOCK:
        large: list[Atom] = [a for a in let.args if not isinstance(a, Const) and a not in small]
        return not large
    return let.op in (NEW_EXCEPTION, BUILTIN_EXCEPTION) or let.var.representation != ANY
