# translate: cython
"""Finds when each top-level value of a whole program dies, so that its global can be emptied.

    val nats = from 0                       g = from 0
    val () = if test nats then a else b     x = take_global g;  if test x then a else b

A time is the order of a top-level statement. Code is *private* if it is such a statement, or a
function that only private code mentions, outside loops and local functions. Private code holds
top-level values as it would local ones, in variables, arguments and closures, so the last reader
can empty the global as it reads. All other code is *shared*, and reads globals, which is faster:
they are emptied after the last statement that can lead to it, or never if a closure can.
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
IN_LOOP = 4
REPEATED = 8

_FOREVER = 1 << 60
_SHARED = 5  # Too long a chain of private functions: each passes on the values of all below it.
_MAX_PASSED = 16


class Mentions:
    """What one top-level statement mentions of its own unit."""

    __slots__ = ("makes_closures", "manners")

    def __init__(self) -> None:
        self.manners: dict[Var, int] = {}
        self.makes_closures: bool = False  # Then its local functions may outlive it.


class _Demand:
    """What later statements want of one top-level value or group of functions."""

    __slots__ = ("chain", "is_used_as_value", "private_until", "shared_until")

    def __init__(self) -> None:
        self.chain: int = 0  # How many calls lie between it and a statement; or _SHARED.
        self.private_until: int = -1  # The last statement whose private code mentions it.
        self.shared_until: int = -1  # The last time that it can run, or shared code can read it.
        self.is_used_as_value: bool = False


class Lifetimes:
    """Until `plan` is called, every value lives for good."""

    __slots__ = ("emptied_after", "mortal", "starts", "taken_at")

    def __init__(self) -> None:
        self.starts: dict[TopLevel, int] = {}  # When each private statement last runs.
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
        demands = {top: _Demand() for top in tops}
        demand: _Demand
        for var in kept:
            if var.top is not None and var.top in demands:
                demand = demands[var.top]
                demand.chain, demand.shared_until = _SHARED, _FOREVER
        for top in reversed(tops):  # A statement mentions only itself and earlier ones.
            self._pass_on_demand(top, mentions, demands)
        small: set[Var] = set()
        for top in tops:
            let, demand = top.statement, demands[top]
            if not isinstance(let, Let):
                continue
            if _is_small(let, small, demand.is_used_as_value):
                small.add(let.var)
            elif let.var in stored and demand.private_until > demand.shared_until:
                self.mortal.add(let.var)
                self.taken_at[let.var] = demand.private_until
            elif let.var in stored and demand.shared_until < tops[-1].order:
                self.mortal.add(let.var)
                self.emptied_after.setdefault(demand.shared_until, []).append(let.var)

    def _pass_on_demand(
        self, top: TopLevel, mentions: dict[TopLevel, Mentions], demands: dict[TopLevel, _Demand]
    ) -> None:
        own: Mentions = mentions[top]
        demand: _Demand = demands[top]
        start, end, chain = demand.private_until, demand.shared_until, demand.chain
        if isinstance(top.statement, Let):
            start, end, chain = top.order, top.order, 0
        for var, manner in own.manners.items():
            if var.top is top:  # It is recursive.
                chain, end = _SHARED, _FOREVER if manner & AS_VALUE else end
        if chain < _SHARED:
            self.starts[top] = start
        for var, manner in own.manners.items():
            assert var.top is not None
            demand = demands[var.top]
            until = _FOREVER if manner & NESTED and own.makes_closures else end
            if var.function is not None:
                demand.chain = _chain_to(demand, chain, manner, mentions[var.top])
                until = _FOREVER if manner & AS_VALUE else until
            if var.function is not None or chain == _SHARED:
                demand.shared_until = max(demand.shared_until, until)
            if chain < _SHARED:
                demand.private_until = max(demand.private_until, start)
            demand.is_used_as_value = demand.is_used_as_value or bool(manner & AS_VALUE)


def _chain_to(callee: _Demand, caller_chain: int, manner: int, of_callee: Mentions) -> int:
    chain = max(callee.chain, caller_chain + 1)
    if manner & (NESTED | IN_LOOP) or chain >= _SHARED:
        return _SHARED
    if manner & REPEATED or callee.chain:  # Each mention passes its values, so they must be few.
        return _SHARED if len(of_callee.manners) > _MAX_PASSED else _SHARED - 1
    return chain


def _is_small(let: Let, small: set[Var], is_used_as_value: bool) -> bool:
    """Does its value hold no more than the program's text shows? Then a global serves it best."""
    if let.op == PRIMITIVE and let.name == "ref_new":
        return not is_used_as_value and representation_of(let.args[0]) != ANY
    if let.op == BLOCK:
        large: list[Atom] = [a for a in let.args if not isinstance(a, Const) and a not in small]
        return not large
    return let.op in (NEW_EXCEPTION, BUILTIN_EXCEPTION) or let.var.representation != ANY
