"""Clears a function's dead variables before each deep call, since the hosts keep what they hold.

A Lua caller also keeps each variable that it passes. So one that must not be kept goes through a
top-level variable, which holds it only until the next such call:

    v4 = f(d, v3)    becomes    handed1 = v3; v2 = 0; v3 = 0; v4 = f(d, handed1)
"""

from __future__ import annotations

from gvm.backends.scripting.expressions import number, top_level, variables_of
from gvm.backends.scripting.liveness import Liveness
from gvm.backends.scripting.statements import (
    Assign,
    Block,
    DeepCall,
    If,
    Routine,
    Statement,
    all_within,
)

_HANDED = [top_level(f"handed{index}") for index in (4, 3, 2, 1)]


def _assigned(statements: list[Statement]) -> int:
    mask = 0
    for statement in all_within(statements):
        if isinstance(statement, Assign):
            mask |= statement.place.variable
    return mask


def _clear(mask: int) -> list[Statement]:
    return [Assign(place, number("0")) for place in variables_of(mask)]


def clear_dead(routine: Routine, liveness: Liveness) -> list[Statement]:
    unset = ~sum(param.variable for param in routine.params)
    return _expand(routine.body, liveness, unset) if liveness.across else routine.body


def _expand(body: list[Statement], liveness: Liveness, cleared: int) -> list[Statement]:
    """`cleared` are the variables that are known to hold nothing at the start."""
    out: list[Statement] = []
    for statement in body:
        if isinstance(statement, DeepCall):
            cleared |= _before_call(statement, ~(liveness.across[statement] | cleared), out)
        elif isinstance(statement, If):
            statement.then = _expand(statement.then, liveness, cleared)
            statement.otherwise = _expand(statement.otherwise, liveness, cleared)
        elif isinstance(statement, Block):
            if statement.label.is_loop:
                assigned = _assigned(statement.body)
                idle = _clearable_in(statement) & ~liveness.at_labels[statement.label] & ~assigned
                out += _clear(idle & ~cleared)
                cleared = (cleared | idle) & ~assigned
            statement.body = _expand(statement.body, liveness, cleared)
        out.append(statement)
        cleared &= ~_assigned([statement])
    return out


def _clearable_in(loop: Block) -> int:
    mask = 0
    for statement in all_within(loop.body):
        if isinstance(statement, DeepCall):
            mask |= statement.clearable
    return mask


def _before_call(statement: DeepCall, dead: int, out: list[Statement]) -> int:
    """Gives the variables that it cleared."""
    args, spare = statement.call.args, _HANDED.copy()
    for index, arg in enumerate(args):
        if arg.reads & dead & statement.movable and spare:
            args[index] = spare.pop()
            out.append(Assign(args[index], arg))
    for arg in args:
        dead &= ~arg.reads
    out += _clear(dead & statement.clearable)
    return dead & statement.clearable
